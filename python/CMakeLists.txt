# pip builds this folder, through scikit-build-core. The package holds the library, a module on top of it, and the
# command line.
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS core.cpp)
target_compile_options(nanobind-static PRIVATE -w)  # Its warnings are not ours to mend.
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(_core PRIVATE vergence_library)
set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN)
set_target_properties(_core vergence_library vergence-cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
nanobind_add_stub(core_stub MODULE _core OUTPUT _core.pyi PYTHON_PATH $<TARGET_FILE_DIR:_core> DEPENDS _core)

install(TARGETS _core vergence_library LIBRARY DESTINATION vergence)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi DESTINATION vergence)
install(TARGETS vergence-cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
