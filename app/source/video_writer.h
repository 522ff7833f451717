#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>

#include "app/io/files.h"

namespace vergence {

/// Writes .mp4 or .avi under a temporary name. Without `commit`, no file is left or changed.
class VideoWriter {
 public:
  VideoWriter(const Path& path, double frames_per_second);
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;
  ~VideoWriter();

  /// The first frame sets the size; later ones are scaled to it.
  void add(const cv::Mat3b& frame);
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vergence
