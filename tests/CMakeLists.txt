find_package(Qt6 6.4 REQUIRED COMPONENTS Test Network)
set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)

add_library(vergence_test_support STATIC support/device_test.cpp support/suite.cpp)
compile_together(vergence_test_support 0)
target_link_libraries(vergence_test_support PUBLIC vergence_gpu Qt6::Test)

# One program for a layer, and one CTest entry for each NAME_test.cpp in its folder.
function(add_test_program layer)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  set(program vergence-${layer}-tests)
  file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${layer}/*_test.cpp)
  list(TRANSFORM suites REPLACE "_test.cpp$" "")
  list(FILTER suites INCLUDE REGEX "${VERGENCE_SUITES}")
  list(TRANSFORM suites APPEND _test.cpp)
  add_executable(${program} ${ARG_SOURCES} ${suites})
  target_link_libraries(${program} PRIVATE vergence_test_support ${ARG_LIBRARIES})
  compile_together(${program} 0)
  target_compile_options(${program} PRIVATE $<IF:$<AND:$<STREQUAL:${layer},gpu>,$<CONFIG:Release>>,-O1,-O0>)  # Tests take longer to build than to run.
  # In a unity build, GCC takes each source for a header that misuses its anonymous namespace.
  target_compile_options(${program} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  add_dependencies(generated_sources ${program}_autogen)
  foreach(file IN LISTS suites)
    string(REGEX REPLACE ".*/(.*)_test.cpp" "\\1" suite ${file})
    add_test(NAME ${layer}/${suite} COMMAND ${program} ${suite})
    file(STRINGS ${file} uses_devices REGEX "public DeviceTest")
    if(uses_devices)
      # An entry of its own, so that CTest lists it as skipped where there is no GPU.
      add_test(NAME ${layer}/${suite}/cuda COMMAND ${program} ${suite})
      set_tests_properties(${layer}/${suite} PROPERTIES ENVIRONMENT VERGENCE_TEST_DEVICE=cpu)
      set_tests_properties(${layer}/${suite}/cuda PROPERTIES
        ENVIRONMENT VERGENCE_TEST_DEVICE=gpu SKIP_REGULAR_EXPRESSION "No GPU\\.|SKIP .*free memory")
    endif()
    set_tests_properties(${layer}/${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIP .*(VERGENCE_DATA|free memory)")
  endforeach()
endfunction()

add_test_program(gpu
  SOURCES support/main.cpp)

add_library(vergence_test_scenes STATIC support/camera_server.cpp support/posters.cpp support/scenes.cpp)
compile_together(vergence_test_scenes 0)
target_compile_definitions(vergence_test_scenes PUBLIC VERGENCE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(vergence_test_scenes PUBLIC vergence_app ${opencv_modules} opencv_imgcodecs opencv_videoio Qt6::Network)

add_test_program(app
  SOURCES support/main.cpp
  LIBRARIES vergence_test_scenes vergence_interface vergence_options)
add_dependencies(vergence-app-tests vergence-cli)

add_test_program(ui
  SOURCES ui/main.cpp ui/window_driver.cpp
  LIBRARIES vergence_test_scenes vergence_ui)
add_dependencies(vergence-ui-tests vergence-cli)

if(NOT VERGENCE_SANITIZERS)
  add_dependencies(vergence-ui-tests vergence)  # None of the sanitizers' suites starts it.
  add_test(NAME python COMMAND ${PROJECT_SOURCE_DIR}/scripts/test-python ${PROJECT_BINARY_DIR})
  set_tests_properties(python PROPERTIES COST 1000)  # It is the longest, so it starts first.
endif()

# Only the tsan preset links it, but clang-tidy reads it too.
add_library(vergence_tsan_hints OBJECT EXCLUDE_FROM_ALL support/clone_as_fork.cpp support/qt_under_tsan.cpp)
target_link_libraries(vergence_tsan_hints PRIVATE Qt6::Core)
set_target_properties(vergence_tsan_hints PROPERTIES AUTOMOC OFF)
if(VERGENCE_SANITIZERS STREQUAL thread)
  foreach(program vergence vergence-app-tests vergence-ui-tests)
    target_link_libraries(${program} PRIVATE vergence_tsan_hints)
    target_link_options(${program} PRIVATE
      LINKER:--wrap=_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv)
  endforeach()
endif()

if(CMAKE_CROSSCOMPILING)
  target_sources(vergence-app-tests PRIVATE support/clone_as_fork.cpp)
  set_source_files_properties(support/clone_as_fork.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# These benchmarks drive the window as the tests do.
foreach(benchmark slider-latency live-latency window-times)
  string(REPLACE - _ source ${benchmark})
  add_executable(${benchmark} EXCLUDE_FROM_ALL ../benchmarks/${source}.cpp ui/window_driver.cpp)
  target_link_libraries(${benchmark} PRIVATE vergence_test_scenes vergence_ui Qt6::Test)
  set_target_properties(${benchmark} PROPERTIES AUTOMOC OFF UNITY_BUILD ON)
endforeach()

if(VERGENCE_UNITS STREQUAL targets)
  # Only the fuzz preset can link it, but clang-tidy reads it too.
  add_executable(vergence-fuzz EXCLUDE_FROM_ALL fuzz/main.cpp)
  target_link_libraries(vergence-fuzz PRIVATE vergence_app)
  target_link_options(vergence-fuzz PRIVATE -fsanitize=fuzzer)
  set_target_properties(vergence-fuzz PROPERTIES AUTOMOC OFF)
endif()
