// A pixel's margin is the error in pixels that is exceeded one time in twenty.
#pragma once

#include "gpu/refine/maps.h"

namespace vergence {

/// The margin of a classical matcher's pixel is a weighted sum of terms that tell how orderly the map is
/// around it.
struct MarginEstimate {
  enum Term { kConstant, kNearBend, kMiddleBend, kFarBend, kOutlierShare, kTerms };

  ImageView<const float> disparity;
  ImageView<const uint8_t> classes;

  int scale;      ///< The map was matched at a size this many times smaller.
  bool is_whole;  ///< It has no fractions of a pixel.

  VERGENCE_HD void find_terms(int x, int y, float (&terms)[kTerms]) const {
    constexpr int kRadii[] = {2, 5, 12};
    constexpr int kRight[] = {1, 1, 0, -1};
    constexpr int kDown[] = {0, 1, 1, 1};
    const auto unit = static_cast<float>(scale);

    int outliers = 0;

    VERGENCE_UNROLL
    for (int ring = 0; ring < 3; ++ring) {
      float bend = 0;
      VERGENCE_UNROLL
      for (int line = 0; line < 4; ++line) {
        float sum = -2 * disparity(x, y);
        for (int side = -scale; side <= scale; side += 2 * scale) {
          const int u = clamp_index(x + side * kRadii[ring] * kRight[line], disparity.width);
          const int v = clamp_index(y + side * kRadii[ring] * kDown[line], disparity.height);
          sum += disparity(u, v);
          outliers += classes(u, v) != kConsistent ? 1 : 0;
        }
        bend += std::min(std::abs(sum), 8 * unit);
      }
      terms[kNearBend + ring] = bend / 4;
    }
    const float share = static_cast<float>(outliers) / 24;
    terms[kConstant] = unit;
    terms[kOutlierShare] = unit * share * share;
  }

  /// It is +infinity for a pixel that was filled in or lies in a jumble, whose error can be anything.
  VERGENCE_HD float at(int x, int y) const {
    if (classes(x, y) != kConsistent || disparity(x, y) == kInvalidDisparity) return kInvalidDisparity;
    // resources/network/fit_margin.py finds these.
    constexpr float kWeights[kTerms] = {0.108F, 0.598F, 0.536F, 0.321F, 17.840F};
    float terms[kTerms];
    find_terms(x, y, terms);
    float margin = is_whole ? 0.3F * terms[kConstant] : 0;
    VERGENCE_UNROLL
    for (int i = 0; i < kTerms; ++i) margin += kWeights[i] * terms[i];
    return margin < 10 * terms[kConstant] ? with_error_of_optics(margin) : float{kInvalidDisparity};
  }

  /// Real lenses and their rectification have errors that the rendered scenes lack.
  VERGENCE_HD static float with_error_of_optics(float margin) { return sqrtf(margin * margin + 0.2F * 0.2F); }
};

Image<float> estimate_margins(Device& device, const MarginEstimate& estimate);

/// Adds the error of the optics to a network's margins, and withdraws those that rest on no evidence.
Image<float> finish_margins(Device& device, const Image<float>& margin, const DisparityMap& disparity,
                            const OutlierMap& classes);

}  // namespace vergence
