#include <libdeflate.h>
#include <png.h>
#include <zlib.h>
#include <cstring>
#include <memory>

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

uint32_t big_endian_at(std::string_view bytes, size_t offset) {
  return png_get_uint_32(reinterpret_cast<const uint8_t*>(bytes.data()) + offset);
}

/// Most of libpng's time goes to zlib, and libdeflate inflates three times as fast. So this gives the same
/// file with its pixels stored uncompressed, and their checksums verified. It is empty for a huge or damaged
/// file, which libpng then reads or explains.
std::string with_pixels_inflated(std::string_view file) {
  constexpr size_t kSignature = 8;
  constexpr size_t kChunkFrame = 12;  // The length, the type and the CRC.
  constexpr double kMostPixels = 3e7;
  if (file.size() < kSignature + kChunkFrame + 8) return {};
  const size_t width = big_endian_at(file, 16);
  const size_t height = big_endian_at(file, 20);
  if (width == 0 || 1.0 * width * height > kMostPixels) return {};

  std::string result(file.substr(0, kSignature));
  std::string packed;
  for (file.remove_prefix(kSignature); file.size() >= kChunkFrame;) {
    const size_t length = big_endian_at(file, 0);
    const bool has_pixels = file.substr(4, 4) == "IDAT";
    if (!has_pixels && !packed.empty()) break;
    if (length + kChunkFrame > file.size() ||
        libdeflate_crc32(0, &file[4], length + 4) != big_endian_at(file, length + 8))
      return {};
    has_pixels ? packed.append(file, 8, length) : result.append(file, 0, length + kChunkFrame);
    file.remove_prefix(length + kChunkFrame);
  }

  // A pixel has at most 8 bytes, and interlacing doubles the rows, which each add up to 2.
  const size_t most = 8 * width * height + 4 * height + 16;
  const auto rows = std::make_unique_for_overwrite<char[]>(most);
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> storer(
      libdeflate_alloc_compressor(0), libdeflate_free_compressor);
  size_t size = 0;
  if (!inflater || !storer ||
      libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), rows.get(), most, &size) !=
          LIBDEFLATE_SUCCESS)
    return {};

  const size_t start = result.size() + 8;
  result.append("....IDAT").resize(start + libdeflate_zlib_compress_bound(storer.get(), size) + 4);
  const size_t stored =
      libdeflate_zlib_compress(storer.get(), rows.get(), size, &result[start], result.size() - start);
  png_save_uint_32(reinterpret_cast<uint8_t*>(&result[start - 8]), stored);
  return result;
}

}  // namespace

cv::Mat decode_png(const Path& path, std::string_view bytes) {
  const PngCodec codec(path, false);
  png_struct* png = codec.png;
  const std::string inflated = with_pixels_inflated(bytes);
  if (!inflated.empty()) {
    bytes = inflated;
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
  }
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
