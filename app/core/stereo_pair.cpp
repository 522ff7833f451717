#include "app/core/stereo_pair.h"

#include <fmt/format.h>

#include <atomic>
#include <bit>
#include <opencv2/core.hpp>

#include "app/core/image_size.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

bool is_float(const cv::Mat& image) {
  return image.depth() == CV_32F || image.depth() == CV_64F;
}

cv::Mat without_non_numbers(const cv::Mat& image) {
  if (!is_float(image)) return image;
  cv::Mat1f values;
  image.reshape(1).convertTo(values, CV_32F);
  for (float& value : values) value = std::isfinite(value) ? value : 0;
  return values.reshape(image.channels());
}

double brightest(const cv::Mat& image) {
  double most = 0;
  cv::minMaxLoc(image.reshape(1), nullptr, &most);
  return most;
}

/// The value that stands for white: a whole number of bits for integers, such as 12 in a 16-bit file.
double white_level(const cv::Mat& image, const cv::Mat& partner) {
  if (image.depth() == CV_8U) return UINT8_MAX;
  const double most = std::max(brightest(image), partner.depth() == image.depth() ? brightest(partner) : 0);
  if (is_float(image)) return most > 0 ? most : 1;
  return static_cast<double>(std::bit_ceil(static_cast<uint64_t>(std::max(most, 255.0)) + 1) - 1);
}

HostPicture to_picture(const cv::Mat& image, double white) {
  HostPicture picture{cv::Mat_<uint16_t>(image.rows * image.channels(), image.cols), image.channels()};
  picture.gain = white / (is_float(image) ? 1 : image.depth() == CV_8U ? UINT8_MAX : UINT16_MAX);
  std::vector<cv::Mat> blue_first;
  cv::split(image, blue_first);
  for (int channel = 0; channel < picture.channels; ++channel) {
    blue_first[picture.channels - 1 - channel].convertTo(picture.plane(channel), CV_16U, UINT16_MAX / white);
  }
  return picture;
}

}  // namespace

uint64_t next_pair_id() {
  static std::atomic<uint64_t> last_id = 0;
  return ++last_id;
}

cv::Mat3b HostPicture::to_bgr() const {
  std::vector<cv::Mat> blue_first(3);
  for (int channel = 0; channel < 3; ++channel) {
    plane(channel % channels).convertTo(blue_first[2 - channel], CV_8U, 255.0 / UINT16_MAX);
  }
  cv::Mat3b bgr;
  cv::merge(blue_first, bgr);
  return bgr;
}

SharedPair make_stereo_pair(const cv::Mat& left, const cv::Mat& right, const std::vector<Path>& files) {
  if (left.size() != right.size()) {
    const bool named = files.size() == 2;
    throw Error(fmt::format("The views must have the same size, but {} is {} and {} is {}.",
                            named ? in_quotes(files[0]) : "the left", size_text(left.size()),
                            named ? in_quotes(files[1]) : "the right", size_text(right.size())));
  }
  const cv::Mat clean_left = without_non_numbers(left);
  const cv::Mat clean_right = without_non_numbers(right);
  return std::make_shared<const StereoPair>(
      StereoPair{to_picture(clean_left, white_level(clean_left, clean_right)),
                 to_picture(clean_right, white_level(clean_right, clean_left)), files, next_pair_id()});
}

SharedPair make_single_view(const cv::Mat& image, const std::vector<Path>& files) {
  const cv::Mat clean = without_non_numbers(image);
  const HostPicture picture = to_picture(clean, white_level(clean, clean));
  return std::make_shared<const StereoPair>(StereoPair{picture, picture, files, next_pair_id()});
}

SharedPair swapped(const StereoPair& pair) {
  return std::make_shared<const StereoPair>(
      StereoPair{pair.right, pair.left, {pair.files.rbegin(), pair.files.rend()}, next_pair_id()});
}

}  // namespace vergence
