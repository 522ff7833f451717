#include "app/io/image_file.h"

#include <fstream>

#include "app/core/beside.h"
#include "app/io/codecs/codecs.h"
#include "app/io/pfm_file.h"

namespace vergence {
namespace {

/// A file's first bytes tell its format, whatever its name.
std::string signature_of(const Path& path) {
  std::string signature(12, '\0');
  std::ifstream(path, std::ios::binary).read(signature.data(), std::ssize(signature));
  return signature;
}

bool is_tiff_signature(std::string_view signature) {
  const bool is_little = signature.starts_with("II");
  const char version = signature[is_little ? 2 : 3];
  return (is_little || signature.starts_with("MM")) && (version == 42 || version == 43);
}

}  // namespace

cv::Mat read_image(const Path& path, int page) {
  check_readable(path);
  const std::string start = signature_of(path);
  if (is_tiff_signature(start)) return codecs::read_tiff(path, page);
  if (start.starts_with("v/1\1")) return codecs::read_exr(path);
  if (start.starts_with("\x89PNG")) return codecs::decode_png(path, read_file(path));
  if (start.starts_with("\xFF\xD8")) return codecs::decode_jpeg(path, read_file(path));
  if (start.starts_with("RIFF") && start.ends_with("WEBP")) return codecs::decode_webp(path, read_file(path));
  if (start.substr(4, 4) == "jP  " || start.starts_with("\xFF\x4F\xFF\x51"))
    return codecs::decode_jpeg2000(path, read_file(path));
  if (start.starts_with("BM")) return codecs::decode_bmp(path, read_file(path));
  if (start.starts_with("#?")) return codecs::decode_radiance(path, read_file(path));
  if (start[0] == 'P' && start[1] >= '1' && start[1] <= '6') return codecs::decode_pnm(path, read_file(path));
  if (is_pfm(start)) return codecs::with_channels_reversed(decode_pfm(path, read_file(path)));
  fail_to_read(path, "it is not a PNG, JPEG, TIFF, PGM, PPM, BMP, WebP or EXR image");
}

int count_pages(const Path& path) {
  return is_tiff_signature(signature_of(path)) ? codecs::count_tiff_pages(path) : 1;
}

SharedPair read_stereo_pair(const Path& left, const Path& right) {
  auto right_image = start_beside([&] { return read_image(right, 0); });
  const cv::Mat left_image = read_image(left);
  SharedPair pair = make_stereo_pair(left_image, right_image.get(), {left, right});
  check_same_size(pair->left.size(), pair->right.size(), pair->files);
  return pair;
}

std::string encode_image(const Path& path, const cv::Mat& image) {
  const std::string extension = extension_of(path);
  if (extension == ".png") return codecs::encode_png(path, image);
  if (extension == ".tif" || extension == ".tiff") return codecs::encode_tiff(path, image);
  if (extension == ".exr") return codecs::encode_exr(image);
  if (extension == ".jpg" || extension == ".jpeg") return codecs::encode_jpeg(path, image, 95);
  fail_to_write(path, "an image's name ends in .png, .tiff, .exr or .jpg");
}

}  // namespace vergence
