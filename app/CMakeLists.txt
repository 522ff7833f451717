find_package(OpenCV 4.6 REQUIRED COMPONENTS core imgproc imgcodecs videoio calib3d features2d video)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(REMOVE_ITEM library_sources ${cli_sources})
list(FILTER cli_sources EXCLUDE REGEX "options.cpp$")

add_library(vergence_app STATIC ${library_sources})
target_link_libraries(vergence_app
  PUBLIC vergence_gpu opencv_core Threads::Threads
  PRIVATE ${OpenCV_LIBS} nlohmann_json::nlohmann_json yaml-cpp)
embed_file(vergence_app bundled_weights ${PROJECT_SOURCE_DIR}/resources/network/weights.safetensors)
# OpenCV's headers take longer to compile than most of these files.
set_target_properties(vergence_app PROPERTIES UNITY_BUILD ON)

add_library(vergence_options STATIC cli/input_options.cpp cli/options.cpp)
target_compile_definitions(vergence_options PUBLIC VERGENCE_VERSION="${PROJECT_VERSION}")
target_link_libraries(vergence_options PUBLIC vergence_app CLI11::CLI11)

add_executable(vergence-cli ${cli_sources})
target_link_libraries(vergence-cli PRIVATE vergence_options nlohmann_json::nlohmann_json)
# CLI11 takes far longer to compile than any subcommand.
set_target_properties(vergence-cli vergence_options PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
