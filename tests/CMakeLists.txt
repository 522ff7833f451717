find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
set(CMAKE_AUTOMOC ON)

add_library(vergence_test_support STATIC support/device_test.cpp support/suite.cpp)
target_link_libraries(vergence_test_support PUBLIC vergence_gpu Qt6::Test)

# One program for a layer, and one CTest entry for each of its suites.
function(add_test_program layer)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SUITES;SOURCES;LIBRARIES")
  set(program vergence-${layer}-tests)
  add_executable(${program} ${ARG_SOURCES})
  target_link_libraries(${program} PRIVATE vergence_test_support ${ARG_LIBRARIES})
  set_target_properties(${program} PROPERTIES UNITY_BUILD ON)
  # In a unity build, GCC takes each source for a header that misuses its anonymous namespace.
  target_compile_options(${program} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  foreach(suite IN LISTS ARG_SUITES)
    target_sources(${program} PRIVATE ${layer}/${suite}_test.cpp)
    add_test(NAME ${layer}/${suite} COMMAND ${program} ${suite})
  endforeach()
endfunction()

add_test_program(gpu
  SOURCES support/main.cpp
  SUITES census check fill median runtime sgm)
