#include "app/source/likeness.h"

#include <opencv2/imgproc.hpp>

namespace vergence {
namespace {

constexpr double kSketchPixels = 200 * 150;
constexpr int kSketchPatch = 17;
constexpr int kMostSketchCorners = 60;
constexpr size_t kFewestSketchCorners = 6;
constexpr double kSamePatchCorrelation = 0.7;
constexpr double kRivalRatio = 0.5;

/// Small, grey and without shading, which any two parts of a picture may share.
cv::Mat1f sketch_of(const cv::Mat& image) {
  const double scale = std::min(1.0, std::sqrt(kSketchPixels / static_cast<double>(image.total())));
  cv::Mat grey;
  cv::extractChannel(image, grey, image.channels() / 2);
  grey.convertTo(grey, CV_32F);
  cv::patchNaNs(grey);
  const cv::Size size(std::max(1, cvRound(image.cols * scale)), std::max(1, cvRound(image.rows * scale)));
  cv::resize(grey, grey, size, 0, 0, cv::INTER_AREA);
  cv::normalize(grey, grey, 0, 255, cv::NORM_MINMAX);
  cv::Mat fine;
  cv::Mat coarse;
  cv::GaussianBlur(grey, fine, {}, 0.8);
  cv::GaussianBlur(grey, coarse, {}, 2);
  return cv::Mat(fine - coarse);
}

/// The margins allow for near objects, converging cameras and pairs that are not rectified.
bool shows_patch(const cv::Mat1f& sketch, const cv::Mat1f& patch, cv::Point place) {
  const cv::Point margin(sketch.cols / 3, sketch.rows / 16 + 1);
  const cv::Rect around(place - margin, place + margin + cv::Point(patch.size()));
  cv::Mat1f correlation;
  cv::matchTemplate(sketch(around & cv::Rect({}, sketch.size())), patch, correlation, cv::TM_CCOEFF_NORMED);
  double best = 0;
  cv::Point peak;
  cv::minMaxLoc(correlation, nullptr, &best, nullptr, &peak);
  // A pattern repeats within one view too, so only a match without a rival counts.
  cv::circle(correlation, peak, 3, 0, cv::FILLED);
  double rival = 0;
  cv::minMaxLoc(correlation, nullptr, &rival);
  return best > kSamePatchCorrelation && 1 - best < kRivalRatio * (1 - rival);
}

}  // namespace

std::optional<double> view_likeness(const cv::Mat& first, const cv::Mat& second) {
  if (first.empty()) return {};
  const cv::Mat1f from = sketch_of(first);
  const cv::Mat1f to = sketch_of(second);
  if (std::min(from.rows, from.cols) <= kSketchPatch) return {};
  // In these coordinates, a corner is also the top left of the patch around it.
  const cv::Rect centres(kSketchPatch / 2, kSketchPatch / 2, from.cols - kSketchPatch + 1,
                         from.rows - kSketchPatch + 1);
  std::vector<cv::Point> corners;
  cv::goodFeaturesToTrack(from(centres).clone(), corners, kMostSketchCorners, 0.01, kSketchPatch / 2.0);
  if (corners.size() < kFewestSketchCorners) return {};
  const auto found = std::ranges::count_if(corners, [&](cv::Point corner) {
    return shows_patch(to, from(cv::Rect(corner, cv::Size(kSketchPatch, kSketchPatch))), corner);
  });
  return static_cast<double>(found) / static_cast<double>(corners.size());
}

}  // namespace vergence
