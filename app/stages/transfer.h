// Copies between the host's images and a device's.
#pragma once

#include "app/core/stereo_pair.h"
#include "gpu/prepare/import.h"

namespace vergence {

/// `host` is continuous, with its channels stacked as planes.
template <class T>
Image<T> upload(Device& device, const cv::Mat_<T>& host, int channels = 1) {
  Image<T> image(device, host.cols, host.rows / channels, channels);
  image.upload(host[0]);
  return image;
}

/// An image that keeps `memory` alive.
cv::Mat image_in(const std::shared_ptr<void>& memory, cv::Size size, int type);

/// The channels are stacked as planes. A GPU writes straight into the result, as long as there is pinned
/// memory to spare, so it is complete only once the device has been waited for.
template <class T>
cv::Mat_<T> start_download(const Image<T>& image) {
  const cv::Size size(image.width(), image.height() * image.channels());
  const std::shared_ptr<void> pinned = image.device().backend().allocate_pinned(image.bytes());
  cv::Mat_<T> host = pinned ? image_in(pinned, size, cv::traits::Type<T>::value) : cv::Mat_<T>(size);
  image.device().backend().start_copy(host[0], image.data(), image.bytes());
  return host;
}

template <class T>
cv::Mat_<T> download(const Image<T>& image) {
  cv::Mat_<T> host = start_download(image);
  image.device().backend().wait();
  return host;
}

/// The left (0) or right (1) view, for reading only. It is copied only if the device cannot reach it.
Picture view_on_device(Device& device, const StereoPair& pair, size_t side);

inline PixelArea pixel_area(cv::Rect area) {
  return {area.x, area.y, area.width, area.height};
}

/// OpenCV's name for the type.
inline int depth_of(SampleType type) {
  return type == SampleType::UInt8 ? CV_8U : type == SampleType::UInt16 ? CV_16U : CV_32F;
}

/// Makes a pair of views that lie in the device's memory, and leaves it there.
SharedPair imported_pair(Device& device, const std::array<StridedPixels, 2>& views);

/// Does what make_stereo_pair does, but puts the pair on the device where that is quicker.
SharedPair uploaded_pair(Device& device, const std::array<cv::Mat, 2>& images);

/// The same pair, for work that would otherwise upload it several times.
SharedPair also_on_device(Device& device, const SharedPair& pair);
/// The same pair, with its pixels on the host.
SharedPair on_host(const SharedPair& pair);

}  // namespace vergence
