#include <array>
#include <cstdio>
#include <memory>
#include <opencv2/core.hpp>
// This needs FILE, so it stays below.
#include <jpeglib.h>
// This needs the configuration of the one above.
#include <jerror.h>

#include "app/io/codecs/codecs.h"

namespace vergence::codecs {
namespace {

/// Turns libjpeg's errors into exceptions, which pass through it.
struct JpegErrors : jpeg_error_mgr {
  explicit JpegErrors(const Path& file) : jpeg_error_mgr(), path(file) {
    jpeg_std_error(this);
    error_exit = [](jpeg_common_struct* codec) {
      std::array<char, JMSG_LENGTH_MAX> cause{};
      codec->err->format_message(codec, cause.data());
      const Path& named = static_cast<JpegErrors*>(codec->err)->path;
      codec->is_decompressor != 0 ? fail_to_decode(named, cause.data()) : fail_to_write(named, cause.data());
    };
    // libjpeg makes up what is missing, and only warns. It also warns of the padding that many webcams add.
    emit_message = [](jpeg_common_struct* codec, int level) {
      if (level < 0 && codec->err->msg_code != JWRN_EXTRANEOUS_DATA) codec->err->error_exit(codec);
    };
  }

  const Path& path;
};

}  // namespace

cv::Mat decode_jpeg(const Path& path, std::string_view bytes) {
  JpegErrors errors(path);
  jpeg_decompress_struct jpeg{};
  jpeg.err = &errors;
  jpeg_create_decompress(&jpeg);
  const std::shared_ptr<jpeg_decompress_struct> owner(&jpeg, jpeg_destroy_decompress);
  jpeg_mem_src(&jpeg, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  jpeg_save_markers(&jpeg, JPEG_APP0 + 1, UINT16_MAX);
  jpeg_read_header(&jpeg, TRUE);
  if (jpeg.out_color_space == JCS_RGB) jpeg.out_color_space = JCS_EXT_BGR;
  cv::Mat image = allocate_image(path, jpeg.image_width, jpeg.image_height, CV_8UC(jpeg.num_components));
  jpeg_start_decompress(&jpeg);
  for (int y = 0; y < image.rows; ++y) {
    uint8_t* row = image.ptr(y);
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  if (jpeg.out_color_space != JCS_EXT_BGR)
    image = jpeg.out_color_space == JCS_CMYK ? bgr_from_inverted_cmyk(image) : with_channels_reversed(image);
  for (const jpeg_marker_struct* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (block.starts_with("Exif")) return upright_by_exif(image, block);
  }
  return image;
}

std::string encode_jpeg(const Path& path, const cv::Mat& image, int quality) {
  JpegErrors errors(path);
  jpeg_compress_struct jpeg{};
  jpeg.err = &errors;
  jpeg_create_compress(&jpeg);
  const std::shared_ptr<jpeg_compress_struct> owner(&jpeg, jpeg_destroy_compress);
  uint8_t* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_width = image.cols;
  jpeg.image_height = image.rows;
  jpeg.input_components = image.channels();
  jpeg.in_color_space = image.channels() == 1 ? JCS_GRAYSCALE : JCS_EXT_BGR;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, quality, TRUE);
  jpeg_start_compress(&jpeg, TRUE);
  for (int y = 0; y < image.rows; ++y) {
    auto* row = const_cast<uint8_t*>(image.ptr(y));
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  const std::shared_ptr<uint8_t> buffer(bytes, std::free);
  return {bytes, bytes + size};
}

}  // namespace vergence::codecs
