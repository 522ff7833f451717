#pragma once

#include <map>

#include "app/core/finding.h"
#include "app/superres/motion.h"
#include "app/superres/super_resolver.h"

namespace vergence {

/// An automatic radius starts at the first, and grows up to the second.
inline constexpr size_t kStandardRadius = 4;
inline constexpr size_t kWidestRadius = 15;

/// The frames around a reference and their motion, on a device. Moving it reads and measures only what is
/// new.
class Neighbourhood {
 public:
  struct DeviceFrame {
    Picture picture;
    double gain;  ///< This is HostPicture::gain.
    int depth;
    int channels;  ///< It is 1 if the frame is grey, however it is stored.

    cv::Size size() const { return {picture.width(), picture.height()}; }
  };

  explicit Neighbourhood(Device& device) : device_(device) {}

  /// Reads only the reference frame. Throws Error.
  const DeviceFrame& move_to(const SuperresRequest& request);
  /// Takes the frames within a radius under one model, and reads and measures those that are new. The model
  /// is the request's, unless that is automatic. Throws Error or Cancelled.
  void use(MotionModel model, size_t radius);

  /// Changes with the clip, the reference and the source of the motion.
  uint64_t clip_version() const { return version_; }
  /// Changes whenever what `observe` gives for a rectangle does.
  auto version() const { return std::tuple(version_, first_, last_, model_); }
  cv::Size frame_size() const { return frames_.at(request_.reference).size(); }
  bool has_frames_beyond(size_t radius) const;
  size_t frame_count() const { return last_ - first_ + 1; }
  size_t radius() const { return std::max(request_.reference - first_, last_ - request_.reference); }
  std::vector<size_t> usable_frames() const;
  Findings notices() const;

  /// A rectangle of the reference.
  Image<float> reference_values(cv::Rect area) const;
  /// What each usable frame shows of that rectangle.
  std::vector<Observation> observe(cv::Rect area) const;

  /// For each of the `match_cell_areas`, the sum over the frames of their mismatch, where that is known.
  std::vector<float> cell_mismatch() const;
  Image<float> reference_mosaic(const Mosaic& mosaic) const;
  /// What each usable frame but the reference shows of the mosaic.
  std::vector<Observation> observe_others(const Mosaic& mosaic) const;

 private:
  /// The motion file's path, the time of its last change, and the number of frames that it was read for.
  using MotionFileState = std::tuple<Path, std::filesystem::file_time_type, size_t>;

  /// Reads the motion file unless it is the one that was read last, and says whether it did.
  bool load_given_motion(const SuperresRequest& request);
  const DeviceFrame& frame(size_t index);
  void span(size_t radius);
  float gain_of(size_t index) const;
  Image<float> values_of(size_t index, cv::Rect part, int channels, float exposure = 0) const;
  GreyFrame grey_of(size_t index) const;
  const Motion& motion_of(size_t index);
  std::vector<size_t> other_frames() const;

  Device& device_;
  SuperresRequest request_;
  size_t first_ = 0;
  size_t last_ = 0;
  MotionModel model_ = MotionModel::Flow;
  MotionFileState motion_file_;
  std::vector<cv::Matx33d> given_motion_;
  std::map<size_t, DeviceFrame> frames_;
  std::optional<GreyFrame> reference_grey_;
  std::map<size_t, Motion> motions_;
  uint64_t version_ = 0;
};

}  // namespace vergence
