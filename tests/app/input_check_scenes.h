#pragma once

#include <QStringList>
#include <opencv2/imgproc.hpp>

#include "app/check/input_check.h"

namespace vergence::test {

inline QString finding_ids(const InputReport& report) {
  QStringList ids;
  for (const PairFault& finding : report.findings) ids << finding.id.c_str();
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
  const auto homographies = rectify_from_features(pair);
  cv::Mat left;
  cv::Mat right;
  cv::warpPerspective(pair.left.to_bgr(), left, homographies[0], pair.size());
  cv::warpPerspective(pair.right.to_bgr(), right, homographies[1], pair.size());
  return make_stereo_pair(left, right);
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
