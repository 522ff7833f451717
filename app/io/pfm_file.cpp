#include "app/io/pfm_file.h"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "app/core/numbers.h"
#include "app/io/raw_grid.h"

namespace vergence {
namespace {

constexpr std::string_view kPfmSpaces = " \t\r\n\v\f";

/// Removes the next number, and the spaces before it, from the front of `rest`.
double take_header_number(const Path& path, std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(kPfmSpaces), rest.size()));
  const size_t end = rest.find_first_of(kPfmSpaces);
  const std::optional<double> number = parse_number(rest.substr(0, end));
  if (!number || end == std::string_view::npos) fail_to_read(path, "its PFM header is damaged");
  rest.remove_prefix(end);
  return *number;
}

/// One space ends the header, and some writers add more. Floats may begin with bytes that look like
/// spaces, so only those that the values leave over are skipped.
std::string_view without_header_end(std::string_view rest, double value_bytes) {
  do {
    rest.remove_prefix(1);
  } while (!rest.empty() && static_cast<double>(rest.size()) > value_bytes &&
           kPfmSpaces.find(rest.front()) != std::string_view::npos);
  return rest;
}

}  // namespace

bool is_pfm(std::string_view bytes) {
  return bytes.starts_with("Pf") || bytes.starts_with("PF");
}

cv::Mat decode_pfm(const Path& path, std::string_view bytes) {
  if (!is_pfm(bytes)) fail_to_read(path, "it is not a PFM file");
  const int channels = bytes[1] == 'F' ? 3 : 1;
  bytes.remove_prefix(2);
  const double width = take_header_number(path, bytes);
  const double height = take_header_number(path, bytes);
  const double scale = take_header_number(path, bytes);
  if (scale == 0) fail_to_read(path, "its PFM header has a scale of 0, which gives no byte order");

  const RawGrid grid{width, height, CV_32FC(channels), scale < 0 ? std::endian::little : std::endian::big};
  cv::Mat values =
      decode_raw_grid(path, grid, without_header_end(bytes, width * height * channels * sizeof(float)));
  cv::flip(values, values, 0);
  return values;
}

std::string encode_pfm(const cv::Mat1f& values) {
  return encode_pfm_image(values);
}

std::string encode_pfm_image(const cv::Mat& image) {
  static_assert(std::endian::native == std::endian::little);
  cv::Mat values = image.channels() == 1 ? image : cv::Mat();
  if (values.empty()) cv::cvtColor(image, values, cv::COLOR_BGR2RGB);
  std::string bytes =
      fmt::format("{}\n{} {}\n-1\n", image.channels() == 1 ? "Pf" : "PF", values.cols, values.rows);
  for (int y = values.rows - 1; y >= 0; --y)
    bytes.append(values.ptr<char>(y), values.cols * values.elemSize());
  return bytes;
}

}  // namespace vergence
