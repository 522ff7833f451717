#include "app/tune/objective.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "app/evaluate/evaluation.h"

namespace vergence {
namespace {

/// The detail of a view in units of its local contrast, so that exposure does not matter.
cv::Mat1f contrast_normalised(const HostPicture& picture) {
  cv::Mat1f grey;
  picture.plane(picture.channels / 2).convertTo(grey, CV_32F, 1.0 / kGreyLevel);
  cv::Mat1f around;
  cv::blur(grey, around, {5, 5});
  const cv::Mat1f detail = grey - around;
  cv::blur(cv::abs(detail), around, {5, 5});
  return detail / (around + 1);
}

/// Measures, in percent, how much the detail at each pixel differs from that at its match. Holes count as
/// different.
double photometric_error(const MatchResult& result) {
  const cv::Mat1f left = contrast_normalised(result.pair->left);
  const cv::Mat1f right = contrast_normalised(result.pair->right);
  double sum = 0;
  for (int y = 0; y < left.rows; ++y) {
    for (int x = 0; x < left.cols; ++x) {
      const float match = static_cast<float>(x) - result.disparity(y, x);
      if (!(match >= 0 && match < static_cast<float>(left.cols - 1))) {
        sum += std::isfinite(match) ? 0.5 : 1;
        continue;
      }
      const int column = static_cast<int>(match);
      const float seen =
          right(y, column) + (match - static_cast<float>(column)) * (right(y, column + 1) - right(y, column));
      sum += std::min(1.0F, std::abs(left(y, x) - seen));
    }
  }
  return 100 * sum / static_cast<double>(left.total());
}

/// The percentage of pixels that are more than 1 px off the line through their neighbours.
double roughness(const cv::Mat1f& disparity) {
  cv::Mat1f across;
  cv::Mat1f down;
  cv::Sobel(disparity, across, CV_32F, 2, 0, 1);
  cv::Sobel(disparity, down, CV_32F, 0, 2, 1);
  return 100.0 * cv::countNonZero((cv::abs(across) > 1) | (cv::abs(down) > 1)) /
         static_cast<double>(disparity.total());
}

}  // namespace

SharedResult match_scene(SequencePipeline& pipeline, const TrialScene& scene, const Parameters& parameters,
                         bool scores_flicker) {
  return pipeline.match(
      scene.input, scene.frame,
      {parameters, RangePolicy::Fixed, {.flicker = scores_flicker && scene.input->source()->is_sequence}});
}

double proxy_score(const MatchResult& result) {
  const double outliers =
      100.0 * cv::countNonZero(result.outliers != kConsistent) / static_cast<double>(result.outliers.total());
  return 0.8 * photometric_error(result) + 0.15 * roughness(result.disparity) + 0.05 * outliers;
}

double score_named(std::string_view key, const MatchResult& result, const SharedTruth& truth) {
  if (key == kProxyScore) return proxy_score(result);
  if (key == kFlickerScore) return result.sequence.flicker.value_or(100);
  const auto* const metric = std::ranges::find(kMetrics, key, &Metric::key);
  if (metric == kMetrics.end()) throw Error(fmt::format("There is no score '{}'.", key));
  if (!truth)
    throw Error(fmt::format("The score {} needs ground truth; without it, use the proxy.", metric->label));
  return evaluate(result.disparity, truth)->scores.headline().*metric->value;
}

std::string usual_score(const std::vector<TrialScene>& scenes) {
  if (scenes.empty() ||
      std::ranges::any_of(scenes, [](const TrialScene& scene) { return !scene.frame.truth; }))
    return std::string(kProxyScore);
  const Frame& first = scenes.front().frame;
  return std::string(usual_metric(*evaluate(cv::Mat1f::zeros(first.pair->size()), first.truth)).key);
}

}  // namespace vergence
