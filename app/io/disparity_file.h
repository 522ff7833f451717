#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

#include "app/io/files.h"
#include "gpu/runtime/error.h"

namespace vergence {

enum class DisparityFormat { Auto, Kitti, Cityscapes, Sintel, Scaled, Pfm, Tiff, Exr, Npy };

inline constexpr std::array<std::string_view, 9> kDisparityFormatNames = {
    "auto", "kitti", "cityscapes", "sintel", "scaled", "pfm", "tiff", "exr", "npy"};

/// What a disparity file does not say about itself.
struct DisparityEncoding {
  DisparityFormat format = DisparityFormat::Auto;
  std::optional<double> scale{};  ///< Whole numbers are divided by it.
  /// The settings with which the user gives the two above.
  std::string format_setting = "from";
  std::string scale_setting = "scale";
};

/// The file is sound, but only the user knows how to read it.
struct UnclearEncoding : Error {
  UnclearEncoding(const std::string& sentence, const Remedy& remedy, DisparityFormat format)
      : Error(sentence, {remedy}), likely(format) {}

  DisparityFormat likely;  ///< It is Scaled or Sintel.
};

/// In memory, invalid pixels are +infinity. Throws Error, which may be UnclearEncoding.
cv::Mat1f read_disparity(const Path& path, const DisparityEncoding& encoding = {});

/// Throws Error unless the path's extension names a disparity format that can be written.
void check_disparity_extension(const Path& path);

/// Returns the bytes of a .pfm, KITTI .png, .tiff, .exr or .npy file. Throws Error if the format cannot hold
/// a value.
std::string encode_disparity(const Path& path, const cv::Mat1f& disparity);

}  // namespace vergence
