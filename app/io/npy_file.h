#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "app/io/files.h"

namespace vergence {

bool is_npy(std::string_view bytes);

/// A NumPy array of rows and columns, in its own depth; true becomes 255. `path` is for messages.
cv::Mat decode_npy(const Path& path, std::string_view bytes);

/// Decodes a number or a list as one row, a matrix as it is, and a grid of points as two channels. Any other
/// shape gives an empty result. Whole numbers of 64 bits are cut to 32.
cv::Mat decode_npy_array(const Path& path, std::string_view bytes);

/// Returns NumPy's letter for the array's kind, such as 'f' for floats, 'U' for text or 'O' for pickled
/// objects.
char npy_kind(const Path& path, std::string_view bytes);

/// Decodes an array that holds one text in ASCII.
std::string decode_npy_text(const Path& path, std::string_view bytes);

std::string encode_npy(const cv::Mat1f& values);

}  // namespace vergence
