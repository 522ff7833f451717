# The window looks for its samples at the same place, relative to itself, whether built or installed.
set(samples ${PROJECT_BINARY_DIR}/share/vergence/samples)
file(COPY samples/ DESTINATION ${samples})

add_executable(make-street make_street.cpp)
target_link_libraries(make-street PRIVATE vergence_app)
set_target_properties(make-street PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB street_sources ${PROJECT_SOURCE_DIR}/app/synthetic/*)
add_custom_command(OUTPUT ${samples}/street/calib.txt
  COMMAND make-street ${samples}/street
  DEPENDS make_street.cpp ${street_sources}
  COMMENT "Rendering the street sample")
add_custom_target(samples DEPENDS ${samples}/street/calib.txt)
add_dependencies(vergence samples)
