#pragma once

#include "app/superres/super_resolver.h"

namespace vergence {

struct SuperresBenchmark {
  double solver_ms = 0;  ///< The median, from the samples on the device to the image on the device.
  int iterations = 0;
  double motion_ms = 0;          ///< It covers decoding, motion and sampling, and is measured once.
  double with_transfers_ms = 0;  ///< It runs from the files to the image on the host, and is measured once.
  double peak_mib = 0;
  cv::Size frame_size;
  size_t frames = 0;
};

SuperresBenchmark benchmark_superres(Device& device, const SuperresRequest& request, int runs);

/// Grey frames of a random texture that drifts by fractions of a pixel.
SharedSource make_benchmark_clip(cv::Size size, int frames);

}  // namespace vergence
