#pragma once

#include <map>

#include "app/core/finding.h"
#include "app/superres/clip_choices.h"
#include "app/superres/super_resolver.h"

namespace vergence {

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
  /// Reads the other frames and measures their motion. It chooses the model and the frames where those are
  /// automatic. Throws Error or Cancelled.
  void align();

  /// Changes whenever what `observe` gives for a rectangle does.
  auto version() const { return std::tuple(version_, first_, last_, model_); }
  size_t frame_count() const { return last_ - first_ + 1; }
  size_t radius() const { return std::max(request_.reference - first_, last_ - request_.reference); }
  MotionModel model() const { return model_; }
  ClipNoise noise() const { return measure_noise(other_motions(), model_); }
  std::vector<size_t> usable_frames() const;
  Findings notices() const;

  /// A rectangle of the reference.
  Image<float> reference_values(cv::Rect area) const;
  /// What each usable frame shows of that rectangle.
  std::vector<Observation> observe(cv::Rect area) const;

 private:
  /// The motion file's path, the time of its last change, and the number of frames that it was read for.
  using MotionFileState = std::tuple<Path, std::filesystem::file_time_type, size_t>;

  /// Reads the motion file unless it is the one that was read last, and says whether it did.
  bool load_given_motion(const SuperresRequest& request);
  const DeviceFrame& frame(size_t index);
  Image<float> values_of(size_t index, cv::Rect part, int channels, float exposure = 0) const;
  GreyFrame grey_of(size_t index) const;
  const Motion& motion_of(size_t index);
  void take_more_frames();
  Motions other_motions() const;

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
