// Matches the frames that a program brings in its own memory.
#pragma once

#include <variant>

#include "app/core/finding.h"
#include "app/input/device_rig.h"
#include "app/input/rig.h"
#include "app/jobs/open.h"
#include "app/pipeline/pipeline.h"
#include "gpu/prepare/import.h"

namespace vergence {

using HostViews = std::array<cv::Mat, 2>;
using GpuViews = std::array<StridedPixels, 2>;

/// Left and right, of one size and type, on the host or in the device's memory.
using ViewsInMemory = std::variant<HostViews, GpuViews>;

/// OpenCV's name for the type.
inline int depth_of(SampleType type) {
  return type == SampleType::UInt8 ? CV_8U : type == SampleType::UInt16 ? CV_16U : CV_32F;
}

/// Examining a pair takes far longer than matching it. So where the range is fixed, the pairs are taken for
/// the frames of one rig: the first is examined, and the others are only corrected in the same way.
class RigMatcher {
 public:
  RigMatcher(Device& device, Pipeline& pipeline) : device_(device), pipeline_(pipeline) {}

  /// The result for views in the device's memory stays there, and may not be finished yet. Throws Error.
  SharedResult match(const ViewsInMemory& views, const Settings& settings, const InputOptions& options,
                     Extras extras = {});

  /// Gives the pair as it would be matched.
  SharedPair prepare(const ViewsInMemory& views, const Settings& settings, const InputOptions& options);

  /// Has the next pair examined. Call it when the options change.
  void forget_rig() { known_.reset(); }

  /// What there is to say about the pair that was last examined.
  const Findings& notices() const { return notices_; }

 private:
  /// The width, the height, both views' channels, their type and their place.
  using Format = std::array<int, 6>;

  struct KnownRig {
    Format format;
    Frame frame;
    RawViews raw;
    std::optional<DeviceRig> on_device{};
    double consistent_share = 0;
  };

  static Format format_of(const ViewsInMemory& views);
  bool knows(const ViewsInMemory& views) const { return known_ && known_->format == format_of(views); }
  OpenFrame examine(const ViewsInMemory& views, const Settings& settings, const InputOptions& options);
  SharedPair corrected(const ViewsInMemory& views);
  SharedPair stored_pair(const ViewsInMemory& views);
  std::array<Picture, 2> imported(const ViewsInMemory& views);

  Device& device_;
  Pipeline& pipeline_;
  std::unique_ptr<KnownRig> known_;
  Findings notices_;
};

}  // namespace vergence
