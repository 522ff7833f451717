// Copies between the host's images and a device's.
#pragma once

#include <opencv2/core/mat.hpp>

#include "gpu/runtime/image.h"

namespace vergence {

/// `host` is continuous, with its channels stacked as planes.
template <class T>
Image<T> upload(Device& device, const cv::Mat_<T>& host, int channels = 1) {
  Image<T> image(device, host.cols, host.rows / channels, channels);
  image.upload(host[0]);
  return image;
}

template <class T>
cv::Mat_<T> download(const Image<T>& image) {
  cv::Mat_<T> host(image.height(), image.width());
  image.download(host[0]);
  return host;
}

}  // namespace vergence
