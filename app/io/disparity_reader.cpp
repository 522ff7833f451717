#include <fmt/format.h>
#include <fnmatch.h>

#include <opencv2/core.hpp>

#include "app/io/disparity_file.h"
#include "app/io/value_file.h"

namespace vergence {
namespace {

using enum DisparityFormat;

bool path_is_like(const Path& path, const char* pattern) {
  return fnmatch(pattern, absolute_path(path).c_str(), 0) == 0;
}

std::string values_description(const cv::Mat& values) {
  if (values.depth() == CV_32F) return values.channels() == 1 ? "floats" : "floats in colour";
  return fmt::format("{}-bit {}", 8 * values.elemSize1(),
                     values.channels() == 1 ? "whole numbers" : "colours");
}

[[noreturn]] void fail_as_unclear(const Path& path, const std::string& cause, const Remedy& remedy,
                                  DisparityFormat likely) {
  throw UnclearEncoding(fmt::format("Cannot read {}: {}.", in_quotes(path), cause), remedy, likely);
}

DisparityFormat recognise(const Path& path, const cv::Mat& values, const DisparityEncoding& encoding) {
  if (values.depth() == CV_8U && path_is_like(path, "*/disparities/*/frame_*.png")) return Sintel;
  if (values.type() == CV_8UC3) {
    fail_as_unclear(path, "it is a colour picture, which holds disparities only if it is Sintel's",
                    {encoding.format_setting, {"sintel"}, "if it is"}, Sintel);
  }
  if (values.channels() > 1)
    fail_to_read(
        path, fmt::format("it holds {}, so save the disparity as one channel", values_description(values)));
  if (values.depth() == CV_32F) return Pfm;  // All float formats mean the same.
  if (encoding.scale || values.depth() != CV_16U || extension_of(path) != ".png") return Scaled;
  return path_is_like(path, "*_[0-9]?????_[0-9]?????_disparity.png") ? Cityscapes : Kitti;
}

bool can_be(DisparityFormat format, const cv::Mat& values) {
  if (format == Sintel) return values.depth() == CV_8U;
  if (format == Kitti || format == Cityscapes) return values.type() == CV_16UC1;
  return values.channels() == 1 && (values.depth() == CV_32F) == (format != Scaled);
}

cv::Mat1f from_whole_numbers(const cv::Mat& values, double scale, float offset = 0) {
  cv::Mat1f disparity;
  values.convertTo(disparity, CV_32F);
  for (float& value : disparity) value = value == 0 ? INFINITY : static_cast<float>((value - offset) / scale);
  return disparity;
}

cv::Mat1f from_sintel(const cv::Mat& values) {
  cv::Mat3b colors;
  cv::merge(std::vector<cv::Mat>(3 / values.channels(), values), colors);
  cv::Mat1f disparity(values.size());
  std::transform(colors.begin(), colors.end(), disparity.begin(),
                 [](const cv::Vec3f& bgr) { return 4 * bgr[2] + bgr[1] / 64 + bgr[0] / 16384; });
  return disparity;
}

}  // namespace

cv::Mat1f read_disparity(const Path& path, const DisparityEncoding& encoding) {
  cv::Mat values = read_values(path);
  const DisparityFormat format =
      encoding.format == Auto ? recognise(path, values, encoding) : encoding.format;
  const std::string held = values_description(values);
  if (!can_be(format, values)) {
    fail_to_read(path,
                 fmt::format("it holds {}, unlike the format '{}'", held,
                             kDisparityFormatNames.at(static_cast<size_t>(format))),
                 {{encoding.format_setting, {"auto"}}});
  }
  if (format == Scaled) {
    if (encoding.scale) return from_whole_numbers(values, *encoding.scale);
    fail_as_unclear(path, fmt::format("it holds {} of unknown scale", held),
                    {encoding.scale_setting, {}, "with what to divide them by"}, Scaled);
  }
  if (encoding.scale) fail_to_read(path, "its format fixes the scale, so give none");
  if (format == Kitti) return from_whole_numbers(values, 256);
  if (format == Cityscapes) return from_whole_numbers(values, 256, 1);
  if (format == Sintel) return from_sintel(values);
  return values;
}

}  // namespace vergence
