#pragma once

#include <memory>

#include "app/io/disparity_file.h"

namespace vergence {

/// Reads truth that a data set keeps in a way of its own, as a disparity map.
using TruthReader = cv::Mat1f (*)(const Path& file);

struct TruthFiles {
  Path disparity{};
  Path mask{};  ///< It may be empty.
  DisparityEncoding encoding{.format_setting = "truth-format", .scale_setting = "truth-scale"};
  TruthReader read = nullptr;  ///< If it is not null, it takes the place of the encoding.

  std::vector<Path> paths() const;
};

/// The left view's true disparity.
struct GroundTruth {
  cv::Mat1f disparity;          ///< It is +infinity where unknown.
  cv::Mat1b occluded;           ///< Marks what the right view does not see. It is empty if that is not known.
  bool lacks_occluded = false;  ///< The file leaves them out, as KITTI's disp_noc does.
  TruthFiles files{};
  /// KITTI's disp_occ differs from its disp_noc in a few pixels, and scores the region of all pixels. This is
  /// empty for other data sets.
  cv::Mat1f disparity_for_all{};

  bool is_occluded(int y, int x) const { return !occluded.empty() && occluded(y, x) != 0; }
};

using SharedTruth = std::shared_ptr<const GroundTruth>;

/// Throws Error unless the files are sound, have this size if one is given, and leave a pixel to score.
SharedTruth read_truth(const TruthFiles& files, std::optional<cv::Size> size);

}  // namespace vergence
