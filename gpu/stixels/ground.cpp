#include "gpu/stixels/ground.h"

#include <numbers>

#include "gpu/runtime/atomics.h"
#include "gpu/runtime/branchless.h"
#include "gpu/runtime/for_each_team.h"
#include "gpu/runtime/mailbox.h"

namespace vergence {
namespace {

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;
constexpr int kTriples = 500;
constexpr int kRefits = 5;
constexpr float kVoteShare = 2.0F / 3;  ///< Of the refits' tolerance.
constexpr int kSampleFraction =
    64;  ///< Sums take disparities in 1/64 px, so that they are exact in any order.

/// A wall has a pitch of 90° more than the ground, so this leaves it out unless the camera looks 25° up.
constexpr float kTanOfSteepestPitch = 2.1445F;

constexpr float kTooSteep = -1;
constexpr float kUnknownRise = 0;

/// Every `step`-th pixel.
struct GroundSamples {
  ImageView<float> values;  ///< Infinite where the pixel is of no use.
  ImageView<float> rises;   ///< How much the disparity grows there from one row of samples to the next.
  int step;

  /// Has the lanes of a warp call `visit(i, value, rise)` for each sample in row j. A GPU loads several at
  /// once, and makes up the number with samples that are of no use.
  template <class Members, class Visit>
  VERGENCE_HD void visit_row(int j, const Visit& visit) const {
    // Seven for each lane cover a row of a wide picture, such as a car's.
    constexpr int kBatch = Members::kLanes > 1 ? 7 : 1;
    for (int first = Members::lane(); first < values.width; first += kBatch * Members::kLanes) {
      float batch_values[kBatch];
      float batch_rises[kBatch];
      for (int k = 0; k < kBatch; ++k) {
        const int i = first + k * Members::kLanes;
        batch_values[k] = k == 0 || i < values.width ? values(i, j) : INFINITY;
        batch_rises[k] = k == 0 || i < values.width ? rises(i, j) : kUnknownRise;
      }
      VERGENCE_UNROLL
      for (int k = 0; k < kBatch; ++k) visit(first + k * Members::kLanes, batch_values[k], batch_rises[k]);
    }
  }
};

struct TakeSamples {
  ImageView<const float> disparity;
  ImageView<const uint8_t> classes;
  StixelCamera camera;
  GroundSamples samples;

  /// The ground comes nearer towards the bottom of the image, and a wall does not. Leaving walls out lets
  /// RANSAC find a floor that is only a strip. Beside a hole there is no telling, so the pixel stays in.
  VERGENCE_HD float rise_at(int x, int y, float value) const {
    const int reach = std::max(2, disparity.height / 24);
    const int top = std::max(0, y - reach);
    const int bottom = std::min(disparity.height - 1, y + reach);
    const float above = disparity(x, top) + camera.doffs;
    const float below = disparity(x, bottom) + camera.doffs;
    if (above == INFINITY || below == INFINITY) return kUnknownRise;
    const float rows_from_horizon = kTanOfSteepestPitch * camera.focal + static_cast<float>(y) - camera.cy;
    const float rise = (below - above) / static_cast<float>(bottom - top);
    const bool could_be_level =
        above <= value && value <= below && rise > 0 && 2 * rise * rows_from_horizon > value;
    return could_be_level ? rise * static_cast<float>(samples.step) : kTooSteep;
  }

  VERGENCE_HD void operator()(int i, int j) const {
    const int x = i * samples.step;
    const int y = j * samples.step;
    const float value = disparity(x, y) + camera.doffs;
    const bool is_usable = classes(x, y) == kConsistent && value > 1 && value < 4096;
    samples.values(i, j) = is_usable ? value : INFINITY;
    samples.rises(i, j) = is_usable ? rise_at(x, y, value) : kTooSteep;
  }
};

/// How far a sample may lie off the plane. It shrinks with the disparity, or else a far wall would fit a
/// plane of any pitch.
VERGENCE_HD float tolerance_at(float expected, float widest) {
  return lesser(widest, std::max(0.3F, 0.15F * expected));
}

/// Nothing can be seen through the ground, so such a sample tells a table's top or a slope from it.
VERGENCE_HD bool lies_beneath(float value, float expected) {
  return value < 0.85F * expected - 0.5F;
}

/// A plane over the samples' own columns and rows.
struct SamplePlane {
  float per_row;
  float per_column;
  float at_origin;

  VERGENCE_HD float at(int i, int j) const {
    return per_row * static_cast<float>(j) + per_column * static_cast<float>(i) + at_origin;
  }

  /// Without this, a plane could cut the corner between a wall and a strip of floor.
  VERGENCE_HD bool rises_like(float rise) const {
    return ((rise == kUnknownRise) | ((2 * rise > per_row) & (rise < 2 * per_row))) != 0;
  }

  VERGENCE_HD GroundPlane in_camera(const GroundSamples& samples, const StixelCamera& camera) const {
    const float a = per_row / static_cast<float>(samples.step);
    const float b = per_column / static_cast<float>(samples.step);
    return {a, b, at_origin + a * camera.cy + b * camera.cx};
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
  constexpr float kTan20 = 0.36397F;
  const float tilt = plane.c / camera.focal;
  return plane.a > 0 && tilt >= -kTan20 * plane.a && tilt <= kTanOfSteepestPitch * plane.a &&
         std::abs(plane.b) <= kTan20 * std::sqrt(plane.a * plane.a + tilt * tilt);
}

struct RefitSums {
  PlaneSums sums;
  int64_t near = 0;
  int64_t beneath = 0;
  int64_t usable = 0;
};

/// It stays on the device, so that the host waits only once.
struct GroundSearch {
  int best = 0;  ///< The best hypothesis's votes times kTriples, plus its number.
  RefitSums refits[kRefits];
};

struct StartSearch {
  TakeSamples take_sample;
  GroundSearch* search;

  VERGENCE_HD void operator()(int i, int j) const {
    if (i == 0 && j == 0) *search = {};
    take_sample(i, j);
  }
};

/// A team draws a plane through three samples and counts its votes: two for each sample on it, less one for
/// each beneath it.
struct TryHypothesis {
  using Members = Team<256>;
  GroundSamples samples;
  StixelCamera camera;
  float tolerance;
  SamplePlane* hypotheses;
  GroundSearch* search;

  VERGENCE_HD SamplePlane draw(int number) const {
    constexpr int kDraws = 128;
    constexpr int kDrawnTogether = 16;  // A GPU then waits for memory once, and not for each draw.
    const auto width = static_cast<uint32_t>(samples.values.width);
    uint64_t state = (number + 1) * 0x9E3779B97F4A7C15U;
    uint32_t triple[3] = {};
    int found = 0;
    for (int first = 0; first < kDraws && found < 3; first += kDrawnTogether) {
      VERGENCE_UNROLL
      for (int i = 0; i < kDrawnTogether; ++i) {
        state = (state ^ state >> 31) * 6364136223846793005U + 1;
        const auto sample = static_cast<uint32_t>((state >> 32) * width * samples.values.height >> 32);
        for (int k = 0; k < 3; ++k) triple[k] = either(k == found, sample, triple[k]);
        found += samples.rises.data[sample] != kTooSteep ? 1 : 0;
      }
    }
    if (found < 3) return {};
    PlaneSums sums;
    for (const uint32_t sample : triple)
      sums.add(1, sample % width, sample / width, samples.values.data[sample]);
    return sums.solve();
  }

  VERGENCE_HD void operator()(int number, int /*y*/) const {
    VERGENCE_TEAM_LOCAL SamplePlane drawn;
    if (Members::rank() == 0) hypotheses[number] = drawn = draw(number);
    Members::meet();
    const SamplePlane plane = drawn;
    if (!could_be_ground(plane.in_camera(samples, camera), camera)) return;
    int votes = 0;
    Members::share_among_warps(samples.values.height, [&](int j) {
      samples.visit_row<Members>(j, [&](int i, float value, float rise) {
        const float expected = plane.at(i, j);
        const bool is_near = std::abs(value - expected) <= kVoteShare * tolerance_at(expected, tolerance);
        const bool is_parallel = plane.rises_like(rise);
        votes += (is_near && is_parallel ? 2 : 0) - (lies_beneath(value, expected) ? 1 : 0);
      });
    });
    votes = Members::reduce(votes);
    if (Members::rank() == 0 && votes > 0) atomic_raise(search->best, votes * kTriples + number);
  }
};

/// A team adds up one row of samples, weighed by their distance from the last fit.
struct Refit {
  using Members = Team<32>;
  GroundSamples samples;
  float tolerance;
  const SamplePlane* hypotheses;
  GroundSearch* search;
  int round;

  VERGENCE_HD void operator()(int j, int /*y*/) const {
    const int best = search->best;
    const SamplePlane plane =
        round == 0 ? hypotheses[best % kTriples] : search->refits[round - 1].sums.solve();
    if (best == 0) return;
    PlaneSums sums;
    int near = 0;
    int beneath = 0;
    int usable = 0;
    samples.visit_row<Members>(j, [&](int i, float value, float rise) {
      const float expected = plane.at(i, j);
      const float allowed = tolerance_at(expected, tolerance);
      const float error =
          either(plane.rises_like(rise), std::min(allowed, std::abs(value - expected)), allowed);
      const bool is_near = error < allowed;
      const float distance = divide_ordinary(error, allowed);
      const float closeness = 1 - distance * distance;
      sums.add(static_cast<int>(256 * closeness * closeness), i, j, is_near ? value : 0.0F);
      usable += value != INFINITY ? 1 : 0;
      near += is_near ? 1 : 0;
      beneath += lies_beneath(value, expected) ? 1 : 0;
    });
    for (int64_t& sum : sums.of) sum = Members::reduce(sum);
    const RefitSums row{sums, Members::reduce(near), Members::reduce(beneath), Members::reduce(usable)};
    if (Members::rank() != 0) return;
    RefitSums& next = search->refits[round];
    for (int k = 0; k < 9; ++k) atomic_add(next.sums.of[k], row.sums.of[k]);
    atomic_add(next.near, row.near);
    atomic_add(next.beneath, row.beneath);
    atomic_add(next.usable, row.usable);
  }
};

struct PostLastRefit {
  const GroundSearch* search;
  RefitSums* last;

  VERGENCE_HD void operator()(int /*x*/, int /*y*/) const { *last = search->refits[kRefits - 1]; }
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

double distance_along(const GroundPlane& plane, const StixelCamera& camera, float column, float row,
                      float disparity) {
  const double across = std::hypot(double{plane.a}, double{plane.b});
  const double cos_pitch = across / std::hypot(across, double{plane.c} / camera.focal);
  return cos_pitch * plane.upright(camera.focal).at(column, row) * camera.focal * camera.baseline / disparity;
}

std::optional<GroundPlane> fit_ground(Device& device, const DisparityMap& disparity,
                                      const OutlierMap& classes, const StixelCamera& camera) {
  constexpr int kMostSamplesAcross = 512;
  constexpr double kMostSamples = 16384;
  constexpr int kLeastShare = 40;  // The ground holds at least one in so many of the usable samples.
  const int step =
      std::max(divide_up(std::max(disparity.width(), disparity.height()), kMostSamplesAcross),
               static_cast<int>(std::ceil(std::sqrt(static_cast<double>(disparity.size()) / kMostSamples))));
  Image<float> values(device, divide_up(disparity.width(), step), divide_up(disparity.height(), step));
  Image<float> rises(device, values.width(), values.height());
  const GroundSamples samples{values.writable(), rises.writable(), step};
  Buffer<GroundSearch> search(device, 1);
  for_each(device, values.width(), values.height(),
           StartSearch{{disparity.view(), classes.view(), camera, samples}, search.data()});

  // A road's camber, in pixels of disparity, grows with the resolution.
  const float tolerance = std::max(1.0F, static_cast<float>(disparity.width()) / 414);
  Buffer<SamplePlane> hypotheses(device, kTriples);
  for_each_team(device, kTriples, 1,
                TryHypothesis{samples, camera, tolerance, hypotheses.data(), search.data()});
  for (int round = 0; round < kRefits; ++round)
    for_each_team(device, values.height(), 1,
                  Refit{samples, tolerance, hypotheses.data(), search.data(), round});
  Mailbox<RefitSums> mailbox(device, 1);
  for_each(device, 1, 1, PostLastRefit{search.data(), mailbox.data()});
  const RefitSums last = mailbox.collect().front();
  const GroundPlane plane = last.sums.solve().in_camera(samples, camera);
  const bool is_supported = kLeastShare * last.near >= last.usable && 2 * last.near > last.beneath;
  return is_supported && could_be_ground(plane, camera) ? std::optional(plane) : std::nullopt;
}

}  // namespace vergence
