find_package(OpenCV 4.6 REQUIRED COMPONENTS core imgproc imgcodecs calib3d)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(Threads REQUIRED)

add_library(vergence_app STATIC
  evaluate/evaluation.cpp
  evaluate/holes.cpp
  io/disparity_reader.cpp
  io/disparity_writer.cpp
  io/files.cpp
  io/ground_truth.cpp
  io/image_file.cpp
  io/npy_file.cpp
  io/pfm_file.cpp
  io/raw_grid.cpp
  io/stereo_pair.cpp
  io/truth_lookup.cpp
  io/value_file.cpp
  params/parameter.cpp
  params/parameter_file.cpp
  params/parameter_table.cpp
  params/parameters.cpp
  params/presets.cpp
  pipeline/benchmark.cpp
  pipeline/matcher_stages.cpp
  pipeline/pipeline.cpp
  pipeline/stage_cache.cpp
  pipeline/stages.cpp
  render/color_map.cpp
  render/error_picture.cpp
  render/exports.cpp
  render/pictures.cpp
  text/failure.cpp
  text/numbers.cpp)
target_link_libraries(vergence_app
  PUBLIC vergence_gpu opencv_core Threads::Threads
  PRIVATE opencv_imgproc opencv_imgcodecs opencv_calib3d nlohmann_json::nlohmann_json)

add_library(vergence_options STATIC cli/options.cpp)
target_compile_definitions(vergence_options PUBLIC VERGENCE_VERSION="${PROJECT_VERSION}")
target_link_libraries(vergence_options PUBLIC vergence_app CLI11::CLI11)

add_executable(vergence-cli
  cli/bench.cpp
  cli/convert.cpp
  cli/eval.cpp
  cli/main.cpp
  cli/match.cpp
  cli/params.cpp
  cli/score_report.cpp)
target_link_libraries(vergence-cli PRIVATE vergence_options nlohmann_json::nlohmann_json)
# CLI11 takes far longer to compile than any subcommand.
set_target_properties(vergence-cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
