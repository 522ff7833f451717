#include "app/rig/hypotheses.h"

#include <opencv2/core.hpp>

#include "app/camera/rectify.h"
#include "app/rig/thresholds.h"

namespace vergence {
namespace {

/// Finds the rectified place whose entry in the table is this raw point. Tables are close to the identity, so
/// a fixed-point iteration gets there.
cv::Point2d through_inverse(const cv::Mat2f& table, cv::Point2d raw) {
  cv::Point2d place = raw;
  for (int step = 0; step < 30; ++step) {
    const cv::Point pixel(std::clamp(cvRound(place.x), 0, table.cols - 1),
                          std::clamp(cvRound(place.y), 0, table.rows - 1));
    place = cv::Point2d(pixel) + raw - cv::Point2d(table(pixel)[0], table(pixel)[1]);
  }
  return place;
}

struct ScoredHypothesis {
  Hypothesis hypothesis;
  Correspondences matches;  ///< They are rectified, with their disparities along the rows.
  double error = 0;         ///< Unlike the median, this mean feels the edges, where lens models differ most.
  bool is_behind = false;   ///< It fails the cheirality test.

  bool is_unlikely() const { return hypothesis.reading.is_unlikely || hypothesis.is_swapped(); }
  auto rank() const { return std::pair(is_behind, error); }
};

using ScoredHypotheses = std::vector<ScoredHypothesis>;

/// Leaves out the mismatches, which would blur the differences, unless hardly anything else is left.
void keep_inliers(ScoredHypotheses& all, const RigThresholds& limits) {
  std::vector<size_t> inliers;
  for (size_t i = 0; i < all.front().matches.size(); ++i) {
    const auto fits = [&](const ScoredHypothesis& each) {
      return each.matches[i].epipolar_error() < limits.max_inlier_error;
    };
    if (std::ranges::any_of(all, fits)) inliers.push_back(i);
  }
  if (2 * inliers.size() < all.front().matches.size()) return;
  for (ScoredHypothesis& each : all) {
    for (size_t i = 0; i < inliers.size(); ++i) each.matches[i] = each.matches[inliers[i]];
    each.matches.resize(inliers.size());
  }
}

ScoredHypotheses score_hypotheses(const std::vector<Hypothesis>& candidates, const Correspondences& matches,
                                  const RigThresholds& limits) {
  ScoredHypotheses all;
  for (const Hypothesis& hypothesis : candidates) {
    Correspondences& moved =
        all.emplace_back(ScoredHypothesis{hypothesis, rectified(matches, hypothesis)}).matches;
    const CalibrationReading& reading = hypothesis.reading;
    if (reading.rig ? reading.rig->is_vertical() : reading.geometry.value_or(Geometry()).is_vertical)
      std::ranges::transform(moved, moved.begin(), &Correspondence::transposed);
  }
  keep_inliers(all, limits);
  for (ScoredHypothesis& each : all) {
    const double doffs = rectified_geometry(each.hypothesis.reading).value_or(Geometry()).doffs;
    for (const Correspondence& match : each.matches)
      each.error += std::fmin(match.epipolar_error(), limits.max_inlier_error) /
                    static_cast<double>(each.matches.size());
    each.is_behind =
        match_quantile(each.matches, limits.max_share_behind, &Correspondence::disparity) + doffs <
        -limits.scale;
    each.hypothesis.epipolar_error = match_quantile(each.matches, 0.5, &Correspondence::epipolar_error);
  }
  std::ranges::stable_sort(all, {}, &ScoredHypothesis::rank);
  return all;
}

/// The median epipolar error that would remain if a small rotation of one camera were undone. That moves a
/// point's row by a sum of 1, x, xy and y², which IRLS fits.
double error_without_drift(const Correspondences& matches, cv::Size size) {
  cv::Mat1d errors;
  cv::Mat1d design;
  for (const Correspondence& match : matches) {
    const cv::Point2d place = match.right / std::max(size.width, size.height);
    errors.push_back(match.row_offset());
    design.push_back(
        cv::Mat1d(cv::Matx<double, 1, 5>(1, place.x, place.y, place.x * place.y, place.y * place.y)));
  }
  cv::Mat1d weights(errors.size(), 1.0);
  cv::Mat1d rest;
  for (int round = 0; round < 8; ++round) {
    cv::Mat1d drift;
    cv::solve(design.mul(cv::repeat(weights, 1, design.cols)), errors.mul(weights), drift, cv::DECOMP_SVD);
    rest = cv::abs(errors - design * drift);
    cv::pow(rest + 0.05, -0.5, weights);
  }
  return quantile<double>(rest, 0.5);
}

bool give_same_metres(const ScoredHypothesis& a, const ScoredHypothesis& b, const RigThresholds& limits) {
  const std::optional<Geometry> first = rectified_geometry(a.hypothesis.reading);
  const std::optional<Geometry> second = rectified_geometry(b.hypothesis.reading);
  if (!first || !second) return !first;
  std::vector<double> inverse_depths;
  std::vector<double> differences;
  for (size_t i = 0; i < a.matches.size(); ++i) {
    inverse_depths.push_back((a.matches[i].disparity() + first->doffs) / first->focal_times_baseline());
    differences.push_back(std::abs(
        (b.matches[i].disparity() + second->doffs) / second->focal_times_baseline() - inverse_depths.back()));
  }
  return quantile(differences, 0.5) <= limits.max_depth_error * std::abs(quantile(inverse_depths, 0.5));
}

std::string doubt_between(const Hypothesis& a, const Hypothesis& b) {
  if (a.reading.doubt != b.reading.doubt) return a.reading.doubt.empty() ? b.reading.doubt : a.reading.doubt;
  return "The calibration's first camera is the right one, and either picture may be its own.";
}

/// Without evidence, only a file that leaves no question gives metres.
Hypothesis choose_unseen(std::vector<Hypothesis> candidates) {
  Hypothesis likeliest = candidates.front();
  std::erase_if(candidates, [](const Hypothesis& each) {
    return each.reading.is_unlikely || each.reading.is_exchanged || each.exchanges_views;
  });
  if (!candidates.empty()) likeliest = candidates.front();
  if (candidates.size() != 1)
    likeliest.doubt = doubt_between(likeliest, candidates.empty() ? likeliest : candidates[1]);
  return likeliest;
}

}  // namespace

Hypothesis choose_hypothesis(const std::vector<Hypothesis>& candidates, const Correspondences& matches,
                             cv::Size size) {
  if (matches.empty()) return choose_unseen(candidates);
  const RigThresholds limits(size);
  const ScoredHypotheses all = score_hypotheses(candidates, matches, limits);
  const auto likely = std::ranges::find(all, false, &ScoredHypothesis::is_unlikely);
  const ScoredHypothesis* winner = &*likely;
  const ScoredHypothesis& best = all.front();
  const ScoredHypothesis* rival = nullptr;

  const double clearly_worse = limits.min_unlikely_ratio * best.hypothesis.epipolar_error.value() + 0.05;
  if (&best != winner && !best.is_behind && best.hypothesis.epipolar_error < limits.max_epipolar_error) {
    // A rig that has drifted can fit an unlikely hypothesis by chance, and nothing would reveal the wrong
    // depth.
    const double error = winner->hypothesis.epipolar_error.value();
    const double focal_px = winner->hypothesis.reading.geometry.value_or(Geometry{1.0 * size.width}).focal_px;
    if (error > clearly_worse) rival = &best;
    if (winner->is_behind ||
        (rival != nullptr &&
         (error > limits.max_drift * focal_px || error_without_drift(winner->matches, size) > clearly_worse)))
      winner = &best;
  }

  Hypothesis chosen = winner->hypothesis;
  if (chosen.epipolar_error > limits.max_epipolar_error && rival == nullptr) return chosen;
  for (const ScoredHypothesis& other : all) {
    const bool fits_too = !other.is_behind && other.is_unlikely() == winner->is_unlikely() &&
                          other.error <= limits.min_error_ratio * winner->error;
    if ((fits_too || &other == rival) && !give_same_metres(*winner, other, limits))
      chosen.doubt = doubt_between(chosen, other.hypothesis);
  }
  return chosen;
}

std::optional<Geometry> rectified_geometry(const CalibrationReading& reading) {
  return reading.geometry && reading.rig ? rectified_geometry(*reading.rig) : reading.geometry;
}

Correspondences rectified(const Correspondences& matches, const Hypothesis& hypothesis) {
  std::array<std::vector<cv::Point2d>, 2> points;
  for (const Correspondence& match : matches) {
    points[0].push_back(hypothesis.exchanges_views ? match.right : match.left);
    points[1].push_back(hypothesis.exchanges_views ? match.left : match.right);
  }
  if (hypothesis.reading.rig) points = rectified_points(*hypothesis.reading.rig, points);
  const std::optional<RemapTables>& tables = hypothesis.reading.tables;
  Correspondences moved;
  for (size_t i = 0; i < matches.size(); ++i) {
    moved.push_back(tables ? Correspondence{through_inverse(tables->left, points[0][i]),
                                            through_inverse(tables->right, points[1][i])}
                           : Correspondence{points[0][i], points[1][i]});
  }
  return moved;
}

}  // namespace vergence
