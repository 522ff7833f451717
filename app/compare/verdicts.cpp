#include "app/compare/verdicts.h"

#include <numeric>
#include <opencv2/imgproc.hpp>

namespace vergence {
namespace {

PixelVerdict verdict_on(double before, double now, double truth, WrongBeyond rule) {
  const double allowed = std::max(rule.pixels, rule.share_of_truth * std::abs(truth));
  const bool was_wrong = std::abs(before - truth) > allowed;
  if (std::abs(now - truth) > allowed) return was_wrong ? PixelVerdict::BothWrong : PixelVerdict::Worse;
  return was_wrong ? PixelVerdict::Better : PixelVerdict::BothRight;
}

/// A laser's truth is single pixels, which are too small to show a colour. So each change spreads into the
/// unscored pixels around it.
cv::Mat1b thickened(const cv::Mat1b& classes) {
  const auto is = [&classes](PixelVerdict verdict) { return cv::Mat(classes == static_cast<int>(verdict)); };
  const cv::Mat unscored = is(PixelVerdict::Unscored);
  cv::Mat1b thick = classes.clone();
  if (2 * cv::countNonZero(unscored) < unscored.size().area()) return thick;
  for (const PixelVerdict verdict :
       {PixelVerdict::BothRight, PixelVerdict::BothWrong, PixelVerdict::Better, PixelVerdict::Worse}) {
    cv::Mat near;
    cv::dilate(is(verdict), near, cv::Mat());
    thick.setTo(static_cast<int>(verdict), near & unscored);
  }
  return thick;
}

}  // namespace

Verdicts judge_change(const Evaluation& before, const Evaluation& now, WrongBeyond rule) {
  CV_Assert(before.truth == now.truth);
  const GroundTruth& truth = *now.truth;
  Verdicts verdicts{cv::Mat1b(truth.disparity.size(), static_cast<uint8_t>(PixelVerdict::Unscored))};
  for (int y = 0; y < truth.disparity.rows; ++y) {
    for (int x = 0; x < truth.disparity.cols; ++x) {
      const float known = truth.disparity(y, x);
      if (!std::isfinite(known) || truth.is_occluded(y, x)) continue;
      const auto verdict =
          static_cast<uint8_t>(verdict_on(before.scored(y, x), now.scored(y, x), known, rule));
      verdicts.classes(y, x) = verdict;
      ++verdicts.shares[verdict];
    }
  }
  const double pixels = std::reduce(verdicts.shares.begin(), verdicts.shares.end());
  for (double& share : verdicts.shares) share = 100 * share / pixels;
  return verdicts;
}

cv::Vec3b verdict_color(PixelVerdict verdict) {
  // Blue and orange stay apart for every common kind of colour blindness.
  static const std::array<cv::Vec3b, 4> colors = {
      {{100, 100, 100}, {140, 72, 140}, {255, 190, 70}, {30, 140, 255}}};
  return colors.at(static_cast<size_t>(verdict));
}

cv::Mat3b render_verdicts(const Verdicts& verdicts, const HostPicture& left) {
  const cv::Mat_<uint16_t> green = left.plane(left.channels / 2);
  const cv::Mat1b classes = thickened(verdicts.classes);
  cv::Mat3b picture(green.size());
  for (int y = 0; y < picture.rows; ++y) {
    std::transform(green[y], green[y] + green.cols, classes[y], picture[y], [](int level, uint8_t value) {
      const auto verdict = static_cast<PixelVerdict>(value);
      if (verdict == PixelVerdict::Unscored) return cv::Vec3b::all(level >> 11);
      return verdict == PixelVerdict::BothRight ? cv::Vec3b::all(40 + (level >> 10)) : verdict_color(verdict);
    });
  }
  return picture;
}

}  // namespace vergence
