#include "app/source/likeness.h"

#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

namespace vergence {
namespace {

constexpr double kThumbnailPixels = 200 * 150;
constexpr int kLikenessPatch = 17;
constexpr int kMostLikenessCorners = 60;
constexpr size_t kFewestLikenessCorners = 6;
constexpr double kSamePatchCorrelation = 0.7;
constexpr double kSecondPeakRatio = 0.5;

/// Makes the image small and grey, and takes out its shading, which any two parts of a picture may share.
cv::Mat1f band_passed_thumbnail(const cv::Mat& image) {
  const double scale = std::min(1.0, std::sqrt(kThumbnailPixels / static_cast<double>(image.total())));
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
bool shows_patch(const cv::Mat1f& thumbnail, const cv::Mat1f& patch, cv::Point place) {
  const cv::Point margin(thumbnail.cols / 3, thumbnail.rows / 16 + 1);
  const cv::Rect around(place - margin, place + margin + cv::Point(patch.size()));
  cv::Mat1f correlation;
  cv::matchTemplate(thumbnail(around & cv::Rect({}, thumbnail.size())), patch, correlation,
                    cv::TM_CCOEFF_NORMED);
  double best = 0;
  cv::Point peak;
  cv::minMaxLoc(correlation, nullptr, &best, nullptr, &peak);
  // A pattern repeats within one view too, so only a match without a second peak counts.
  cv::circle(correlation, peak, 3, 0, cv::FILLED);
  double second_peak = 0;
  cv::minMaxLoc(correlation, nullptr, &second_peak);
  return best > kSamePatchCorrelation && 1 - best < kSecondPeakRatio * (1 - second_peak);
}

}  // namespace

std::optional<double> view_likeness(const cv::Mat& first, const cv::Mat& second) {
  if (first.empty()) return {};
  const cv::Mat1f from = band_passed_thumbnail(first);
  const cv::Mat1f to = band_passed_thumbnail(second);
  if (std::min(from.rows, from.cols) <= kLikenessPatch) return {};
  // In these coordinates, a corner is also the top left of the patch around it.
  const cv::Rect centres(kLikenessPatch / 2, kLikenessPatch / 2, from.cols - kLikenessPatch + 1,
                         from.rows - kLikenessPatch + 1);
  std::vector<cv::Point> corners;
  cv::goodFeaturesToTrack(from(centres).clone(), corners, kMostLikenessCorners, 0.01, kLikenessPatch / 2.0);
  if (corners.size() < kFewestLikenessCorners) return {};
  const auto found = std::ranges::count_if(corners, [&](cv::Point corner) {
    return shows_patch(to, from(cv::Rect(corner, cv::Size(kLikenessPatch, kLikenessPatch))), corner);
  });
  return static_cast<double>(found) / static_cast<double>(corners.size());
}

}  // namespace vergence
