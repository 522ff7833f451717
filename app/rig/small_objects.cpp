// A coarse match smooths a pole or a small block away. This search has no smoothness: it takes narrow windows
// that nothing within the known range explains, and looks for them along the whole row.
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <span>

#include "app/rig/correspondences.h"
#include "app/rig/grey_view.h"
#include "gpu/cost/slit_ncc.h"

namespace vergence {
namespace {

constexpr int kObjectSearchPixels = 200'000;
constexpr double kObjectReach = 0.6;  // This is a share of the width.

constexpr int kSlitRowStep = kSlitHeight / 2;
constexpr float kLeastSlitDeviation = 3;
constexpr float kGoodSlitCorrelation = 0.92F;
/// A match's residual, 1 − NCC, is at most this share of that of any other place.
constexpr float kSlitResidualShare = 0.5F;
constexpr int kLeastObjectSlits = 8;

/// The windows of one view that start in one row.
class SlitRow {
 public:
  SlitRow(const GreyView& view, int top) : size_(view.levels.cols - kSlitWidth + 1) {
    cv::copyMakeBorder(view.levels.rowRange(top, top + kSlitHeight), levels_, 0, 0, 0, kSlitPadding,
                       cv::BORDER_CONSTANT);
    cv::Mat1f sums;
    cv::Mat1f squares;
    cv::Mat1b valid;
    cv::reduce(levels_, sums, 0, cv::REDUCE_SUM);
    cv::reduce(levels_.mul(levels_), squares, 0, cv::REDUCE_SUM);
    cv::reduce(view.valid.rowRange(top, top + kSlitHeight), valid, 0, cv::REDUCE_MIN);
    for (int x = 0; x < size_; ++x) {
      float sum = 0;
      float square = 0;
      for (int u = x; u < x + kSlitWidth; ++u) {
        sum += sums(u);
        square += squares(u);
      }
      const float norm = std::sqrt(std::max(0.0F, square - sum * sum / kArea));
      const bool is_usable = valid(x) != 0 && norm > 0.5F * kLeastNorm;
      means_.push_back(sum / kArea);
      inverse_norms_.push_back(is_usable ? 1 / norm : 0);
    }
    inverse_norms_.resize(size_ + kSlitPadding);
  }

  int size() const { return size_; }
  bool is_textured(int x) const { return inverse_norms_[x] > 0 && inverse_norms_[x] < 1 / kLeastNorm; }

  /// Sets the NCC of the window at `x` with the other view's windows from `first` to `last`, as far as they
  /// exist, and returns the greatest.
  float correlate(int x, const SlitRow& other, int first, int last, std::span<float> scores) const {
    const SlitSearch search{
        &levels_(0, x), means_[x], inverse_norms_[x], other.levels_[0], other.inverse_norms_.data(),
        levels_.cols};
    return correlate_slit(search, std::max(first, 0), std::min(last, other.size() - 1), scores.data());
  }

 private:
  static constexpr float kArea = kSlitWidth * kSlitHeight;
  static inline const float kLeastNorm = kLeastSlitDeviation * std::sqrt(kArea);

  int size_;
  cv::Mat1f levels_;
  std::vector<float> means_;
  std::vector<float> inverse_norms_;
};

int best_column(std::span<const float> scores, int first, int last) {
  return static_cast<int>(
      std::max_element(scores.begin() + std::max(first, 0),
                       scores.begin() + std::min(last + 1, static_cast<int>(scores.size()))) -
      scores.begin());
}

bool stands_out(std::span<const float> scores, int column, int first, int last) {
  const float rival = 1 - (1 - scores[column]) / kSlitResidualShare;
  for (int other = std::max(first, 0); other <= std::min(last, static_cast<int>(scores.size()) - 1);
       ++other) {
    if (std::abs(other - column) > 2 && scores[other] >= rival - 0.005F) return false;
  }
  return true;
}

/// Gives each window that is clearly nearer than `highest` its disparity.
void search_slit_row(const SlitRow& left, const SlitRow& right, int lowest, int highest, int16_t* found) {
  const int reach = cvRound(kObjectReach * left.size());
  std::vector<float> padded_scores(left.size() + kSlitPadding);
  const std::span scores(padded_scores.data(), left.size());
  int recent = lowest;
  const auto search = [&](int x) {
    if (x <= highest || x < 0 || x >= left.size() || !left.is_textured(x)) return false;
    const auto is_good = [&](int from, int to) {
      return left.correlate(x, right, x - to, x - from, scores) > kGoodSlitCorrelation;
    };
    // Most windows lie on their neighbour's surface, which saves the search.
    if (is_good(std::max(lowest, recent - 3), std::min(highest, recent + 4))) return false;
    if (is_good(lowest, highest)) {
      recent = x - best_column(scores, x - highest, x - lowest);
      return false;
    }
    if (!is_good(highest + 1, reach)) return false;
    const int match = best_column(scores, x - reach, x - highest - 1);
    if (!stands_out(scores, match, x - highest, x - lowest)) return false;
    right.correlate(match, left, match + lowest, match + reach, scores);
    if (stands_out(scores, x, match + lowest, match + reach)) found[x] = static_cast<int16_t>(x - match);
    return true;
  };
  // The windows between the seeds are tried only beside one that looks promising.
  constexpr int kSeedStep = 2;
  for (int x = 0; x < left.size(); x += kSeedStep) {
    if (!search(x)) continue;
    for (int step = 1 - kSeedStep; step < kSeedStep; ++step) {
      if (step != 0) search(x + step);
    }
  }
}

}  // namespace

std::optional<double> nearest_object_beyond(const StereoPair& pair, double lowest, double highest) {
  GreyView left = reduced_grey(pair.left, kObjectSearchPixels);
  GreyView right = reduced_grey(pair.right, kObjectSearchPixels);
  const int rows = left.levels.rows / kSlitRowStep - 1;
  if (rows < 1 || left.levels.cols < 4 * kSlitHeight) return {};
  // A little blur lets a match between two pixels correlate too.
  for (GreyView* view : {&left, &right}) cv::GaussianBlur(view->levels, view->levels, {3, 1}, 0.7);
  constexpr int16_t kNone = INT16_MIN / 2;
  cv::Mat1s found(rows, left.levels.cols, kNone);
  cv::parallel_for_({0, rows}, [&](const cv::Range& some) {
    for (int row = some.start; row < some.end; ++row) {
      search_slit_row({left, row * kSlitRowStep}, {right, row * kSlitRowStep}, cvFloor(lowest / left.scale.x),
                      cvCeil(highest / left.scale.x), found[row]);
    }
  });
  // What agrees by chance does so in a few windows.
  cv::filterSpeckles(found, kNone, kLeastObjectSlits - 1, 1);
  double nearest = kNone;
  cv::minMaxLoc(found, nullptr, &nearest);
  return nearest == kNone ? std::nullopt : std::optional(nearest * left.scale.x);
}

}  // namespace vergence
