// One decoder for each format. Each gives grey or BGR in the file's own depth, upright and without alpha, and
// refuses an oversized image before it decodes a pixel. All throw Error, which names `path`.
#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

#include "app/io/files.h"

namespace vergence::codecs {

cv::Mat decode_png(const Path& path, std::string_view bytes);
cv::Mat decode_jpeg(const Path& path, std::string_view bytes);
cv::Mat decode_webp(const Path& path, std::string_view bytes);
cv::Mat decode_jpeg2000(const Path& path, std::string_view bytes);
cv::Mat decode_bmp(const Path& path, std::string_view bytes);
cv::Mat decode_pnm(const Path& path, std::string_view bytes);
cv::Mat decode_radiance(const Path& path, std::string_view bytes);
/// These files can be far larger than the page or the channels that are wanted, so they are not read whole.
cv::Mat read_tiff(const Path& path, int page);
cv::Mat read_exr(const Path& path);
int count_tiff_pages(const Path& path);

std::string encode_png(const Path& path, const cv::Mat& image);
std::string encode_jpeg(const Path& path, const cv::Mat& image, int quality);
std::string encode_tiff(const Path& path, const cv::Mat& image);
std::string encode_exr(const cv::Mat& image);

// The rest is what they share.

inline constexpr const char* kEndsEarly = "its pixels end early";
[[noreturn]] void fail_to_decode(const Path& path, const std::string& cause);
/// Throws Error for a size beyond the limits.
cv::Mat allocate_image(const Path& path, int64_t width, int64_t height, int type);
/// Turns RGB into BGR or back, and drops any further channels. Of one or two channels, it returns the first.
cv::Mat with_channels_reversed(const cv::Mat& image);
/// The channels have 8 or 16 bits, and are 0 for full ink, as a JPEG stores them.
cv::Mat bgr_from_inverted_cmyk(const cv::Mat& inks);
/// Stretches a value of `from` bits to `to` bits by repeating them, so that white stays white.
uint32_t widen_bits(uint32_t value, int from, int to);
/// Follows TIFF's orientation tag, from 1 to 8.
cv::Mat upright_by_tag(const cv::Mat& image, int tag);
/// Follows the tag in an EXIF block, which may lack its prefix, or be empty.
cv::Mat upright_by_exif(const cv::Mat& image, std::string_view exif);

}  // namespace vergence::codecs
