#include <png.h>
#include <zlib.h>
#include <cstring>

#include "app/io/codecs/codecs.h"

namespace vergence::codecs {
namespace {

/// libpng's two structures. Its errors become exceptions, which pass through it.
class PngCodec {
 public:
  PngCodec(const Path& path, bool writes) : path_(path), writes_(writes) {
    const auto fail = [](png_struct* from, const char* cause) {
      const auto& codec = *static_cast<const PngCodec*>(png_get_error_ptr(from));
      codec.writes_ ? fail_to_write(codec.path_, cause) : fail_to_decode(codec.path_, cause);
    };
    png = (writes ? png_create_write_struct : png_create_read_struct)(PNG_LIBPNG_VER_STRING, this, fail,
                                                                      [](png_struct*, const char*) {});
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();
  }
  PngCodec(const PngCodec&) = delete;
  PngCodec& operator=(const PngCodec&) = delete;
  ~PngCodec() {
    writes_ ? png_destroy_write_struct(&png, &info) : png_destroy_read_struct(&png, &info, nullptr);
  }

  png_struct* png;
  png_info* info;

 private:
  const Path& path_;
  bool writes_;
};

}  // namespace

cv::Mat decode_png(const Path& path, std::string_view bytes) {
  const PngCodec codec(path, false);
  png_struct* png = codec.png;
  png_set_read_fn(png, &bytes, [](png_struct* from, uint8_t* target, size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(from));
    if (count > rest.size()) png_error(from, kEndsEarly);
    std::memcpy(target, rest.data(), count);
    rest.remove_prefix(count);
  });
  png_read_info(png, codec.info);
  png_set_expand(png);
  png_set_strip_alpha(png);
  png_set_bgr(png);
  png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, codec.info);
  cv::Mat image =
      allocate_image(path, png_get_image_width(png, codec.info), png_get_image_height(png, codec.info),
                     CV_MAKETYPE(png_get_bit_depth(png, codec.info) == 16 ? CV_16U : CV_8U,
                                 png_get_channels(png, codec.info)));
  for (int row = 0; row < passes * image.rows; ++row) png_read_row(png, image.ptr(row % image.rows), nullptr);
  uint8_t* exif = nullptr;
  uint32_t exif_size = 0;
  png_get_eXIf_1(png, codec.info, &exif_size, &exif);
  return upright_by_exif(image, {reinterpret_cast<const char*>(exif), exif_size});
}

std::string encode_png(const Path& path, const cv::Mat& image) {
  if (image.depth() != CV_8U && image.depth() != CV_16U)
    fail_to_write(path, "a PNG holds only 8 or 16 bits, so use .tiff");
  const PngCodec codec(path, true);
  png_struct* png = codec.png;
  std::string bytes;
  const auto append = [](png_struct* from, uint8_t* data, size_t count) {
    static_cast<std::string*>(png_get_io_ptr(from))->append(reinterpret_cast<char*>(data), count);
  };
  png_set_write_fn(png, &bytes, append, [](png_struct*) {});
  // These are several times as fast as the defaults, for files that are a little larger.
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
  png_set_compression_level(png, Z_BEST_SPEED);
  png_set_compression_strategy(png, Z_RLE);
  const int colors = image.channels() == 1   ? PNG_COLOR_TYPE_GRAY
                     : image.channels() == 3 ? PNG_COLOR_TYPE_RGB
                                             : PNG_COLOR_TYPE_RGBA;
  png_set_IHDR(png, codec.info, image.cols, image.rows, image.depth() == CV_8U ? 8 : 16, colors,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, codec.info);
  png_set_bgr(png);
  png_set_swap(png);
  for (int y = 0; y < image.rows; ++y) png_write_row(png, image.ptr(y));
  png_write_end(png, nullptr);
  return bytes;
}

}  // namespace vergence::codecs
