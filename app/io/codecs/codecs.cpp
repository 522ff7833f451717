#include <fmt/format.h>
#include <libexif/exif-data.h>
#include <memory>
#include <opencv2/core.hpp>

#include "app/core/image_size.h"
#include "app/io/codecs/codecs.h"
#include "app/io/orientation.h"

namespace vergence::codecs {

void fail_to_decode(const Path& path, const std::string& cause) {
  fail_to_read(path,
               fmt::format("the image is truncated or damaged, or is of a kind that cannot be decoded ({})",
                           cause.substr(0, cause.find('\n'))));
}

cv::Mat allocate_image(const Path& path, int64_t width, int64_t height, int type) {
  if (const std::string problem = size_problem(width, height); !problem.empty()) fail_to_read(path, problem);
  return {cv::Size(static_cast<int>(width), static_cast<int>(height)), type};
}

cv::Mat with_channels_reversed(const cv::Mat& image) {
  if (image.channels() == 1) return image;
  const bool is_grey = image.channels() == 2;
  cv::Mat reversed(image.size(), CV_MAKETYPE(image.depth(), is_grey ? 1 : 3));
  cv::mixChannels(image, reversed, is_grey ? std::vector{0, 0} : std::vector{0, 2, 1, 1, 2, 0});
  return reversed;
}

cv::Mat bgr_from_inverted_cmyk(const cv::Mat& inks) {
  cv::Mat white(inks.size(), CV_MAKETYPE(inks.depth(), 3));
  cv::mixChannels(inks, white, {3, 0, 3, 1, 3, 2});
  return with_channels_reversed(inks).mul(white, 1.0 / (inks.depth() == CV_8U ? UINT8_MAX : UINT16_MAX));
}

uint32_t widen_bits(uint32_t value, int from, int to) {
  uint32_t wide = 0;
  for (int shift = to - from; shift > -from; shift -= from)
    wide |= shift >= 0 ? value << shift : value >> -shift;
  return wide;
}

cv::Mat upright_by_tag(const cv::Mat& image, int tag) {
  return Orientation{tag >= 5 && tag <= 8, tag == 2 || tag == 3 || tag == 6 || tag == 7,
                     tag == 3 || tag == 4 || tag == 7 || tag == 8}
      .upright(image);
}

cv::Mat upright_by_exif(const cv::Mat& image, std::string_view exif) {
  if (exif.empty()) return image;
  const std::string block = std::string("Exif\0\0", exif.starts_with("Exif") ? 0 : 6).append(exif);
  const std::shared_ptr<ExifData> data(
      exif_data_new_from_data(reinterpret_cast<const uint8_t*>(block.data()), block.size()), exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->size < 2) return image;
  return upright_by_tag(image, exif_get_short(entry->data, exif_data_get_byte_order(data.get())));
}

}  // namespace vergence::codecs
