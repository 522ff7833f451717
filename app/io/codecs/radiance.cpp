#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

#include "app/io/codecs/codecs.h"

namespace vergence::codecs {
namespace {

/// Removes a row from the front of `rest`, as four bytes for each pixel.
std::vector<uint8_t> take_radiance_row(const Path& path, std::string_view& rest, int width) {
  const auto take = [&] {
    if (rest.empty()) fail_to_decode(path, kEndsEarly);
    return static_cast<uint8_t>(std::exchange(rest, rest.substr(1)).front());
  };
  std::vector<uint8_t> row(4 * static_cast<size_t>(width));
  if (width < 8 ||
      !rest.starts_with(std::string{2, 2, static_cast<char>(width >> 8), static_cast<char>(width)})) {
    for (uint8_t& byte : row) byte = take();
    return row;
  }
  // The channels follow each other, each in runs.
  rest.remove_prefix(4);
  for (int place = 0; place < 4 * width;) {
    const int code = take();
    const int count = code > 128 ? code - 128 : code;
    if (count == 0 || place % width + count > width) fail_to_decode(path, "a run does not fit its row");
    const uint8_t repeated = code > 128 ? take() : 0;
    for (const int end = place + count; place < end; ++place)
      row[4 * (place % width) + place / width] = code > 128 ? repeated : take();
  }
  return row;
}

}  // namespace

cv::Mat decode_radiance(const Path& path, std::string_view bytes) {
  const size_t header_end = bytes.find("\n\n");
  bytes.remove_prefix(header_end == std::string_view::npos ? bytes.size() : header_end + 2);
  const size_t line_end = bytes.find('\n');
  char down = 0;
  char across = 0;
  int width = 0;
  int height = 0;
  if (line_end == std::string_view::npos ||
      std::sscanf(std::string(bytes.substr(0, line_end)).c_str(), "%cY %9d %cX %9d", &down, &height, &across,
                  &width) != 4)
    fail_to_decode(path, "its header cannot be read");
  bytes.remove_prefix(line_end + 1);
  cv::Mat3f image = allocate_image(path, width, height, CV_32FC3);
  for (int y = 0; y < height; ++y) {
    const std::vector<uint8_t> row = take_radiance_row(path, bytes, width);
    for (int x = 0; x < width; ++x) {
      const uint8_t* pixel = &row[4 * static_cast<size_t>(x)];
      image(y, x) =
          cv::Vec3f(pixel[2], pixel[1], pixel[0]) * (pixel[3] == 0 ? 0 : std::ldexp(1.0F, pixel[3] - 136));
    }
  }
  return upright_by_tag(image, down == '-' ? (across == '+' ? 1 : 2) : (across == '+' ? 4 : 3));
}

}  // namespace vergence::codecs
