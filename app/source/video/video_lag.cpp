#include "app/source/video/video_lag.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <utility>

#include "app/core/beside.h"
#include "app/core/failure.h"
#include "app/source/likeness.h"

namespace vergence {
namespace {

constexpr int kFewestCompared = 12;
constexpr double kClearAgreement = 0.8;

/// How a video's motion speeds up and slows down, which both cameras of a rig see alike at any disparity.
class MotionTrace {
 public:
  MotionTrace(VideoReader& video, const std::vector<IndexPair>& pairs, size_t IndexPair::*side)
      : video_(video), pairs_(pairs), side_(side) {}

  /// It is empty for a damaged frame, which is reported when it is asked for.
  cv::Mat picture(size_t pair) const {
    cv::Mat image;
    failure_of([&] { image = video_.read(pairs_[pair].*side_); });
    return image;
  }

  void extend_to(size_t pairs) {
    constexpr size_t kPixelBudget = 250'000'000;
    while (changes.size() < std::min(pairs, pairs_.size()) && pixels_ < kPixelBudget) {
      const cv::Mat before = std::exchange(thumbnail_, thumbnail_of(picture(changes.size())));
      const double motion = before.empty() || thumbnail_.empty() ? NAN
                                                                 : cv::norm(before, thumbnail_, cv::NORM_L1) /
                                                                       static_cast<double>(before.total());
      const double change = motion - std::exchange(motion_, motion);
      changes.push_back(std::isnan(change) ? 0 : change);
    }
  }

  std::vector<double> changes;  ///< In grey levels, for each pair.

 private:
  cv::Mat thumbnail_of(const cv::Mat& image) {
    if (image.empty()) return {};
    pixels_ += image.total();
    cv::Mat small;
    cv::extractChannel(image, small, image.channels() / 2);
    cv::resize(small, small, {96, 64}, 0, 0, cv::INTER_AREA);
    small.convertTo(small, CV_32F, image.depth() == CV_16U ? 1 / 257.0 : 1);
    return small;
  }

  VideoReader& video_;
  const std::vector<IndexPair>& pairs_;
  size_t IndexPair::*side_;
  cv::Mat thumbnail_;
  double motion_ = NAN;
  size_t pixels_ = 0;
};

/// Noise is weak, and a flash or a key frame is a lone event. Neither says anything about timing.
bool is_lively(const cv::Mat& changes, double least_level) {
  constexpr double kFewestEvents = 4;
  const cv::Mat squares = changes.mul(changes);
  const double energy = cv::sum(squares)[0];
  return energy > least_level * least_level * static_cast<double>(changes.total()) &&
         energy * energy > kFewestEvents * squares.dot(squares);
}

/// The correlation of the left video's changes with those that the right one shows `lag` pairs earlier.
std::optional<double> agreement_at(const MotionTrace& left, const MotionTrace& right, int lag,
                                   double least_level = 0.1) {
  const auto size = static_cast<int>(std::min(left.changes.size(), right.changes.size()));
  const int count = size - std::abs(lag);
  if (count < std::max(kFewestCompared, size / 4)) return std::nullopt;
  const cv::Mat one =
      cv::Mat(left.changes).reshape(1, 1).colRange(std::max(lag, 0), std::max(lag, 0) + count);
  const cv::Mat other =
      cv::Mat(right.changes).reshape(1, 1).colRange(std::max(-lag, 0), std::max(-lag, 0) + count);
  if (!is_lively(one, least_level) || !is_lively(other, least_level)) return std::nullopt;
  return one.dot(other) / (cv::norm(one) * cv::norm(other));
}

std::optional<double> likeness_at(const MotionTrace& left, const MotionTrace& right, int lag) {
  const cv::Mat one = left.picture(std::max(lag, 0) + kFewestCompared / 2);
  const cv::Mat other = right.picture(std::max(-lag, 0) + kFewestCompared / 2);
  return one.size() == other.size() ? view_likeness(one, other) : std::nullopt;
}

/// Returns nothing if the videos are clearly out of step, but not by one clear lag.
std::optional<int> clear_lag(const MotionTrace& left, const MotionTrace& right) {
  constexpr double kStrongLevel = 0.5;
  constexpr double kNoAgreement = 0.3;
  std::map<int, double> misfits;
  const auto size = static_cast<int>(left.changes.size());
  for (int lag = -size; lag <= size; ++lag) {
    if (const std::optional<double> agreement = agreement_at(left, right, lag)) misfits[lag] = 1 - *agreement;
  }
  if (misfits.empty()) return 0;
  const std::pair<int, double> best =
      *std::ranges::min_element(misfits, {}, &std::pair<const int, double>::second);
  const double rival_misfit = 2 * best.second + 0.02;
  if (misfits.contains(0) && misfits[0] <= rival_misfit && best.second <= 1 - kClearAgreement) return 0;
  const bool has_rival = std::ranges::any_of(misfits, [&](const auto& other) {
    return std::abs(other.first - best.first) > 2 && other.second <= rival_misfit;
  });
  if (best.second <= 1 - kClearAgreement && !has_rival &&
      likeness_at(left, right, best.first).value_or(0) >= kUnrelatedLikeness)
    return best.first;
  const bool disagrees = size >= 2 * kFewestCompared &&
                         agreement_at(left, right, 0, kStrongLevel).value_or(1) < kNoAgreement &&
                         likeness_at(left, right, 0).has_value();
  return disagrees ? std::nullopt : std::optional(0);
}

}  // namespace

long double lag_of_videos(VideoReader& left, VideoReader& right, const std::vector<IndexPair>& pairs) {
  if (std::ssize(pairs) < kFewestCompared) return 0;
  MotionTrace one(left, pairs, &IndexPair::first);
  MotionTrace other(right, pairs, &IndexPair::second);
  // Videos that are in step mostly show it within a second.
  for (const size_t count : {30, 400}) {
    auto beside = start_beside([&] { other.extend_to(count); });
    one.extend_to(count);
    beside.get();
    const double agreement = agreement_at(one, other, 0).value_or(0);
    const auto is_worse_at = [&](int lag) { return agreement_at(one, other, lag).value_or(0) < agreement; };
    if (agreement >= kClearAgreement && is_worse_at(-1) && is_worse_at(1)) return 0;
  }
  const std::optional<int> lag = clear_lag(one, other);
  if (!lag) {
    throw Error(fmt::format(
        "{} and {} do not move together, and their timing cannot be told from the pictures. Cut them so that "
        "they start at the same moment, or give their frames as two folders.",
        in_quotes(left.path()), in_quotes(right.path())));
  }
  const auto moment = [&](int pair) { return left.index().times[pairs[std::max(pair, 0)].first]; };
  return moment(*lag) - moment(-*lag);
}

}  // namespace vergence
