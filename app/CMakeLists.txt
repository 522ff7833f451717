file(GLOB_RECURSE app_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
file(GLOB library_sources CONFIGURE_DEPENDS library/*.cpp)
list(REMOVE_ITEM app_sources ${cli_sources} ${library_sources})
list(FILTER cli_sources EXCLUDE REGEX "(notices|options).cpp$")

add_library(vergence_app STATIC ${app_sources})
target_link_libraries(vergence_app
  PUBLIC vergence_gpu opencv_core fmt::fmt Threads::Threads
  PRIVATE ${opencv_modules} PkgConfig::Codecs TIFF::TIFF ${TIFFXX_LIBRARY} OpenEXR::OpenEXR PkgConfig::Crypto ${CMAKE_DL_LIBS}
    TBB::tbb nlohmann_json::nlohmann_json ${yaml_library} pugixml::pugixml ${MINIZIP_LIBRARY})
target_include_directories(vergence_app SYSTEM PRIVATE ${FFmpeg_INCLUDE_DIRS})
# OpenCV has other types under the names of libtiff's old integers.
target_compile_definitions(vergence_app PRIVATE TIFF_DISABLE_DEPRECATED)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # It takes every reference that a function returns for a reference to any temporary among its arguments.
  target_compile_options(vergence_app PUBLIC -Wno-dangling-reference)
endif()
set_source_files_properties(core/version.cpp PROPERTIES COMPILE_DEFINITIONS VERGENCE_VERSION="${PROJECT_VERSION}")
embed_file(vergence_app bundled_weights ${PROJECT_SOURCE_DIR}/resources/network/weights.safetensors)
embed_file(vergence_app bundled_refiner ${PROJECT_SOURCE_DIR}/resources/network/refiner.safetensors)
embed_file(vergence_app network_host ${PROJECT_SOURCE_DIR}/resources/network_host.py)
compile_together(vergence_app 28)

add_library(vergence_interface OBJECT ${library_sources})
target_link_libraries(vergence_interface PUBLIC vergence_app)
set_target_properties(vergence_interface PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
compile_together(vergence_interface 0)

# What other programs link. Our other layers, and CUDA's runtime, are not visible in it.
add_library(vergence_library SHARED)
target_link_libraries(vergence_library PRIVATE vergence_interface)
target_compile_features(vergence_library INTERFACE cxx_std_17)
target_link_options(vergence_library PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(vergence_library PROPERTIES OUTPUT_NAME vergence EXPORT_NAME Vergence)
if(NOT SKBUILD)  # A wheel can hold no links to a library's version.
  set_target_properties(vergence_library PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()

add_library(vergence_options STATIC cli/input_options.cpp cli/notices.cpp cli/options.cpp)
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
