#include "gpu/sequence/tracking.h"

#include "gpu/runtime/lanes.h"

namespace vergence {
namespace {

constexpr int kMostTrackingLevels = 8;
constexpr int kMostTrackingSteps = 10;
/// The mean squared slope, in grey levels, that a window needs in every direction. Noise alone gives half.
constexpr float kLeastCornerStrength = 0.35F;
/// A window is found if no more than this share of its variance is left unexplained.
constexpr float kMostUnexplained = 0.35F;

/// The mean over a square of 4 pixels a side, or invalid unless nearly all of it is one consistent surface.
VERGENCE_HD float surface_disparity(const FrameView& frame, float x, float y) {
  if (!frame.grey.contains(x - 2, y - 2) || !frame.grey.contains(x + 3, y + 3)) return kInvalidDisparity;
  const float middle = frame.disparity(nearest_pixel(x), nearest_pixel(y));
  const int left = static_cast<int>(x - 1.5F);
  const int top = static_cast<int>(y - 1.5F);
  const auto cover = [](int index, float beyond) {
    return index == 0 ? 1 - beyond : index == 4 ? beyond : 1;
  };
  float sum = 0;
  float area = 0;
  for (int j = 0; j < 5; ++j) {
    for (int i = 0; i < 5; ++i) {
      const float difference = frame.disparity(left + i, top + j) - middle;
      const bool counts = frame.classes(left + i, top + j) == kConsistent && std::abs(difference) < 2;
      const float weight =
          cover(i, x - 1.5F - static_cast<float>(left)) * cover(j, y - 1.5F - static_cast<float>(top));
      sum += counts ? weight * difference : 0;
      area += counts ? weight : 0;
    }
  }
  return area > 13 ? middle + sum / area : float{kInvalidDisparity};
}

/// How a step in the earlier view moves in the present one.
struct WindowDistortion {
  float xx = 1;
  float xy = 0;
  float yx = 0;
  float yy = 1;
};

VERGENCE_HD WindowDistortion distortion_at(const FrameView& frame, const StereoHomography& motion,
                                           StereoPoint at) {
  constexpr float kReach = 5;
  const StereoPoint image = motion(at);
  const auto moved_step = [&](float x, float y) {
    const float ahead = surface_disparity(frame, at.x + kReach * x, at.y + kReach * y) - at.disparity;
    const float behind = surface_disparity(frame, at.x - kReach * x, at.y - kReach * y) - at.disparity;
    // Across an outline the slope means nothing.
    const float slope = std::abs(ahead + behind) < 1.5F ? (ahead - behind) / (2 * kReach) : 0;
    const StereoPoint next = motion({at.x + x, at.y + y, at.disparity + slope});
    return StereoPoint{next.x - image.x, next.y - image.y, 0};
  };
  const StereoPoint across = moved_step(1, 0);
  const StereoPoint down = moved_step(0, 1);
  const float determinant = across.x * down.y - down.x * across.y;
  if (!(determinant > 0.2F)) return {};
  return {down.y / determinant, -down.x / determinant, -across.y / determinant, across.x / determinant};
}

/// A window of the present view, with the slopes for inverse-compositional steps. Its mean is left out, so
/// that a change of exposure does not count as motion.
template <int kSide>
class TrackingWindow {
 public:
  static constexpr int kOwn = kOwnLanes<kSide>;

  /// `sample(i, j)` gives the window's pixels, and a ring around them.
  template <class Sample>
  VERGENCE_HD TrackingWindow(int first_lane, const Sample& sample) : first_lane_(first_lane) {
    float ringed[kSide + 2][kOwn + 2];
    VERGENCE_UNROLL
    for (int j = 0; j < kSide + 2; ++j) {
      for (int i = 0; i < kOwn + 2; ++i) ringed[j][i] = sample(first_lane + i - 1, j - 1);
    }
    float sums[7][kOwn] = {};
    VERGENCE_UNROLL
    for (int j = 0; j < kSide; ++j) {
      VERGENCE_VECTORISE
      for (int i = 0; i < kOwn; ++i) {
        const float value = values_[j][i] = ringed[j + 1][i + 1];
        const float x = slopes_x_[j][i] = (ringed[j + 1][i + 2] - ringed[j + 1][i]) / 2;
        const float y = slopes_y_[j][i] = (ringed[j + 2][i + 1] - ringed[j][i + 1]) / 2;
        sums[0][i] += x;
        sums[1][i] += y;
        sums[2][i] += x * x;
        sums[3][i] += x * y;
        sums[4][i] += y * y;
        sums[5][i] += value;
        sums[6][i] += value * value;
      }
    }
    mean_x_ = mean(sums[0]);
    mean_y_ = mean(sums[1]);
    xx_ = mean(sums[2]) - mean_x_ * mean_x_;
    xy_ = mean(sums[3]) - mean_x_ * mean_y_;
    yy_ = mean(sums[4]) - mean_y_ * mean_y_;
    const float level = mean(sums[5]);
    variance_ = mean(sums[6]) - level * level;
  }

  VERGENCE_HD bool is_corner() const { return corner_strength(xx_, xy_, yy_) >= kLeastCornerStrength; }

  /// Moves the centre (x, y) in `target` until a step is below `precision`, and says if the window fits
  /// there.
  VERGENCE_HD bool descend(const GreyLevel& target, float& x, float& y, float precision) const {
    constexpr float kDamping = 0.02F;
    const float xx = xx_ + kDamping;
    const float yy = yy_ + kDamping;
    const float determinant = xx * yy - xy_ * xy_;
    for (int step = 0; step < kMostTrackingSteps && target.contains(x, y); ++step) {
      const Differences at = compare(target, x, y);
      const float step_x = (yy * at.along_x - xy_ * at.along_y) / determinant;
      const float step_y = (xx * at.along_y - xy_ * at.along_x) / determinant;
      x -= std::clamp(step_x, -2.0F, 2.0F);
      y -= std::clamp(step_y, -2.0F, 2.0F);
      if (std::abs(step_x) + std::abs(step_y) < precision) return at.variance < kMostUnexplained * variance_;
    }
    return false;
  }

 private:
  struct Differences {
    float variance;
    float along_x;
    float along_y;
  };

  VERGENCE_HD static float mean(float* own) { return lane_sum<kSide>(own) * (1.0F / (kSide * kSide)); }

  VERGENCE_HD Differences compare(const GreyLevel& target, float x, float y) const {
    // Counted from the border's edge, these are positive.
    const float left = x + (kFlowBorder - (kSide - 1) / 2.0F);
    const float top = y + (kFlowBorder - (kSide - 1) / 2.0F);
    const int column = static_cast<int>(left);
    const int row = static_cast<int>(top);
    const float right = left - static_cast<float>(column);
    const float down = top - static_cast<float>(row);
    const float* line = target.row(row - kFlowBorder) + column - kFlowBorder + first_lane_;
    float above[kOwn];
    for (int i = 0; i < kOwn; ++i) above[i] = line[i] + right * (line[i + 1] - line[i]);
    float sums[4][kOwn] = {};
    VERGENCE_UNROLL
    for (int j = 0; j < kSide; ++j) {
      line += target.stride;
      VERGENCE_VECTORISE
      for (int i = 0; i < kOwn; ++i) {
        const float below = line[i] + right * (line[i + 1] - line[i]);
        const float difference = above[i] + down * (below - above[i]) - values_[j][i];
        above[i] = below;
        sums[0][i] += difference;
        sums[1][i] += difference * difference;
        sums[2][i] += difference * slopes_x_[j][i];
        sums[3][i] += difference * slopes_y_[j][i];
      }
    }
    const float offset = mean(sums[0]);
    return {mean(sums[1]) - offset * offset, mean(sums[2]) - offset * mean_x_,
            mean(sums[3]) - offset * mean_y_};
  }

  int first_lane_;
  float values_[kSide][kOwn];
  float slopes_x_[kSide][kOwn];
  float slopes_y_[kSide][kOwn];
  float mean_x_;
  float mean_y_;
  float xx_;
  float xy_;
  float yy_;
  float variance_;
};

struct TrackingJob {
  FrameView now;
  FrameView before;
  GreyLevel now_levels[kMostTrackingLevels];
  GreyLevel before_levels[kMostTrackingLevels];
  int levels;
  bool is_predicted;
  StereoHomography prediction;
  const Corner* corners;
  PointTrack* tracks;
};

template <int kSide>
struct TrackCorners : TrackingJob {
  [[maybe_unused]] static constexpr int kBlockRows = 2;

  VERGENCE_HD static TrackingWindow<kSide> upright_window(int lane, const GreyLevel& level, int x, int y) {
    const float* first = level.row(y - kSide / 2) + x - kSide / 2;
    return {lane, [&](int i, int j) { return first[j * level.stride + i]; }};
  }

  VERGENCE_HD TrackingWindow<kSide> distorted_window(int lane, StereoPoint at) const {
    const WindowDistortion distortion = distortion_at(now, prediction, at);
    const GreyLevel& grey = now.grey;
    return {lane, [&](int i, int j) {
              const float u = static_cast<float>(i) - (kSide - 1) / 2.0F;
              const float v = static_cast<float>(j) - (kSide - 1) / 2.0F;
              return grey.bilinear(std::clamp(at.x + (distortion.xx * u + distortion.xy * v), 0.0F,
                                              static_cast<float>(grey.width)),
                                   std::clamp(at.y + (distortion.yx * u + distortion.yy * v), 0.0F,
                                              static_cast<float>(grey.height)));
            }};
  }

  VERGENCE_HD StereoPoint follow(int lane, Corner corner, StereoPoint from) const {
    StereoPoint at = is_predicted ? prediction(from) : from;
    for (int level = levels - 1; level > 0; --level) {
      const auto scale = static_cast<float>(1 << level);
      const int column = (corner.x + (1 << level) / 2) >> level;
      const int row = (corner.y + (1 << level) / 2) >> level;
      const float centre_x = static_cast<float>(column) - 0.5F;
      const float centre_y = static_cast<float>(row) - 0.5F;
      float x = centre_x + (at.x - from.x) / scale;
      float y = centre_y + (at.y - from.y) / scale;
      const bool fits =
          upright_window(lane, now_levels[level], column, row).descend(before_levels[level], x, y, 0.15F);
      // A coarse window may hold more background than subject, so it overrules a prediction only if it fits.
      if (fits || (!is_predicted && before_levels[level].contains(x, y)))
        at = {from.x + (x - centre_x) * scale, from.y + (y - centre_y) * scale, 0};
    }
    const TrackingWindow<kSide> window =
        is_predicted ? distorted_window(lane, from) : upright_window(lane, now.grey, corner.x, corner.y);
    const bool is_found =
        window.is_corner() && window.descend(before.grey, at.x, at.y, is_predicted ? 0.02F : 0.1F);
    return {at.x, at.y, is_found ? surface_disparity(before, at.x, at.y) : float{kInvalidDisparity}};
  }

  VERGENCE_HD void operator()(int lane, int index) const {
    const Corner corner = corners[index];
    PointTrack track{{static_cast<float>(corner.x) - 0.5F, static_cast<float>(corner.y) - 0.5F, 0},
                     {0, 0, kInvalidDisparity}};
    track.now.disparity = surface_disparity(now, track.now.x, track.now.y);
    if (track.now.disparity != kInvalidDisparity) track.before = follow(lane, corner, track.now);
    if (lane == 0) tracks[index] = track;
  }
};

}  // namespace

std::vector<PointTrack> track_corners(Device& device, const SequenceFrame& now, const SequenceFrame& before,
                                      const Buffer<Corner>& corners, const TrackingSettings& settings) {
  Buffer<PointTrack> tracks(device, corners.size());
  const int levels = std::min({settings.levels, kMostTrackingLevels, static_cast<int>(now.pyramid.size())});
  TrackingJob job{now.view(),
                  before.view(),
                  {},
                  {},
                  0,
                  settings.prediction.has_value(),
                  settings.prediction.value_or(StereoHomography()),
                  corners.data(),
                  tracks.data()};
  for (; job.levels < levels; ++job.levels) {
    job.now_levels[job.levels] = GreyLevel::of(now.pyramid[job.levels]);
    job.before_levels[job.levels] = GreyLevel::of(before.pyramid[job.levels]);
  }
  const auto count = static_cast<int>(corners.size());
  if (settings.is_fine) {
    for_each_lane_group<8>(device, count, TrackCorners<8>{job});
  } else {
    for_each_lane_group<16>(device, count, TrackCorners<16>{job});
  }
  return tracks.download();
}

}  // namespace vergence
