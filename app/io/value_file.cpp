#include "app/io/value_file.h"

#include <opencv2/core.hpp>

#include "app/io/image_file.h"
#include "app/io/npy_file.h"
#include "app/io/pfm_file.h"

namespace vergence {
namespace {

cv::Mat read_stored_values(const Path& path) {
  const std::string bytes = read_file(path);
  const std::string extension = extension_of(path);
  if (is_pfm(bytes) || extension == ".pfm") return decode_pfm(path, bytes);
  if (is_npy(bytes) || extension == ".npy") return decode_npy(path, bytes);
  return read_image(path);
}

cv::Mat with_one_kind_of_invalid(const cv::Mat& floats) {
  cv::Mat1f values;
  floats.reshape(1).convertTo(values, CV_32F);
  for (float& value : values) value = std::isfinite(value) ? value : INFINITY;
  return cv::Mat(values).reshape(floats.channels());
}

}  // namespace

cv::Mat read_values(const Path& path) {
  cv::Mat values = read_stored_values(path);
  const int depth = values.depth();
  if (depth == CV_16F || depth == CV_32F || depth == CV_64F) values = with_one_kind_of_invalid(values);
  if (values.channels() == 1) return values;
  std::vector<cv::Mat> channels;
  cv::split(values, channels);
  const auto is_like_first = [&](const cv::Mat& channel) {
    return cv::countNonZero(channel != channels[0]) == 0;
  };
  return std::ranges::all_of(channels, is_like_first) ? channels[0] : values;
}

}  // namespace vergence
