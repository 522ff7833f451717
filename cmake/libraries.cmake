# Finds the libraries of gpu/ and app/, and names all that are missing at once. Sets SYSTEM_PACKAGES.

set(SYSTEM_PACKAGES)
set(missing_packages)

macro(note_package debian_package found)
  list(APPEND SYSTEM_PACKAGES ${debian_package})
  if(NOT ${found})
    list(APPEND missing_packages ${debian_package})
  endif()
endmacro()

macro(find_by_cmake debian_package name)
  find_package(${name} ${ARGN} QUIET)
  note_package(${debian_package} ${name}_FOUND)
endmacro()

macro(find_by_pkg_config debian_packages name)
  if(PkgConfig_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${ARGN})
  endif()
  note_package("${debian_packages}" ${name}_FOUND)
endmacro()

find_package(Threads REQUIRED)
find_by_cmake(pkgconf PkgConfig)
find_by_cmake(libhwy-dev hwy 1.0)
find_by_cmake(libtbb-dev TBB)
find_by_cmake(libopencv-dev OpenCV 4.6 COMPONENTS core imgproc imgcodecs calib3d features2d aruco)
find_by_cmake(libyaml-cpp-dev yaml-cpp)
find_by_cmake(libpugixml-dev pugixml)
find_by_cmake(nlohmann-json3-dev nlohmann_json 3.11)
find_by_cmake(libfmt-dev fmt 9)
# Its CMake package demands the command-line tools, which Debian ships apart.
find_by_pkg_config(libopenimageio-dev OpenImageIO OpenImageIO>=2.4)
find_by_pkg_config("libavformat-dev;libswscale-dev" FFmpeg libavformat>=59 libavcodec libavutil libswscale)
find_by_pkg_config(libavdevice-dev AVDEVICE libavdevice)  # It is loaded at run time.
find_library(MINIZIP_LIBRARY minizip)
note_package(libminizip-dev MINIZIP_LIBRARY)
if(SKBUILD)
  find_by_cmake(python3-dev Python 3.10 COMPONENTS Interpreter Development.Module)
else()
  find_by_cmake(libcli11-dev CLI11 2.1)
endif()

if(missing_packages)
  list(JOIN missing_packages " " names)
  message(FATAL_ERROR "Some system packages are missing or too old. On Debian 12 or Ubuntu 24.04, run:\n"
    "  sudo apt-get install ${names}\n")
endif()
