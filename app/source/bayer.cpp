#include "app/source/bayer.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "gpu/runtime/error.h"

namespace vergence {
namespace {

constexpr int kBayerBlock = 16;

/// Many tools save a grey image as three equal channels.
bool is_grey_view(const HostPicture& view) {
  const auto rows_agree = [&](int y) {
    const int height = view.size().height;
    const uint16_t* red = view.planes[y];
    return std::equal(red, red + view.planes.cols, view.planes[y + height]) &&
           std::equal(red, red + view.planes.cols, view.planes[y + 2 * height]);
  };
  for (int y = 0; view.channels == 3 && y < view.size().height; ++y) {
    if (!rows_agree(y)) return false;
  }
  return true;
}

/// The amplitudes of a block's patterns that alternate from column to column, from row to row, and both ways.
struct Alternation {
  double columns = 0;
  double rows = 0;
  double checker = 0;
};

/// `run` is the number of pixels after which the sign changes. A triangular window keeps shading out.
Alternation alternation_in(const cv::Mat_<uint16_t>& block, int run) {
  const auto weight = [](int at) { return std::min(at + 1, kBayerBlock - 1 - at); };
  Alternation sums;
  for (int y = 0; y < kBayerBlock; ++y) {
    for (int x = 0; x < kBayerBlock; ++x) {
      const double value = block(y, x) * weight(x) * weight(y);
      const int sign_x = x / run % 2 == 0 ? 1 : -1;
      const int sign_y = y / run % 2 == 0 ? 1 : -1;
      sums.columns += sign_x * value;
      sums.rows += sign_y * value;
      sums.checker += sign_x * sign_y * value;
    }
  }
  return sums;
}

}  // namespace

/// A lens and a scene put less into a period of two pixels than into one of four, and noise puts the same. A
/// mosaic puts R − B equally into the columns and the rows, and 2 G − R − B into the checker. Stripes of a
/// sensor's columns or of interlacing show in one direction only.
bool is_bayer_mosaic(const HostPicture& view) {
  constexpr int kBlocksPerSide = 20;
  constexpr int kFewestBlocks = 9;
  constexpr double kLeastRatio = 3;
  constexpr double kLeastAmplitude = 0.1 * 257 * 64 * 64;  // A tenth of a grey level, times the window's sum.
  constexpr double kLeastShare = 0.3;
  if (!is_grey_view(view)) return false;
  const cv::Size size = view.size();
  int blocks = 0;
  int patterned = 0;
  for (int y = 0; y + kBayerBlock <= size.height; y += std::max(kBayerBlock, size.height / kBlocksPerSide)) {
    for (int x = 0; x + kBayerBlock <= size.width; x += std::max(kBayerBlock, size.width / kBlocksPerSide)) {
      const cv::Mat_<uint16_t> block = view.planes(cv::Rect(x, y, kBayerBlock, kBayerBlock));
      const Alternation two = alternation_in(block, 1);
      const Alternation four = alternation_in(block, 2);
      const double mosaic = 2 * std::min(std::abs(two.columns), std::abs(two.rows)) + std::abs(two.checker);
      const double scene = std::abs(four.columns) + std::abs(four.rows) + std::abs(four.checker);
      if (std::max(mosaic, scene) < kLeastAmplitude) continue;
      ++blocks;
      if (mosaic > kLeastRatio * scene) ++patterned;
    }
  }
  return blocks >= kFewestBlocks && patterned > kLeastShare * blocks;
}

HostPicture demosaiced(const HostPicture& mosaic, Bayer pattern) {
  if (pattern != Bayer::Auto && !is_grey_view(mosaic))
    throw Error("The views are in colour already, so they have no Bayer pattern.", {{"bayer", {"auto"}}});
  if (!is_grey_view(mosaic) || std::min(mosaic.size().width, mosaic.size().height) < 3) return mosaic;
  HostPicture view = mosaic;
  view.channels = pattern == Bayer::Auto ? 1 : 3;
  view.planes = cv::Mat_<uint16_t>(mosaic.size().height * view.channels, mosaic.size().width);
  if (pattern == Bayer::Auto) {
    // The kernel 1 2 1 gives (R + 2 G + B) / 4 at every pixel, whichever the pattern is.
    cv::GaussianBlur(mosaic.plane(0), view.planes, {3, 3}, 0, 0,
                     cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED);
    return view;
  }
  // OpenCV names a pattern by the second row's second and third pixels.
  constexpr std::array kCodes = {cv::COLOR_BayerBG2RGB, cv::COLOR_BayerRG2RGB, cv::COLOR_BayerGB2RGB,
                                 cv::COLOR_BayerGR2RGB};
  cv::Mat colour;
  cv::cvtColor(mosaic.plane(0), colour,
               kCodes.at(static_cast<size_t>(pattern) - static_cast<size_t>(Bayer::Rggb)));
  for (int channel = 0; channel < 3; ++channel) cv::extractChannel(colour, view.plane(channel), channel);
  return view;
}

}  // namespace vergence
