#pragma once

#include <memory>

#include "app/io/disparity_file.h"

namespace vergence {

struct TruthFiles {
  Path disparity{};
  Path mask{};  ///< May be empty.
  DisparityEncoding encoding{.format_option = "--truth-format", .scale_option = "--truth-scale"};

  std::vector<Path> paths() const;
};

/// The left view's true disparity.
struct GroundTruth {
  cv::Mat1f disparity;  ///< +infinity where unknown.
  cv::Mat1b occluded;   ///< Not 0 where the right view does not see the pixel; empty if that is not known.
  bool lacks_occluded = false;  ///< The file leaves them out, as KITTI's disp_noc does.
  TruthFiles files{};
  /// KITTI's disp_occ, to score all pixels by: it differs from disp_noc in a few that both have. Else empty.
  cv::Mat1f disparity_for_all{};

  bool is_occluded(int y, int x) const { return !occluded.empty() && occluded(y, x) != 0; }
};

using SharedTruth = std::shared_ptr<const GroundTruth>;

/// Throws Error unless the files are sound, have this size, and leave a pixel to score.
SharedTruth read_truth(const TruthFiles& files, cv::Size size);

}  // namespace vergence
