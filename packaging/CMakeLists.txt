include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS vergence vergence-cli)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/vergence/samples DESTINATION share/vergence)
install(PROGRAMS cluster/batch.slurm cluster/batch-parallel DESTINATION share/vergence/cluster)

install(FILES vergence.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES org.vergence.Vergence.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES vergence.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES ../resources/icons/vergence.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)

set(documents ${CMAKE_INSTALL_DATADIR}/doc/vergence)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${documents})
foreach(linked resources/network resources/samples/motorcycle)
  install(FILES ../${linked}/README.md DESTINATION ${documents}/${linked})
endforeach()
install(DIRECTORY ../docs example DESTINATION ${documents})
file(READ ../LICENSE licence)
file(READ ../resources/samples/motorcycle/README.md sample_credit)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/copyright "${licence}\n${sample_credit}")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/copyright DESTINATION ${documents})

# The man pages are the programs' own help, so they are written once the programs exist.
set(man_pages ${CMAKE_CURRENT_BINARY_DIR}/man1)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
  [[${CMAKE_CURRENT_SOURCE_DIR}/write-man-pages]] [[$<TARGET_FILE_DIR:vergence>]] [[${man_pages}]])")
install(DIRECTORY ${man_pages} DESTINATION ${CMAKE_INSTALL_MANDIR})

set(cmake_package ${CMAKE_INSTALL_LIBDIR}/cmake/Vergence)
install(TARGETS vergence_library EXPORT Vergence INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ../app/library/vergence.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/vergence)
install(EXPORT Vergence NAMESPACE Vergence:: FILE VergenceConfig.cmake DESTINATION ${cmake_package})
write_basic_package_version_file(VergenceConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/VergenceConfigVersion.cmake DESTINATION ${cmake_package})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_NAME vergence)
set(CPACK_PACKAGE_CONTACT "The Vergence authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for stereo vision")
set(CPACK_PACKAGE_DESCRIPTION "Disparity, outliers, stixels and super-resolved frames that follow the
sliders at once, on an NVIDIA GPU or on the CPU. With a command line, and
a library for C++.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# What Qt and we load at run time, which the linker cannot tell.
string(REGEX MATCH "^[0-9]+" avdevice_major ${FFmpeg_libavdevice_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libqt6svg6, libavdevice${avdevice_major}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "parallel, qt6-wayland")
include(CPack)

# So that clang-tidy reads the example; its own CMakeLists.txt builds it against an installed package.
configure_file(../app/library/vergence.h include/vergence/vergence.h COPYONLY)
add_library(vergence_example OBJECT EXCLUDE_FROM_ALL example/match_pair.cpp)
target_include_directories(vergence_example SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
