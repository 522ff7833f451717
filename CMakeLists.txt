cmake_minimum_required(VERSION 3.25)
project(Vergence VERSION 0.2.0 DESCRIPTION "A workbench for stereo vision" LANGUAGES CXX)

option(VERGENCE_CUDA "Build the CUDA path when nvcc 12 or newer is found" ON)
option(VERGENCE_ALL_GPUS "Build for every GPU generation from compute capability 7.5 on" OFF)
set(VERGENCE_UNITS batches CACHE STRING "What the compiler gets at a time: batches of files, or whole targets")
option(BUILD_TESTING "Build the tests" ON)
set(VERGENCE_SUITES "." CACHE STRING "A regular expression for the test suites to build, such as ^ui/monkey$")
set(VERGENCE_SANITIZERS "" CACHE STRING "What to pass to -fsanitize, in a build without CUDA")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/libraries.cmake)
include(cmake/compilers.cmake)
include(cmake/embed.cmake)

# What moc must write before clang-tidy can read the sources.
add_custom_target(generated_sources)

add_subdirectory(gpu)
add_subdirectory(app)
if(SKBUILD)
  add_subdirectory(python)
  return()
endif()
add_subdirectory(ui)
add_subdirectory(resources)
add_subdirectory(packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
