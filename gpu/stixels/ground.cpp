#include "gpu/stixels/ground.h"

#include <numbers>

#include "gpu/runtime/atomics.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;
constexpr int kTriples = 500;
constexpr int kRefits = 5;
constexpr float kVoteShare = 2.0F / 3;  ///< Of the refits' tolerance.
constexpr int kSampleFraction =
    64;  ///< Sums take disparities in 1/64 px, so that they are exact in any order.

/// Every `step`-th pixel from `first_row` down; a value is infinite where the pixel is of no use.
struct GroundSamples {
  ImageView<float> values;
  int step;
  int first_row;
};

struct TakeSamples {
  ImageView<const float> disparity;
  ImageView<const uint8_t> classes;
  float doffs;
  GroundSamples samples;

  VERGENCE_HD void operator()(int i, int j) const {
    const int x = i * samples.step;
    const int y = samples.first_row + j * samples.step;
    const float value = disparity(x, y) + doffs;
    samples.values(i, j) = classes(x, y) == kConsistent && value > 2 && value < 4096 ? value : INFINITY;
  }
};

/// A plane over the samples' own columns and rows.
struct SamplePlane {
  float per_row = 0;
  float per_column = 0;
  float at_origin = 0;

  VERGENCE_HD float at(int i, int j) const {
    return per_row * static_cast<float>(j) + per_column * static_cast<float>(i) + at_origin;
  }

  VERGENCE_HD GroundPlane in_camera(const GroundSamples& samples, const StixelCamera& camera) const {
    const float a = per_row / static_cast<float>(samples.step);
    const float b = per_column / static_cast<float>(samples.step);
    return {a, b, at_origin + a * (camera.cy - static_cast<float>(samples.first_row)) + b * camera.cx};
  }
};

/// The weighted sums of a least-squares plane: 1, i, j, ii, ij, jj, d, id, jd.
struct PlaneSums {
  int64_t of[9] = {};

  VERGENCE_HD void add(int weight, int i, int j, float value) {
    const auto d = static_cast<int>(value * kSampleFraction);
    const int terms[9] = {1, i, j, i * i, i * j, j * j, d, i * d, j * d};
    for (int k = 0; k < 9; ++k) of[k] += int64_t{weight} * terms[k];
  }

  /// A flat 0, which no check passes, if the points lie on a line.
  VERGENCE_HD SamplePlane solve() const {
    const double share = 1 / std::max(1.0, static_cast<double>(of[0]));
    double mean[9];
    for (int k = 0; k < 9; ++k)
      mean[k] = static_cast<double>(of[k]) * (k < 6 ? share : share / kSampleFraction);
    const double ii = mean[3] - mean[1] * mean[1];
    const double ij = mean[4] - mean[1] * mean[2];
    const double jj = mean[5] - mean[2] * mean[2];
    const double id = mean[7] - mean[1] * mean[6];
    const double jd = mean[8] - mean[2] * mean[6];
    const double determinant = ii * jj - ij * ij;
    if (determinant < 1e-3) return {};
    const double per_column = (id * jj - jd * ij) / determinant;
    const double per_row = (jd * ii - id * ij) / determinant;
    return {static_cast<float>(per_row), static_cast<float>(per_column),
            static_cast<float>(mean[6] - per_column * mean[1] - per_row * mean[2])};
  }
};

VERGENCE_HD bool could_be_ground(const GroundPlane& plane, const StixelCamera& camera) {
  constexpr float kTan10 = 0.17633F;
  constexpr float kTan15 = 0.26795F;
  const float tilt = plane.c / camera.focal;
  const float slope = std::sqrt(plane.a * plane.a + plane.b * plane.b + tilt * tilt);
  return plane.a > 0 && std::abs(plane.b) <= kTan10 * plane.a && std::abs(tilt) <= kTan15 * plane.a &&
         camera.baseline >= 0.2F * slope && camera.baseline <= 5 * slope;
}

struct Hypothesis {
  SamplePlane plane;
  int votes;  ///< −1 if it could not be the ground.
};

struct DrawTriples {
  GroundSamples samples;
  StixelCamera camera;
  Hypothesis* hypotheses;

  VERGENCE_HD void operator()(int number, int /*y*/) const {
    constexpr int kDraws = 24;
    const auto width = static_cast<uint32_t>(samples.values.width);
    uint64_t state = (number + 1) * 0x9E3779B97F4A7C15U;
    PlaneSums sums;
    for (int draw = 0; draw < kDraws && sums.of[0] < 3; ++draw) {
      state = (state ^ state >> 31) * 6364136223846793005U + 1;
      const auto sample = static_cast<uint32_t>((state >> 32) * width * samples.values.height >> 32);
      if (samples.values.data[sample] != INFINITY)
        sums.add(1, sample % width, sample / width, samples.values.data[sample]);
    }
    const SamplePlane plane = sums.solve();
    hypotheses[number] = {plane, could_be_ground(plane.in_camera(samples, camera), camera) ? 0 : -1};
  }
};

struct CountVotes {
  ImageView<const float> values;
  float tolerance;
  Hypothesis* hypotheses;

  VERGENCE_HD void operator()(int number, int j) const {
    if (atomic_load(hypotheses[number].votes) < 0) return;
    const SamplePlane plane = hypotheses[number].plane;
    const float* row = values.row(j);
    int votes = 0;
    for (int i = 0; i < values.width; ++i) votes += std::abs(row[i] - plane.at(i, j)) <= tolerance ? 1 : 0;
    atomic_add(hypotheses[number].votes, votes);
  }
};

struct RefitSums {
  PlaneSums sums;
  int64_t near = 0;
  int64_t usable = 0;
};

/// A thread adds up one column of samples, weighed by their distance from the last fit.
struct Refit {
  ImageView<const float> values;
  float tolerance;
  SamplePlane first_plane;
  const RefitSums* last;  ///< Null in the first refit.
  RefitSums* next;

  VERGENCE_HD void operator()(int i, int /*y*/) const {
    const SamplePlane plane = last == nullptr ? first_plane : last->sums.solve();
    const float per_tolerance = 1 / tolerance;
    RefitSums column;
    VERGENCE_UNROLL_BY_8
    for (int j = 0; j < values.height; ++j) {
      const float value = values(i, j);
      const float distance = std::min(1.0F, std::abs(value - plane.at(i, j)) * per_tolerance);
      const float closeness = 1 - distance * distance;
      column.sums.add(static_cast<int>(256 * closeness * closeness), i, j, distance < 1 ? value : 0.0F);
      column.usable += value != INFINITY ? 1 : 0;
      column.near += distance < 1 ? 1 : 0;
    }
    for (int k = 0; k < 9; ++k) atomic_add(next->sums.of[k], column.sums.of[k]);
    atomic_add(next->near, column.near);
    atomic_add(next->usable, column.usable);
  }
};

}  // namespace

GroundPose pose_of(const GroundPlane& plane, const StixelCamera& camera) {
  const double tilt = plane.c / camera.focal;
  return {camera.baseline / std::hypot(double{plane.a}, double{plane.b}, tilt),
          std::atan(tilt / plane.a) * kDegreesPerRadian,
          std::atan(double{plane.b} / plane.a) * kDegreesPerRadian};
}

GroundPlane plane_of(const GroundPose& pose, const StixelCamera& camera) {
  const double roll = std::tan(pose.roll / kDegreesPerRadian);
  const double pitch = std::tan(pose.pitch / kDegreesPerRadian);
  const double a = camera.baseline / (pose.height * std::hypot(1.0, roll, pitch));
  return {static_cast<float>(a), static_cast<float>(a * roll), static_cast<float>(a * pitch * camera.focal)};
}

std::optional<GroundPlane> fit_ground(Device& device, const DisparityMap& disparity,
                                      const OutlierMap& classes, const StixelCamera& camera) {
  constexpr int kMostSamplesAcross = 512;
  const int step =
      std::max(4, divide_up(std::max(disparity.width(), disparity.height()), kMostSamplesAcross));
  const int first_row = clamp_index(static_cast<int>(camera.cy), disparity.height());
  Image<float> values(device, divide_up(disparity.width(), step),
                      divide_up(disparity.height() - first_row, step));
  const GroundSamples samples{values.writable(), step, first_row};
  for_each(device, values.width(), values.height(),
           TakeSamples{disparity.view(), classes.view(), camera.doffs, samples});

  // A road's camber, in pixels of disparity, grows with the resolution.
  const float tolerance = std::max(1.0F, static_cast<float>(disparity.width()) / 414);
  Buffer<Hypothesis> hypotheses(device, kTriples);
  for_each(device, kTriples, 1, DrawTriples{samples, camera, hypotheses.data()});
  for_each(device, kTriples, values.height(),
           CountVotes{values.view(), kVoteShare * tolerance, hypotheses.data()});
  const Hypothesis best = std::ranges::max(hypotheses.download(), {}, &Hypothesis::votes);
  if (best.votes < 0) return std::nullopt;

  Buffer<RefitSums> refits(device, kRefits);
  refits.clear();
  for (int i = 0; i < kRefits; ++i) {
    for_each(device, values.width(), 1,
             Refit{values.view(), tolerance, best.plane, i == 0 ? nullptr : refits.data() + i - 1,
                   refits.data() + i});
  }
  const RefitSums last = refits.download().back();
  const GroundPlane plane = last.sums.solve().in_camera(samples, camera);
  return could_be_ground(plane, camera) && 10 * last.near >= last.usable ? std::optional(plane)
                                                                         : std::nullopt;
}

}  // namespace vergence
