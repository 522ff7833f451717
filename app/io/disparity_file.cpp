#include "app/io/disparity_file.h"

#include <bit>

#include "app/io/image_file.h"
#include "app/text/numbers.h"

namespace vergence {
namespace {

std::string encode_pfm(const cv::Mat1f& disparity) {
  static_assert(std::endian::native == std::endian::little);
  std::string bytes =
      "Pf\n" + std::to_string(disparity.cols) + " " + std::to_string(disparity.rows) + "\n-1\n";
  for (int y = disparity.rows - 1; y >= 0; --y)
    bytes.append(disparity.ptr<char>(y), disparity.cols * sizeof(float));
  return bytes;
}

std::string encode_kitti(const Path& path, const cv::Mat1f& disparity) {
  cv::Mat_<uint16_t> stored(disparity.size());
  std::transform(disparity.begin(), disparity.end(), stored.begin(), [&](float value) {
    if (!std::isfinite(value)) return 0;
    if (value < 0 || value >= 256) {
      fail_to_write(path, "a KITTI PNG holds disparities from 0 to under 256 and this map has " +
                              fixed_text(value, 2) + ", so use .pfm");
    }
    return std::max(1, static_cast<int>(value * 256));
  });
  return encode_image(path, stored);
}

}  // namespace

void check_disparity_extension(const Path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".pfm" && extension != ".png")
    fail_to_write(path, "a disparity file's name ends in .pfm or .png");
}

std::string encode_disparity(const Path& path, const cv::Mat1f& disparity) {
  check_disparity_extension(path);
  return extension_of(path) == ".pfm" ? encode_pfm(disparity) : encode_kitti(path, disparity);
}

}  // namespace vergence
