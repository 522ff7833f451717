#include "app/camera/depth_file.h"

#include <fmt/format.h>

#include <bit>

#include "app/io/disparity_file.h"
#include "app/io/image_file.h"

namespace vergence {

cv::Mat1f depth_map(const cv::Mat1f& disparity, const Geometry& geometry) {
  cv::Mat1f depth(disparity.size());
  for (int y = 0; y < depth.rows; ++y) {
    std::transform(disparity[y], disparity[y] + depth.cols, depth[y],
                   [&](float value) { return geometry.depth_of(value); });
  }
  return depth;
}

void check_depth_extension(const Path& path) {
  constexpr std::array kExtensions = {".pfm", ".png", ".tif", ".tiff", ".exr", ".npy"};
  if (std::ranges::count(kExtensions, extension_of(path)) == 0) {
    fail_to_write(
        path, "a depth file's name ends in .pfm, .tiff, .exr or .npy for metres, or .png for millimetres");
  }
}

std::string encode_depth(const Path& path, const cv::Mat1f& depth) {
  check_depth_extension(path);
  if (extension_of(path) != ".png") return encode_disparity(path, depth);
  cv::Mat_<uint16_t> stored(depth.size());
  std::transform(depth.begin(), depth.end(), stored.begin(), [](float metres) {
    const double millimetres = std::round(metres * 1000.0);
    return millimetres <= UINT16_MAX ? std::max(1, static_cast<int>(millimetres)) : 0;
  });
  return encode_image(path, stored);
}

void check_cloud_extension(const Path& path) {
  if (extension_of(path) != ".ply") fail_to_write(path, "a point cloud's name must end in .ply");
}

std::string encode_cloud(const cv::Mat1f& disparity, const HostPicture& left, const Geometry& geometry) {
  static_assert(std::endian::native == std::endian::little);
  const cv::Mat3b colors = left.to_bgr();
  std::string points;
  size_t count = 0;
  for (int y = 0; y < disparity.rows; ++y) {
    for (int x = 0; x < disparity.cols; ++x) {
      const float depth = geometry.depth_of(disparity(y, x));
      if (!std::isfinite(depth) || (!left.valid.empty() && left.valid(y, x) == 0)) continue;
      const double metres_per_pixel = depth / geometry.focal_px;
      const std::array place = {static_cast<float>((x - geometry.cx) * metres_per_pixel),
                                static_cast<float>((y - geometry.cy) * metres_per_pixel), depth};
      const auto bytes = std::bit_cast<std::array<char, sizeof place>>(place);
      points.append(bytes.data(), bytes.size());
      for (const int channel : {2, 1, 0}) points.push_back(static_cast<char>(colors(y, x)[channel]));
      ++count;
    }
  }
  return fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment metres; x right, y down, z forward\nelement vertex {}\n"
      "property float x\nproperty float y\nproperty float z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n{}",
      count, points);
}

}  // namespace vergence
