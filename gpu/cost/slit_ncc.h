#pragma once

#include <cstddef>

namespace vergence {

/// The window is narrow, so that it fits on a pole.
inline constexpr int kSlitWidth = 4;
inline constexpr int kSlitHeight = 12;
/// So many values past the last window are read, and written back unchanged.
inline constexpr int kSlitPadding = 16;

/// One window of a view, and the windows of the other view that start in the same row. All lie on the host.
struct SlitSearch {
  const float* window;
  float mean;
  float inverse_norm;
  const float* others;
  const float* inverse_norms;
  std::ptrdiff_t pitch;  ///< Both views have it.
};

/// Sets `scores` from `first` to `last` to the NCC with the windows that start there, and returns the
/// greatest.
float correlate_slit(const SlitSearch& search, int first, int last, float* scores);

}  // namespace vergence
