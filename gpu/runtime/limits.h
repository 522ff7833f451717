#pragma once

#include <cstdint>

namespace vergence {

// Within these, a pixel's index fits an int, a disparity's fits 16 bits, and a row's fits a CUDA grid.
inline constexpr int64_t kMaxPixels = 100'000'000;
inline constexpr int kMaxSide = 32'768;
inline constexpr int kMaxDisparityCount = 2048;

}  // namespace vergence
