// The one source of every ±.
#pragma once

#include "app/pipeline/pipeline.h"
#include "gpu/refine/margin.h"

namespace vergence {

MarginEstimate margin_estimate(const Parameters& parameters, ImageView<const float> disparity,
                               ImageView<const uint8_t> classes);

/// A pixel's margin, or +infinity. A classical matcher's is worked out on the spot if it was not asked for.
float margin_at(const MatchResult& result, cv::Point pixel);

/// The half width of the interval that holds a pixel's true depth 19 times in 20. It includes the error that
/// the calibration states, and is empty where there is no depth or no margin, or the interval reaches
/// infinity.
std::optional<double> depth_margin(const MatchResult& result, cv::Point pixel);

/// The distance between the points that two pixels show. It is empty unless both have a depth.
std::optional<double> length_between(const MatchResult& result, cv::Point from, cv::Point to);
/// Its margin, if each pixel may have been missed by `click_px`.
std::optional<double> length_margin(const MatchResult& result, cv::Point from, cv::Point to,
                                    int click_px = 1);

}  // namespace vergence
