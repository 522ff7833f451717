// What the parameters leave of a pair to be matched: an area, a size and a range.
#pragma once

#include "app/core/stereo_pair.h"
#include "app/params/parameters.h"

namespace vergence {

/// Its coordinates are those of the pair with its disparities along the rows.
struct WorkLimits {
  cv::Rect wanted;      ///< The crop, less what the mask ignores along its sides.
  cv::Rect matched;     ///< It adds the columns in which the wanted pixels' matches lie, and some context.
  cv::Mat1b ignored{};  ///< It is empty without a mask.
  uint64_t mask_id = 0;
  int shrink = 1;
  DisparityRange range{};    ///< The disparities that are searched.
  float lowest = -INFINITY;  ///< Those that are kept.
  float highest = INFINITY;

  /// Whether any pixel of a pair of this size may be left out.
  bool leave_out_pixels(cv::Size size) const {
    return wanted.size() != size || !ignored.empty() || std::isfinite(lowest) || std::isfinite(highest);
  }
  cv::Point to_working(cv::Point pixel) const {
    return {(pixel.x - matched.x) / shrink, (pixel.y - matched.y) / shrink};
  }
};

/// `is_transposed` says that the pair is a vertical one's transpose. Throws Error if the limits do not fit
/// it.
WorkLimits work_limits(const StereoPair& pair, const Parameters& parameters, bool is_transposed = false);

/// The range in the parameters, as their limits in metres change it. Throws Error if those have no camera.
DisparityRange searched_range(const StereoPair& pair, const Parameters& parameters);

/// The crop, which is all of the picture if there is none. It is not checked against the size.
cv::Rect crop_of(const Parameters& parameters, cv::Size size);
void set_crop(Parameters& parameters, cv::Rect crop);

/// The pixels that the mask ignores, at this size. It is empty without a mask. Throws Error.
cv::Mat1b ignored_pixels(const Parameters& parameters, cv::Size size);

/// The same parameters without limits, for views that have been cut and shrunk to them.
Parameters working_parameters(Parameters parameters, const WorkLimits& limits);

}  // namespace vergence
