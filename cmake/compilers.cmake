# Warnings, ccache, and CUDA if it can be had. Sets VERGENCE_WITH_CUDA.

find_program(CCACHE ccache)
if(CCACHE)
  # With paths that are relative to the build folder, pip's build finds what the main build has compiled.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_BINARY_DIR} ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

# Without fused multiply-adds, floating-point steps give the same bits on both devices.
set(host_options -Wall -Wextra -ffp-contract=off -fno-trapping-math -fopenmp-simd)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND host_options -march=x86-64-v2)  # For bit counts and byte shuffles.
endif()
list(JOIN host_options "$<COMMA>" host_options_for_nvcc)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:${host_options};-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--fmad=false;-Xcompiler=${host_options_for_nvcc}>")

# Line numbers are for the profiler. Without them and compressed, the code for all generations is a fifth of the size.
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:$<IF:$<BOOL:${VERGENCE_ALL_GPUS}>,-Xfatbin=-compress-all,-lineinfo>>")

# GCC 12 sees overlapping copies in ordinary std::string concatenation.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>")

if(VERGENCE_SANITIZERS)
  add_compile_options(-g1 -fsanitize=${VERGENCE_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>")  # Checked loops cannot be vectorised.
  # These keep every small object out of the registers, at many times the cost, and ASan sees what they would.
  add_compile_options(-fno-sanitize=null,object-size,pointer-overflow)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${VERGENCE_SANITIZERS})
endif()

# An nvcc may be too old for the host's compiler, and the GPU too old for us. Neither should stop the build.
function(check_nvcc_is_usable result)
  set(trial ${PROJECT_BINARY_DIR}/nvcc_trial.cu)
  file(WRITE ${trial} [[
#include <span>
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 750
#error "The GPU path needs compute capability 7.5 or newer."
#endif
__global__ void trial() {}
]])
  set(options -std=c++20)
  if(CMAKE_CUDA_ARCHITECTURES STREQUAL native)
    list(APPEND options -arch=native)
  else()
    list(APPEND options -arch=sm_75)
  endif()
  if(DEFINED ENV{CUDAHOSTCXX})
    list(APPEND options -ccbin $ENV{CUDAHOSTCXX})
  elseif(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND options -ccbin ${CMAKE_CUDA_HOST_COMPILER})
  endif()
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} ${options} -c ${trial} -o ${trial}.o
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE complaint)
  if(NOT failed)
    set(${result} ON PARENT_SCOPE)
  elseif(VERGENCE_ALL_GPUS)
    message(FATAL_ERROR "A package needs a working nvcc, and ${CMAKE_CUDA_COMPILER} says:\n${complaint}")
  else()
    message(WARNING "The GPU path is left out, because ${CMAKE_CUDA_COMPILER} says:\n${complaint}")
  endif()
endfunction()

set(VERGENCE_WITH_CUDA OFF)
if(VERGENCE_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(VERGENCE_CUDA AND CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "The CUDA compiler")
  if(VERGENCE_ALL_GPUS)
    # Code for a generation runs on all its members, and the oldest one's PTX on any later generation.
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
    set(wanted "([89]|1[0-9])0")
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64")
      # A Jetson runs only its own code: Orin is 8.7, and Thor is 11.0, or 10.1 before CUDA 13.
      string(APPEND wanted "|87|101")
    endif()
    string(REGEX MATCHALL "_(${wanted})\n" generations "${known}")
    list(TRANSFORM generations REPLACE "_([0-9]+)\n" "\\1-real")
    list(SORT generations COMPARE NATURAL)
    set(CMAKE_CUDA_ARCHITECTURES 75 ${generations})
  elseif(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(no_gpu)
      set(CMAKE_CUDA_ARCHITECTURES "90-real;75-virtual")
    else()
      set(CMAKE_CUDA_ARCHITECTURES native)
    endif()
  endif()
  check_nvcc_is_usable(VERGENCE_WITH_CUDA)
endif()
if(VERGENCE_WITH_CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)  # One binary starts with or without a driver.
  enable_language(CUDA)
  # The host compiler of nvcc may be an older one, whose standard library must not be linked.
  set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES ${CUDAToolkit_LIBRARY_DIR})
  # Debian 12's CMake is one patch release too old to know these flags.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  message(STATUS "Building for the CPU, and with CUDA for: ${CMAKE_CUDA_ARCHITECTURES}")
else()
  message(STATUS "Building for the CPU only")
endif()

# Headers take longer to compile than most of our files, so those are compiled `batch_size` at a time; 0 is all.
function(compile_together target batch_size)
  if(VERGENCE_UNITS STREQUAL targets)
    set(batch_size 0)
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${batch_size})
endfunction()
