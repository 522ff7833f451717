#include "app/rig/black_borders.h"

#include <opencv2/imgproc.hpp>

#include "gpu/prepare/prepare.h"

namespace vergence {
namespace {

/// JPEG leaves black this many grey levels above 0.
constexpr int kBlackLevel = 2 * kGreyLevel;

cv::Mat1b pixels_up_to(const HostPicture& view, const cv::Rect& area, int level) {
  cv::Mat1b dark = view.plane(0)(area) <= level;
  for (int channel = 1; channel < view.channels; ++channel) dark &= view.plane(channel)(area) <= level;
  return dark;
}

cv::Mat1b grown_by(const cv::Mat1b& mask, int pixels) {
  cv::Mat1b grown;
  cv::dilate(mask, grown, cv::Mat1b(2 * pixels + 1, 2 * pixels + 1, 1));
  return grown;
}

/// The black areas that run along the image's edge for at least this many pixels. It is empty if there are
/// none.
cv::Mat1b black_along_edge(const HostPicture& view, int least_contact) {
  const auto [width, height] = std::pair(view.size().width, view.size().height);
  const std::array<cv::Rect, 4> edges = {
      {{0, 0, width, 1}, {0, height - 1, width, 1}, {0, 0, 1, height}, {width - 1, 0, 1, height}}};
  int black_on_edges = 0;
  for (const cv::Rect& edge : edges)
    black_on_edges += cv::countNonZero(pixels_up_to(view, edge, kBlackLevel));
  if (black_on_edges < least_contact) return {};

  cv::Mat1i labels;
  std::vector<int> contact(
      cv::connectedComponents(pixels_up_to(view, {0, 0, width, height}, kBlackLevel), labels, 4));
  for (const cv::Rect& edge : edges) {
    for (const int label : labels(edge)) contact[label] += label != 0 ? 1 : 0;
  }
  cv::Mat1b black(labels.size());
  std::transform(labels.begin(), labels.end(), black.begin(),
                 [&](int label) { return contact[label] >= least_contact ? UINT8_MAX : 0; });
  return black;
}

}  // namespace

bool mark_black_border(HostPicture& view) {
  const cv::Mat1b black =
      black_along_edge(view, std::max(16, std::min(view.size().width, view.size().height) / 8));
  if (black.empty()) return false;
  // A shadow or a night sky fades into the picture, but at a border the picture starts at once.
  const cv::Mat1b rim = grown_by(black, 3) & ~grown_by(black, 2);
  const cv::Mat1b dim = pixels_up_to(view, {{}, view.size()}, 6 * kBlackLevel);
  if (2 * cv::countNonZero(rim & dim) >= cv::countNonZero(rim)) return false;
  // The pixels next to it were blended with black.
  cv::Mat1b valid = ~grown_by(black, 1);
  if (!view.valid.empty()) valid &= view.valid;
  view.valid = valid;
  return true;
}

}  // namespace vergence
