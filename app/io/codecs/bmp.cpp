#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <opencv2/core.hpp>

#include "app/io/codecs/codecs.h"

namespace vergence::codecs {
namespace {

class BmpFile {
 public:
  BmpFile(const Path& path, std::string_view bytes) : path_(path), bytes_(bytes) {}

  cv::Mat decode() const {
    const int64_t height = is_old_ ? number_at(20, 2) : static_cast<int32_t>(number_at(22, 4));
    cv::Mat image =
        allocate_image(path_, number_at(18, is_old_ ? 2 : 4), std::abs(height), bits_ <= 8 ? CV_8U : CV_8UC3);
    const bool has_runs = compression_ == 1 || compression_ == 2;
    if (std::ranges::count(std::array{1, 4, 8, 16, 24, 32}, bits_) == 0 || compression_ > 3 ||
        (has_runs && bits_ > 8))
      fail_to_decode(path_, "its depth or compression is unknown");
    has_runs ? read_runs(image) : read_rows(image);
    if (height > 0) cv::flip(image, image, 0);
    return bits_ <= 8 ? through_palette(image) : image;
  }

 private:
  uint32_t number_at(size_t place, size_t size) const {
    if (place + size > bytes_.size()) fail_to_decode(path_, kEndsEarly);
    uint32_t number = 0;
    std::memcpy(&number, bytes_.data() + place, size);
    return number;
  }

  /// The index of that number among those that start at `place`.
  uint8_t index_at(size_t place, int number) const {
    return number_at(place + number * bits_ / 8, 1) >> (8 - bits_ - number * bits_ % 8) & ((1 << bits_) - 1);
  }

  void read_rows(cv::Mat& image) const {
    std::array<uint32_t, 3> masks =
        bits_ == 16 ? std::array{0x1FU, 0x3E0U, 0x7C00U} : std::array{0xFFU, 0xFF00U, 0xFF0000U};
    if (compression_ == 3) masks = {number_at(62, 4), number_at(58, 4), number_at(54, 4)};
    if (std::ranges::count(masks, 0U) > 0) fail_to_decode(path_, "a colour has no bits");
    const size_t pitch = (static_cast<size_t>(image.cols) * bits_ + 31) / 32 * 4;
    for (int y = 0; y < image.rows; ++y) {
      const size_t row = start_ + y * pitch;
      if (bits_ == 8 || bits_ == 24) {
        number_at(row + image.step - 1, 1);
        bytes_.copy(image.ptr<char>(y), image.step, row);
        continue;
      }
      for (int x = 0; x < image.cols; ++x) {
        if (bits_ < 8) image.ptr(y)[x] = index_at(row, x);
        for (int channel = 0; bits_ > 8 && channel < 3; ++channel) {
          const uint32_t mask = masks[channel];
          image.ptr(y, x)[channel] =
              widen_bits((number_at(row + x * bits_ / 8, bits_ / 8) & mask) >> std::countr_zero(mask),
                         std::popcount(mask), 8);
        }
      }
    }
  }

  void read_runs(cv::Mat& image) const {
    enum Escape { kEndOfRow, kEndOfImage, kJump };
    image = 0;
    cv::Point at;
    for (size_t place = start_; at.y < image.rows; place += 2) {
      const int repeats = static_cast<int>(number_at(place, 1));
      const int code = static_cast<int>(number_at(place + 1, 1));
      if (repeats == 0 && code == kEndOfImage) return;
      if (repeats == 0 && code == kEndOfRow) at = {0, at.y + 1};
      if (repeats == 0 && code == kJump) {
        place += 2;
        at += cv::Point(static_cast<int>(number_at(place, 1)), static_cast<int>(number_at(place + 1, 1)));
      }
      const int literals = repeats == 0 && code > kJump ? code : 0;
      for (int i = 0; i < repeats + literals && at.x < image.cols; ++i)
        image.ptr(at.y)[at.x++] = repeats > 0 ? index_at(place + 1, i % (8 / bits_)) : index_at(place + 2, i);
      place += static_cast<size_t>(literals * bits_ + 15) / 16 * 2;
      at.x = std::min(at.x, image.cols);
    }
  }

  /// Monochrome cameras write a palette of greys.
  cv::Mat through_palette(const cv::Mat& indices) const {
    const uint32_t stated = is_old_ ? 0 : number_at(46, 4);
    cv::Mat3b palette(1, 256, cv::Vec3b());
    for (uint32_t i = 0; i < std::min(stated > 0 ? stated : 256, 1U << bits_); ++i) {
      const uint32_t color = number_at(14 + size_t{number_at(14, 4)} + size_t{i} * (is_old_ ? 3 : 4), 3);
      std::memcpy(palette.ptr(0, static_cast<int>(i)), &color, 3);
    }
    const bool is_grey =
        bits_ == 8 && std::all_of(palette.begin(), palette.end(), [](const cv::Vec3b& color) {
          return color[0] == color[1] && color[0] == color[2];
        });
    cv::Mat image(indices.size(), is_grey ? CV_8U : CV_8UC3);
    const size_t channels = image.channels();
    for (size_t i = 0; i < indices.total(); ++i)
      std::copy_n(palette(0, indices.data[i]).val, channels, image.data + i * channels);
    return image;
  }

  const Path& path_;
  std::string_view bytes_;
  size_t start_ = number_at(10, 4);
  bool is_old_ = number_at(14, 4) == 12;  ///< OS/2's header has shorter fields.
  int bits_ = static_cast<int>(number_at(is_old_ ? 24 : 28, 2));
  uint32_t compression_ = is_old_ ? 0 : number_at(30, 4);
};

}  // namespace

cv::Mat decode_bmp(const Path& path, std::string_view bytes) {
  return BmpFile(path, bytes).decode();
}

}  // namespace vergence::codecs
