#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "app/io/files.h"

namespace vergence {

bool is_pfm(std::string_view bytes);

/// Returns one or three channels of floats, top row first. The scale gives only the byte order: OpenCV also
/// divides by its size, which makes Middlebury's truth 255 times too large. `path` is for messages.
cv::Mat decode_pfm(const Path& path, std::string_view bytes);

std::string encode_pfm(const cv::Mat1f& values);
/// Takes grey or BGR floats.
std::string encode_pfm_image(const cv::Mat& image);

}  // namespace vergence
