#include "app/calibrate/lag.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "app/calibrate/poses.h"
#include "app/calibrate/relative_pose.h"
#include "app/core/quantile.h"

namespace vergence {
namespace {

constexpr size_t kFewestPairsForLag = 8;
constexpr size_t kMostPairsForLag = 24;
/// The search reaches this many of the searched pairs either way.
constexpr int kWidestLag = 30;
/// A lag is believed if it leaves at most this share of the error.
constexpr double kClearGain = 0.6;
/// Views that still disagree by this many radians have another fault than a lag.
constexpr double kMostAngle = 0.01;
/// Views that agree to this many pixels are not searched.
constexpr double kNegligiblePx = 0.1;

/// The pairs that show the board, in the order of their frames.
using Track = std::vector<const BoardPair*>;

double frame_of(const BoardPair* pair) {
  return static_cast<double>(pair->frame.value_or(0));
}

Track track_of(const BoardPairs& boards) {
  Track track;
  for (const BoardPair& pair : boards.pairs) {
    if (pair.left_out.empty() && pair.frame) track.push_back(&pair);
  }
  std::ranges::stable_sort(track, {}, frame_of);
  return track;
}

/// The median number of frames between pairs, which is over 1 where only some of a long video's are searched.
double usual_gap(const Track& track) {
  std::vector<double> gaps;
  for (size_t i = 1; i < track.size(); ++i) gaps.push_back(frame_of(track[i]) - frame_of(track[i - 1]));
  return quantile(gaps, 0.5);
}

/// Where one corner is in the second view of each observation. It is short if one of them lacks the corner.
std::vector<cv::Point2d> path_of_corner(const std::vector<BoardObservation>& observations, size_t index,
                                        cv::Point3f on_board) {
  std::vector<cv::Point2d> path;
  for (const BoardObservation& one : observations) {
    const size_t place =
        one.grid.empty() ? std::ranges::find(one.on_board, on_board) - one.on_board.begin() : index;
    if (place < one.on_board.size()) path.emplace_back(one.corners[1][place]);
  }
  return path;
}

/// Single photographs jump from pose to pose, and nothing can be said of the moments between them. In a
/// film, a corner's velocity changes little from one frame to the next.
bool is_smooth(const std::vector<cv::Point2d>& path, const Track& nodes) {
  constexpr double kJitterPx = 2;
  double change = 0;
  double travel = 0;
  for (size_t i = 1; i + 1 < path.size(); ++i) {
    const double share =
        (frame_of(nodes[i]) - frame_of(nodes[i - 1])) / (frame_of(nodes[i + 1]) - frame_of(nodes[i - 1]));
    change += cv::norm(path[i - 1] + share * (path[i + 1] - path[i - 1]) - path[i]);
    travel += cv::norm(path[i + 1] - path[i - 1]);
  }
  return change < 0.25 * travel + kJitterPx;
}

/// Lagrange's polynomial through the path.
cv::Point2d interpolated(const std::vector<cv::Point2d>& path, const Track& nodes, double frame) {
  cv::Point2d sum;
  for (size_t i = 0; i < nodes.size(); ++i) {
    double weight = 1;
    for (size_t k = 0; k < nodes.size(); ++k) {
      if (k != i) weight *= (frame - frame_of(nodes[k])) / (frame_of(nodes[i]) - frame_of(nodes[k]));
    }
    sum += weight * path[i];
  }
  return sum;
}

/// The pair of just this frame, or else the two on each side of it. It is empty if there are none.
Track nodes_around(const Track& track, double frame) {
  const auto next = std::ranges::lower_bound(track, frame, {}, frame_of);
  if (next != track.end() && frame_of(*next) == frame) return {*next};
  if (next - track.begin() < 2 || track.end() - next < 2) return {};
  return {next - 2, next + 2};
}

/// The pair's first view with the second view of `lag` frames later. It is empty if too few corners are known
/// at that moment.
BoardObservation resampled(const Track& track, const BoardPair& pair, double lag) {
  const double frame = frame_of(&pair) + lag;
  const Track nodes = nodes_around(track, frame);
  if (nodes.empty()) return {};
  const BoardObservation& own = pair.observation;
  std::vector<BoardObservation> neighbours;
  for (const BoardPair* node : nodes) neighbours.push_back(ordered_like(node->observation, own));

  BoardObservation result;
  size_t smooth = 0;
  for (size_t i = 0; i < own.on_board.size(); ++i) {
    const std::vector<cv::Point2d> path = path_of_corner(neighbours, i, own.on_board[i]);
    if (path.size() < nodes.size()) continue;
    smooth += is_smooth(path, nodes) ? 1 : 0;
    result.on_board.push_back(own.on_board[i]);
    result.corners[0].push_back(own.corners[0][i]);
    result.corners[1].emplace_back(interpolated(path, nodes, frame));
  }
  result.grid = own.grid;
  const size_t kept = result.on_board.size();
  const bool is_enough = kept >= 9 && 2 * kept > own.on_board.size() && 2 * smooth > kept;
  return is_enough ? result : BoardObservation();
}

/// Scores lags by how well one rigid pose then explains both views.
class LagSearch {
 public:
  LagSearch(const BoardPairs& boards, const Lenses& lenses) : track_(track_of(boards)), lenses_(lenses) {
    std::vector<BoardObservation> observations;
    for (const BoardPair* pair : track_) observations.push_back(pair->observation);
    for (const size_t index : pick_distinct(observations, boards.image, 0.2, kMostPairsForLag))
      samples_.push_back(track_[index]);
  }

  double estimate() const {
    if (samples_.size() < kFewestPairsForLag || score(0).error_px < kNegligiblePx) return 0;
    double step = usual_gap(track_);
    Score best = best_around(0, step, kWidestLag);
    for (int level = 0; level < 4; ++level) best = best_around(best.lag, step /= 4, 3);
    // Whole frames need no interpolation, and so lose fewer pairs.
    const Score rounded = score(std::round(best.lag));
    if (rounded.error_px < 1.1 * best.error_px) best = rounded;
    if (best.lag == 0 || best.error_px > kMostAngle * lenses_[1].matrix(0, 0)) return 0;

    // Both errors must come from the same pairs, or leaving out the bad ones would pass for a gain.
    std::vector<BoardObservation> uncorrected;
    for (const BoardPair* pair : samples_) {
      if (!resampled(track_, *pair, best.lag).empty()) uncorrected.push_back(pair->observation);
    }
    return best.error_px < kClearGain * fit_relative_pose(lenses_, uncorrected).error_px ? best.lag : 0;
  }

 private:
  struct Score {
    double lag;
    double error_px;
  };

  Score score(double lag) const {
    std::vector<BoardObservation> observations;
    for (const BoardPair* pair : samples_) {
      if (BoardObservation one = resampled(track_, *pair, lag); !one.empty())
        observations.push_back(std::move(one));
    }
    if (observations.size() < std::max(kFewestPairsForLag, samples_.size() / 3)) return {lag, INFINITY};
    return {lag, fit_relative_pose(lenses_, observations).error_px};
  }

  Score best_around(double middle, double step, int steps) const {
    std::vector<Score> scores(2 * steps + 1);
    tbb::parallel_for(-steps, steps + 1, [&](int i) { scores[i + steps] = score(middle + i * step); });
    return std::ranges::min(scores, {}, &Score::error_px);
  }

  Track track_;
  Track samples_;
  const Lenses& lenses_;
};

}  // namespace

double estimate_lag(const BoardPairs& boards, const Lenses& lenses) {
  return LagSearch(boards, lenses).estimate();
}

BoardPairs without_lag(const BoardPairs& boards, double lag_frames) {
  const Track track = track_of(boards);
  BoardPairs corrected = boards;
  for (const BoardPair* pair : track) {
    BoardPair& result = corrected.pairs[pair - boards.pairs.data()];
    const BoardObservation observation = resampled(track, *pair, lag_frames);
    if (observation.empty()) {
      result.left_out = "the other camera did not see the board at that moment";
      continue;
    }
    const auto apart = [&](const BoardPair* other) {
      return std::abs(frame_of(other) - frame_of(pair) - lag_frames);
    };
    result.observation = observation;
    result.previews[1] = std::ranges::min(track, {}, apart)->previews[1];
  }
  return corrected;
}

}  // namespace vergence
