#pragma once

#include <opencv2/core.hpp>

#include "app/stages/transfer.h"
#include "gpu/trace/tracer.h"

namespace vergence {

/// A tracer's picture in OpenCV's order.
inline cv::Mat3f download_bgr(const Image<float>& picture) {
  const int rows = picture.height();
  cv::Mat1f planes(3 * rows, picture.width());
  picture.download(planes[0]);
  cv::Mat3f bgr;
  cv::merge(std::vector<cv::Mat>{planes.rowRange(2 * rows, 3 * rows), planes.rowRange(rows, 2 * rows),
                                 planes.rowRange(0, rows)},
            bgr);
  return bgr;
}

}  // namespace vergence
