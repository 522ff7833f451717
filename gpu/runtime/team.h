// Threads that work together. On a GPU a team is a block. On the CPU it is a single thread, which takes all
// the turns itself.
#pragma once

#include <functional>

#include "gpu/runtime/portable.h"

#ifdef __CUDACC__
#include "gpu/runtime/launch.cuh"
#endif

/// Marks a local variable of which a team has only one. It starts without a value.
#ifdef __CUDA_ARCH__
#define VERGENCE_TEAM_LOCAL __shared__
#else
#define VERGENCE_TEAM_LOCAL
#endif

namespace vergence {

/// `Threads` is its size on a GPU, in whole warps.
template <int Threads>
struct Team {
  static constexpr int kThreads = Threads;
#ifdef __CUDA_ARCH__
  static constexpr int kSize = Threads;
  static constexpr int kLanes = kWarpSize;
#else
  static constexpr int kSize = 1;
  static constexpr int kLanes = 1;
#endif

  VERGENCE_HD static int rank() {
#ifdef __CUDA_ARCH__
    return static_cast<int>(threadIdx.x);
#else
    return 0;
#endif
  }

  VERGENCE_HD static int lane() {
    return rank() % kLanes;
  }
  VERGENCE_HD static int warp() {
    return rank() / kLanes;
  }

  /// The value that another lane of this warp brings.
  template <class T>
  VERGENCE_HD static T from_lane(T value, [[maybe_unused]] int other) {
#ifdef __CUDA_ARCH__
    value = __shfl_sync(kAllLanes, value, other);
#endif
    return value;
  }

  /// Waits for all members, after which each sees what the others wrote.
  VERGENCE_HD static void meet() {
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
  }

  /// Shares out the calls of `visit(i)` for i from 0 to before `count`.
  template <class Visit>
  VERGENCE_HD static void share(int count, const Visit& visit) {
    for (int i = rank(); i < count; i += kSize) visit(i);
  }

  /// Likewise, but all lanes of a warp make each call.
  template <class Visit>
  VERGENCE_HD static void share_among_warps(int count, const Visit& visit) {
    for (int i = warp(); i < count; i += kSize / kLanes) visit(i);
  }

  /// Combines the members' values in a fixed order, and gives each the result.
  template <class T, class Combine = std::plus<>>
  VERGENCE_HD static T reduce(T value, [[maybe_unused]] const Combine& combine = {}) {
#ifdef __CUDA_ARCH__
    VERGENCE_UNROLL
    for (int distance = kLanes / 2; distance > 0; distance /= 2)
      value = combine(value, __shfl_xor_sync(kAllLanes, value, distance));
    if constexpr (kSize > kLanes) {
      __shared__ T of_warp[kSize / kLanes];
      if (lane() == 0) of_warp[warp()] = value;
      meet();
      value = of_warp[0];
      for (int i = 1; i < kSize / kLanes; ++i) value = combine(value, of_warp[i]);
      meet();
    }
#endif
    return value;
  }
};

}  // namespace vergence
