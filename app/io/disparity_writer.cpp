#include <fmt/format.h>

#include "app/io/disparity_file.h"
#include "app/io/image_file.h"
#include "app/io/npy_file.h"
#include "app/io/pfm_file.h"

namespace vergence {
namespace {

std::string encode_kitti(const Path& path, const cv::Mat1f& disparity) {
  cv::Mat_<uint16_t> stored(disparity.size());
  std::transform(disparity.begin(), disparity.end(), stored.begin(), [&](float value) {
    if (!std::isfinite(value)) return 0;
    if (value < 0 || value >= 256) {
      fail_to_write(
          path, fmt::format(
                    "a KITTI PNG holds disparities from 0 to under 256 and this map has {:.2f}, so use .pfm",
                    value));
    }
    return std::max(1, static_cast<int>(value * 256));
  });
  return encode_image(path, stored);
}

cv::Mat1f with_nan_for_invalid(const cv::Mat1f& disparity) {
  cv::Mat1f values = disparity.clone();
  for (float& value : values) value = std::isfinite(value) ? value : NAN;
  return values;
}

}  // namespace

void check_disparity_extension(const Path& path) {
  constexpr std::array kExtensions = {".pfm", ".png", ".tif", ".tiff", ".exr", ".npy"};
  if (std::ranges::count(kExtensions, extension_of(path)) == 0)
    fail_to_write(path, "a disparity file's name ends in .pfm, .png, .tiff, .exr or .npy");
}

std::string encode_disparity(const Path& path, const cv::Mat1f& disparity) {
  check_disparity_extension(path);
  const std::string extension = extension_of(path);
  if (extension == ".pfm") return encode_pfm(disparity);
  if (extension == ".png") return encode_kitti(path, disparity);
  const cv::Mat1f values = with_nan_for_invalid(disparity);
  return extension == ".npy" ? encode_npy(values) : encode_image(path, values);
}

}  // namespace vergence
