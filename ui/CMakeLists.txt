find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)
set(CMAKE_AUTOMOC ON)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp features/*/*.cpp)
add_library(vergence_ui STATIC ${sources})
target_link_libraries(vergence_ui PUBLIC vergence_app Qt6::Widgets PRIVATE opencv_imgproc)
compile_together(vergence_ui 45)

add_executable(vergence main.cpp)
target_link_libraries(vergence PRIVATE vergence_ui vergence_options)
qt_add_resources(vergence icons BASE ${PROJECT_SOURCE_DIR}/resources PREFIX /
  FILES ${PROJECT_SOURCE_DIR}/resources/icons/vergence.svg)
