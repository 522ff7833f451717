#pragma once

#include <array>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "app/core/corrections.h"
#include "app/core/finding.h"
#include "app/core/geometry.h"
#include "app/core/levels.h"
#include "app/core/path.h"
#include "gpu/runtime/image.h"

namespace vergence {

/// One view in the engine's layout: a plane of grey, or red, green and blue stacked, from 0 to 65535.
struct HostPicture {
  cv::Mat_<uint16_t> planes;
  int channels = 1;
  cv::Mat1b valid{};  ///< 0 where rectification left no image; empty if all is valid.
  double gain = 1;    ///< What 65535 was in the file, as a share of its type's range: 1/16 for 12 bits in 16.
  double black = 0;   ///< What 0 was in the file, in the same unit. The gain counts from it.
  int depth = CV_8U;  ///< That of the file's values.

  cv::Size size() const { return {planes.cols, planes.rows / channels}; }
  cv::Mat_<uint16_t> plane(int channel) const {
    return planes.rowRange(channel * size().height, (channel + 1) * size().height);
  }
  cv::Mat3b to_bgr() const;
  cv::Mat1b to_grey_bytes() const;
  /// Grey or BGR in the file's own values, of 8 or 16 bits or else as floats.
  cv::Mat as_stored() const;
  /// A continuous copy of `valid`, which is never empty.
  cv::Mat1b mask() const { return valid.empty() ? cv::Mat1b(size(), UINT8_MAX) : valid.clone(); }
};

/// A pair's pixels in a device's lent memory. The masks are empty if all is valid.
struct DeviceViews {
  std::array<Picture, 2> pictures;
  std::array<Image<uint8_t>, 2> masks;
};

struct StereoPair {
  HostPicture left;
  HostPicture right;
  std::vector<Path> files;  ///< Left and right, maybe the same; empty for a pair that was made in memory.
  uint64_t id = 0;          ///< Differs between any two pairs of one process.
  std::optional<Geometry> geometry{};
  Corrections corrections{};        ///< Those that it was made with.
  std::vector<Path> other_files{};  ///< Read along with the views, so that no output may replace them.
  CameraOptions camera{};           ///< The calibration that the user gave, to be saved beside an export.

  /// A baseline without a unit gives no geometry. This is its bare number, for asking the user.
  std::optional<double> unitless_baseline{};
  /// Without a geometry, this says why in whole sentences, and what helps.
  Finding why_no_metres{
      "no_calibration", "The views have no calibration.", Severity::Info, {{"calib"}, {"focal"}}};

  bool is_vertical = false;  ///< The "left" view is the upper one, so disparities run along columns.

  /// The frames that a program brings to a GPU lie here, and their views have no planes. Only Rig, Pipeline
  /// and on_host take such a pair.
  std::shared_ptr<const DeviceViews> on_device{};

  /// That of the left (0) or the right (1) view, which are the same once a Rig has been applied.
  cv::Size size(size_t side = 0) const {
    if (!on_device) return (side == 0 ? left : right).size();
    return {on_device->pictures.at(side).width(), on_device->pictures.at(side).height()};
  }
  bool has_invalid_pixels() const { return !left.valid.empty() || !right.valid.empty(); }
};

using SharedPair = std::shared_ptr<const StereoPair>;

/// An id for a pair whose pixels are new.
uint64_t next_pair_id();

/// Throws Error, naming the files if there are two, unless the views have one size.
void check_same_size(cv::Size left, cv::Size right, const std::vector<Path>& files = {});

/// Takes grey or BGR images of any depth. Those that are not 8-bit are scaled by the range that is really in
/// use, so that thresholds in grey levels keep their meaning. That is the range in `clip`, unless it would
/// cut off more than highlights. The sizes may differ until a Rig has been applied.
SharedPair make_stereo_pair(const cv::Mat& left, const cv::Mat& right, const std::vector<Path>& files = {},
                            const Levels& clip = {});

/// Makes one camera's frame into both views of a pair.
SharedPair make_single_view(const cv::Mat& image, const std::vector<Path>& files = {},
                            const Levels& clip = {});

/// The same pair with left and right exchanged.
StereoPair swapped(StereoPair pair);

/// Mirrors both views in their diagonal, which makes a vertical pair a horizontal one, and back.
StereoPair transposed(const StereoPair& pair);

/// The pair as matchers and checks need it, with its disparities along the rows.
inline StereoPair along_rows(const StereoPair& pair) {
  return pair.is_vertical ? transposed(pair) : pair;
}

}  // namespace vergence
