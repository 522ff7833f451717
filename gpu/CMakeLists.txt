set(host_sources
  cost/census.cpp
  network/network.cpp
  network/packed_matrix.cpp
  refiner/similarity.cpp
  refiner/unet.cpp
  runtime/cpu_backend.cpp
  runtime/device.cpp
  runtime/host_memory.cpp
  runtime/memory_pool.cpp
  runtime/shared_pool.cpp
  stixels/stixels.cpp
  superres/data_term.cpp
  trace/bvh.cpp)

# One body for both devices, through for_each.
set(portable_sources
  aggregate/aggregate.cpp
  aggregate/arms.cpp
  bp/bp.cpp
  cost/absolute_difference.cpp
  cost/blend.cpp
  prepare/equalize.cpp
  prepare/import.cpp
  prepare/prepare.cpp
  prepare/resample.cpp
  prepare/shrink.cpp
  refine/borders.cpp
  refine/check.cpp
  refine/discontinuity.cpp
  refine/enlarge.cpp
  refine/fill.cpp
  refine/guided_median.cpp
  refine/margin.cpp
  refine/plain_regions.cpp
  refine/smooth.cpp
  refine/speckle.cpp
  refine/triangulate.cpp
  refine/vote.cpp
  refiner/refiner.cpp
  sequence/agreement.cpp
  sequence/corners.cpp
  sequence/frame.cpp
  sequence/steady.cpp
  sequence/tracking.cpp
  sgm/confidence.cpp
  sgm/path_plan.cpp
  sgm/sgm.cpp
  stixels/evidence.cpp
  stixels/ground.cpp
  superres/blur.cpp
  superres/btv.cpp
  superres/dense_flow.cpp
  superres/flow.cpp
  superres/frames.cpp
  superres/lbfgs.cpp
  superres/map.cpp
  superres/samples.cpp
  superres/sums.cpp
  trace/tracer.cpp)

set(simd_sources
  aggregate/aggregate_simd.cpp
  bp/messages_simd.cpp
  refine/rays_simd.cpp
  stixels/programme_simd.cpp)

set(wide_simd_sources
  cost/slit_ncc_simd.cpp
  network/network_simd.cpp
  refine/median_simd.cpp
  refiner/pixel_simd.cpp
  refiner/similarity_simd.cpp
  refiner/unet_simd.cpp
  sgm/select_simd.cpp
  sgm/walk_paths_simd.cpp)

set(newest_simd_sources
  cost/census_simd.cpp
  network/winograd_simd.cpp)

set(cuda_sources
  aggregate/aggregate.cu
  bp/messages.cu
  cost/census.cu
  network/convolve.cu
  network/correlate.cu
  refine/median.cu
  refine/rays.cu
  refine/vote.cu
  refiner/pixel.cu
  refiner/similarity.cu
  refiner/unet.cu
  runtime/cuda_backend.cu
  runtime/gpu_scope.cu
  sgm/select.cu
  sgm/sweep.cu
  sgm/walk_columns.cu
  sgm/walk_paths.cu
  stixels/programme.cu
  superres/data_term.cu)

# nvcc spends most of its time on headers, and older CMakes have no unity builds for it.
function(join_for_nvcc name)
  list(TRANSFORM ARGN REPLACE ".+" "#include \"gpu/\\0\"\n" OUTPUT_VARIABLE lines)
  string(JOIN "" lines ${lines})
  file(CONFIGURE OUTPUT ${name}.cu CONTENT "${lines}")
  target_sources(vergence_gpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${name}.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

add_library(vergence_gpu STATIC ${host_sources} ${simd_sources} ${wide_simd_sources} ${newest_simd_sources})
target_include_directories(vergence_gpu PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(vergence_gpu PUBLIC VERGENCE_WITH_CUDA=$<BOOL:${VERGENCE_WITH_CUDA}>)
target_link_libraries(vergence_gpu PRIVATE hwy::hwy TBB::tbb)

# The SIMD bodies are written for vectors of 16 or 32 bytes with byte shuffles: SSSE3, AVX2 and NEON.
set_source_files_properties(${simd_sources} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSE4|(HWY_AVX2-1)|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# The default matcher and the networks also have bodies for AVX-512.
set_source_files_properties(${wide_simd_sources} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSE4|(HWY_AVX3-1)|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# These have one more, for the AVX-512 that has VNNI's dot products and counts the bits of bytes.
set_source_files_properties(${newest_simd_sources} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "HWY_WANT_AVX3_DL;HWY_DISABLED_TARGETS=(HWY_SSE4|(HWY_AVX3_DL-1)|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# Every ARM64 has NEON. Highway's dispatch would also ask for AES, and leave a Raspberry Pi 4 with scalar code.
# The second name is how Highway 1.0 is told that it cannot dispatch.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64")
  target_compile_definitions(vergence_gpu PRIVATE HWY_COMPILE_ONLY_STATIC TOOLCHAIN_MISS_SYS_AUXV_H)
endif()

# Without this, a square root keeps its loop from being vectorised.
target_compile_options(vergence_gpu PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>-fno-math-errno")

if(VERGENCE_WITH_CUDA)
  join_for_nvcc(portable ${portable_sources})
  join_for_nvcc(kernels ${cuda_sources})
else()
  target_sources(vergence_gpu PRIVATE ${portable_sources})
endif()
compile_together(vergence_gpu 0)

# Under a sanitizer, optimising takes longer than it saves, except here, where the pixels are worked on.
if(VERGENCE_SANITIZERS)
  target_compile_options(vergence_gpu PRIVATE -O2 -fno-sanitize=alignment)
endif()
# The SIMD bodies share nothing with our threads that the code around them does not touch too.
if(VERGENCE_SANITIZERS STREQUAL thread)
  set_source_files_properties(${simd_sources} ${wide_simd_sources} ${newest_simd_sources} PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=thread;-DHWY_COMPILE_ONLY_STATIC")
endif()
