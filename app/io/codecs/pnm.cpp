#include <algorithm>
#include <cctype>
#include <charconv>

#include "app/io/codecs/codecs.h"
#include "app/io/raw_grid.h"

namespace vergence::codecs {
namespace {

void skip_pnm_spaces(std::string_view& rest) {
  while (!rest.empty() && (std::isspace(static_cast<uint8_t>(rest.front())) != 0 || rest.front() == '#'))
    rest.remove_prefix(rest.front() == '#' ? std::min(rest.find_first_of("\r\n"), rest.size()) : 1);
}

int take_pnm_number(const Path& path, std::string_view& rest, size_t most_digits = 10) {
  skip_pnm_spaces(rest);
  int number = 0;
  const auto [end, failure] =
      std::from_chars(rest.data(), rest.data() + std::min(most_digits, rest.size()), number);
  if (failure != std::errc() || number < 0) fail_to_decode(path, kEndsEarly);
  rest.remove_prefix(end - rest.data());
  return number;
}

void read_bitmap(const Path& path, std::string_view rest, bool is_text, cv::Mat1b image) {
  const size_t pitch = (image.cols + 7) / 8;
  if (!is_text && rest.size() <= pitch * image.rows) fail_to_decode(path, kEndsEarly);
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      const int ink = is_text ? take_pnm_number(path, rest, 1) : rest[1 + y * pitch + x / 8] & (128 >> x % 8);
      image(y, x) = ink != 0 ? 0 : 255;
    }
  }
}

}  // namespace

cv::Mat decode_pnm(const Path& path, std::string_view bytes) {
  const int kind = bytes[1] - '1';
  const bool is_text = kind < 3;
  const bool is_bitmap = kind % 3 == 0;
  bytes.remove_prefix(2);
  const int width = take_pnm_number(path, bytes);
  const int height = take_pnm_number(path, bytes);
  const int white = is_bitmap ? 1 : take_pnm_number(path, bytes);
  if (white < 1 || white > UINT16_MAX) fail_to_decode(path, "its largest value is not from 1 to 65535");
  cv::Mat image =
      allocate_image(path, width, height, CV_MAKETYPE(white > 255 ? CV_16U : CV_8U, kind % 3 == 2 ? 3 : 1));
  if (is_bitmap) {
    read_bitmap(path, bytes, is_text, image);
  } else if (is_text) {
    cv::Mat values = image.reshape(1);
    for (int i = 0; i < static_cast<int>(values.total()); ++i) {
      const int value = std::min(take_pnm_number(path, bytes), white);
      white > 255 ? values.ptr<uint16_t>()[i] = value : values.data[i] = value * 255 / white;
    }
  } else {
    if (bytes.size() <= image.total() * image.elemSize()) fail_to_decode(path, kEndsEarly);
    image =
        decode_raw_grid(path, {1.0 * width, 1.0 * height, image.type(), std::endian::big}, bytes.substr(1));
  }
  return with_channels_reversed(image);
}

}  // namespace vergence::codecs
