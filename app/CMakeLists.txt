find_package(OpenCV 4.6 REQUIRED COMPONENTS core imgproc imgcodecs calib3d features2d aruco)
find_package(PkgConfig REQUIRED)
# Its CMake package demands the command-line tools, which Debian ships apart.
pkg_check_modules(OpenImageIO REQUIRED IMPORTED_TARGET OpenImageIO>=2.4)
pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavformat>=59 libavcodec libavutil libswscale)
pkg_check_modules(AVDEVICE REQUIRED libavdevice)  # It is loaded at run time.
find_package(yaml-cpp REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt 9 REQUIRED)
find_library(MINIZIP_LIBRARY minizip REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(REMOVE_ITEM library_sources ${cli_sources} ${CMAKE_CURRENT_SOURCE_DIR}/library/vergence.cpp)
list(FILTER cli_sources EXCLUDE REGEX "options.cpp$")

add_library(vergence_app STATIC ${library_sources})
target_link_libraries(vergence_app
  PUBLIC vergence_gpu opencv_core fmt::fmt Threads::Threads
  PRIVATE ${OpenCV_LIBS} PkgConfig::FFmpeg PkgConfig::OpenImageIO TBB::tbb nlohmann_json::nlohmann_json yaml-cpp pugixml::pugixml ${MINIZIP_LIBRARY})
set_source_files_properties(core/version.cpp PROPERTIES COMPILE_DEFINITIONS VERGENCE_VERSION="${PROJECT_VERSION}")
embed_file(vergence_app bundled_weights ${PROJECT_SOURCE_DIR}/resources/network/weights.safetensors)
embed_file(vergence_app bundled_refiner ${PROJECT_SOURCE_DIR}/resources/network/refiner.safetensors)
compile_together(vergence_app 28)

# What other programs link. Only what library/vergence.h declares is visible in it.
add_library(vergence_library SHARED library/vergence.cpp)
target_link_libraries(vergence_library PRIVATE vergence_app)
target_compile_features(vergence_library INTERFACE cxx_std_17)
target_link_options(vergence_library PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(vergence_library PROPERTIES
  OUTPUT_NAME vergence EXPORT_NAME Vergence VERSION ${PROJECT_VERSION} SOVERSION 0 VISIBILITY_INLINES_HIDDEN ON)

add_library(vergence_options STATIC cli/input_options.cpp cli/options.cpp)
target_compile_definitions(vergence_options
  PUBLIC VERGENCE_VERSION="${PROJECT_VERSION}"
  PRIVATE VERGENCE_BUILD="$<CONFIG>, ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
target_link_libraries(vergence_options PUBLIC vergence_app CLI11::CLI11)

add_executable(vergence-cli ${cli_sources})
target_link_libraries(vergence-cli PRIVATE vergence_options nlohmann_json::nlohmann_json)
foreach(target vergence-cli vergence_options)
  compile_together(${target} 0)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)  # No pixel passes through these, and CLI11 is slow to optimise.
endforeach()
