#pragma once

#include <map>

#include "app/superres/motion.h"
#include "app/superres/super_resolver.h"
#include "gpu/superres/samples.h"

namespace vergence {

/// The frames around a reference and their motion. Moving it reads and measures only what is new.
class Neighbourhood {
 public:
  /// Reads only the reference frame. Throws Error.
  const HostPicture& move_to(const SuperresRequest& request);
  /// Reads the other frames, and measures their motion. Throws Error or Cancelled.
  void align(Device& device);

  /// Changes whenever what `observe` gives for a rectangle does.
  uint64_t version() const { return version_; }
  size_t first() const { return first_; }
  size_t last() const { return last_; }
  std::vector<size_t> usable_frames() const;
  std::vector<std::string> notices() const;

  /// A rectangle of the reference; in one channel if the clip is grey, however it is stored.
  Image<float> upload_reference(Device& device, cv::Rect area) const;
  /// What each usable frame shows of that rectangle.
  std::vector<Observation> observe(Device& device, cv::Rect area) const;

 private:
  /// The motion file's path, the time of its last change, and the number of frames that it was read for.
  using MotionFileState = std::tuple<Path, std::filesystem::file_time_type, size_t>;

  /// Reads the motion file unless it is the one that was read last, and says whether it did.
  bool load_given_motion(const SuperresRequest& request);
  const HostPicture& picture(size_t index);
  void read_others(Device& device);
  Image<float> upload_part(Device& device, const HostPicture& picture, cv::Rect area) const;

  SuperresRequest request_;
  size_t first_ = 0;
  size_t last_ = 0;
  int channels_ = 1;
  MotionFileState motion_file_;
  std::vector<cv::Matx33d> given_motion_;
  std::map<size_t, HostPicture> pictures_;
  std::map<size_t, Motion> motions_;
  uint64_t version_ = 0;
};

}  // namespace vergence
