#pragma once

#include <QStringList>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "app/jobs/open.h"

namespace vergence::test {

struct CheckedPair : InputReport {
  std::optional<double> vertical_offset_px;
};

/// What the window reports of a pair whose rows are to stay as they are.
inline CheckedPair check_pair(const StereoPair& pair, std::optional<DisparityRange> range = {},
                              bool trust_order = false) {
  const InputOptions options{.corrections = {.order_is_given = trust_order, .shift_is_given = true}};
  const Frame frame = open_input(std::make_shared<const StereoPair>(pair), options)->frame(0);
  return {check_frame(frame, range), frame.rig->row_offset};
}

/// The median of |y_left − y_right| over feature matches; empty if there are too few.
inline std::optional<double> row_misalignment(const StereoPair& pair) {
  const Correspondences features = match_features(pair);
  return features.empty() ? std::nullopt
                          : std::optional(match_quantile(features, 0.5, &Correspondence::epipolar_error));
}

inline QString finding_ids(const InputReport& report) {
  QStringList ids;
  for (const Finding& finding : report.findings) ids << finding.id.c_str();
  return ids.join(' ');
}

/// Turned about its centre, then moved to the right and down.
inline cv::Mat moved_view(const cv::Mat& image, cv::Point2d shift, double degrees = 0) {
  cv::Mat1d motion = cv::getRotationMatrix2D(cv::Point2f(image.size()) / 2, degrees, 1);
  motion(0, 2) += shift.x;
  motion(1, 2) += shift.y;
  cv::Mat moved;
  cv::warpAffine(image, moved, motion, image.size());
  return moved;
}

inline SharedPair rectified_by_features(const StereoPair& pair) {
  return open_input(std::make_shared<const StereoPair>(pair), {.corrections = {.rectify = Rectify::Features}})
      ->frame(0)
      .pair;
}

/// Empty if the range covers 99 % of the truth, and is at most 1.5 times its span plus 16.
inline QString range_fault(DisparityRange range, const cv::Mat1f& truth) {
  const cv::Mat known = truth < 1e9;
  double low = 0;
  double high = 0;
  cv::minMaxLoc(truth, &low, &high, nullptr, nullptr, known);
  const double covered =
      1.0 * cv::countNonZero((truth >= range.min) & (truth <= range.max())) / cv::countNonZero(known);
  if (covered >= 0.99 && range.count <= 1.5 * (high - low) + 16) return {};
  return QString("%1:%2 covers %3 of %4 to %5")
      .arg(range.min)
      .arg(range.max())
      .arg(covered)
      .arg(low)
      .arg(high);
}

}  // namespace vergence::test
