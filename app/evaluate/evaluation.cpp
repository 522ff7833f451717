#include "app/evaluate/evaluation.h"

#include <algorithm>
#include <cmath>

namespace vergence {
namespace {

/// The counts and sums behind the scores of one region.
class Tally {
 public:
  void add(float truth, float scored, bool was_valid) {
    const double error = std::abs(static_cast<double>(scored) - truth);
    ++pixels_;
    valid_ += static_cast<int>(was_valid);
    if (!std::isfinite(error)) return;
    d1_ += static_cast<int>(error > std::max(3.0, 0.05 * std::abs(truth)));
    for (size_t i = 0; i < kThresholds.size(); ++i) bad_[i] += static_cast<int>(error > kThresholds[i]);
    ++measured_;
    sum_ += error;
    sum_of_squares_ += error * error;
  }

  Tally operator+(Tally other) const {
    other.pixels_ += pixels_;
    other.valid_ += valid_;
    other.measured_ += measured_;
    other.d1_ += d1_;
    for (size_t i = 0; i < bad_.size(); ++i) other.bad_[i] += bad_[i];
    other.sum_ += sum_;
    other.sum_of_squares_ += sum_of_squares_;
    return other;
  }

  Scores scores(Holes holes) const {
    const int bad_holes = holes == Holes::Ignore ? 0 : pixels_ - measured_;
    const auto share = [&](int count) { return 100.0 * (count + bad_holes) / (measured_ + bad_holes); };
    const auto mean = [this](double sum) { return measured_ > 0 ? sum / measured_ : NAN; };
    return {.d1 = share(d1_),
            .bad_half = share(bad_[0]),
            .bad_1 = share(bad_[1]),
            .bad_2 = share(bad_[2]),
            .bad_3 = share(bad_[3]),
            .bad_4 = share(bad_[4]),
            .mean_error = mean(sum_),
            .rms = std::sqrt(mean(sum_of_squares_)),
            .density = 100.0 * valid_ / pixels_,
            .pixels = pixels_};
  }

 private:
  static constexpr std::array kThresholds = {0.5, 1.0, 2.0, 3.0, 4.0};

  int pixels_ = 0;
  int valid_ = 0;
  int measured_ = 0;
  int d1_ = 0;
  std::array<int, kThresholds.size()> bad_{};
  double sum_ = 0;
  double sum_of_squares_ = 0;
};

ScoreSheet score(const cv::Mat1f& disparity, const cv::Mat1f& scored, const GroundTruth& truth, Holes holes) {
  const bool has_mask = !truth.occluded.empty();
  Tally seen;
  Tally occluded;
  for (int y = 0; y < disparity.rows; ++y) {
    for (int x = 0; x < disparity.cols; ++x) {
      const float known = truth.disparity(y, x);
      if (!std::isfinite(known)) continue;
      Tally& tally = has_mask && truth.occluded(y, x) != 0 ? occluded : seen;
      tally.add(known, scored(y, x), std::isfinite(disparity(y, x)));
    }
  }
  ScoreSheet sheet;
  if (has_mask || truth.lacks_occluded) sheet.non_occluded = seen.scores(holes);
  if (!truth.lacks_occluded) sheet.all = (seen + occluded).scores(holes);
  if (!truth.disparity_for_all.empty())
    sheet.all = score(disparity, scored, {truth.disparity_for_all, {}}, holes).all;
  return sheet;
}

}  // namespace

const Metric& usual_metric(const Evaluation& evaluation) {
  const bool is_sparse = 2 * evaluation.scores.headline().pixels < evaluation.scored.size().area();
  return *std::ranges::find(kMetrics, is_sparse ? "d1" : "bad_1", &Metric::key);
}

SharedEvaluation evaluate(const cv::Mat1f& disparity, const SharedTruth& truth, Holes holes) {
  CV_Assert(disparity.size() == truth->disparity.size());
  const cv::Mat1f scored = holes == Holes::Fill ? fill_holes(disparity) : disparity;
  return std::make_shared<const Evaluation>(
      Evaluation{truth, holes, scored, score(disparity, scored, *truth, holes)});
}

}  // namespace vergence
