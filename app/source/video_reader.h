#pragma once

#include <mutex>
#include <opencv2/videoio.hpp>
#include <optional>

#include "app/io/files.h"

namespace vergence {

/// Frames by their number, one at a time in memory. Any thread may use it.
class VideoReader {
 public:
  /// Throws Error if the file is not a video, or has no frames.
  explicit VideoReader(Path path);

  const Path& path() const { return path_; }
  size_t size() const { return size_; }
  double frames_per_second() const { return frames_per_second_; }

  /// Throws Error if this frame is damaged or missing.
  cv::Mat read(size_t index);

 private:
  void rewind();
  void advance();
  void jump_towards(size_t index);
  bool is_evenly_timed();

  Path path_;
  size_t size_ = 0;
  double frames_per_second_ = 0;

  std::mutex mutex_;
  cv::VideoCapture capture_;
  size_t next_ = 0;
  std::optional<size_t> held_;  ///< The frame that `capture_` has decoded.
  std::optional<bool> is_evenly_timed_;
};

}  // namespace vergence
