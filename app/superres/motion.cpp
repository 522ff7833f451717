#include "app/superres/motion.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

namespace vergence {
namespace {

/// OpenCV's estimators fail on smaller frames.
constexpr int kLeastMotionSide = 32;
/// Flow can bend one scene into a rough likeness of another, but not into its fine detail.
constexpr double kLeastDetailLikeness = 0.42;

cv::Mat1b padded_for_motion(const cv::Mat1b& image) {
  cv::Mat1b padded;
  cv::copyMakeBorder(image, padded, 0, std::max(0, kLeastMotionSide - image.rows), 0,
                     std::max(0, kLeastMotionSide - image.cols), cv::BORDER_REPLICATE);
  return padded;
}

cv::Mat2f follow_flow(const cv::Mat1b& frame, const cv::Mat1b& reference) {
  const auto estimator = cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_MEDIUM);
  estimator->setFinestScale(0);
  cv::Mat flow;
  estimator->calc(padded_for_motion(frame), padded_for_motion(reference), flow);
  return cv::Mat(flow(cv::Rect({}, frame.size())) + positions_under(cv::Matx33d::eye(), frame.size()));
}

/// ECC sees only a few pixels far, so it starts from the shift that phase correlation finds.
cv::Mat2f align_whole(const cv::Mat1b& frame, const cv::Mat1b& reference, MotionModel model) {
  const cv::Mat1f moving = padded_for_motion(frame);
  const cv::Mat1f fixed = padded_for_motion(reference);
  cv::Mat window;
  cv::createHanningWindow(window, moving.size(), CV_32F);
  const cv::Point2f shift = cv::phaseCorrelate(moving.clone(), fixed.clone(), window);
  cv::Mat1f warp({3, 3}, {1, 0, shift.x, 0, 1, shift.y, 0, 0, 1});
  const int kind = model == MotionModel::Translation ? cv::MOTION_TRANSLATION
                   : model == MotionModel::Affine    ? cv::MOTION_AFFINE
                                                     : cv::MOTION_HOMOGRAPHY;
  try {
    cv::findTransformECC(moving, fixed, warp.rowRange(0, model == MotionModel::Homography ? 3 : 2), kind,
                         {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 60, 1e-6}, cv::noArray(), 3);
  } catch (const cv::Exception&) {
    return {};  // This is how ECC says that it did not converge.
  }
  return positions_under(cv::Matx33d(cv::Mat1d(warp)), frame.size());
}

cv::Mat1f middle_detail(const cv::Mat1f& image) {
  cv::Mat1f fine;
  cv::Mat1f coarse;
  cv::GaussianBlur(image, fine, {}, 0.7);
  cv::GaussianBlur(image, coarse, {}, 1.5);
  return fine - coarse;
}

/// The correlation of the two frames' detail once they are aligned; 1 where there is nothing to compare.
double detail_likeness(const cv::Mat1b& frame, const cv::Mat1b& reference, const cv::Mat2f& positions) {
  const cv::Mat1f own = middle_detail(frame);
  cv::Mat1f other = own.clone();
  cv::remap(middle_detail(reference), other, positions, cv::noArray(), cv::INTER_LINEAR,
            cv::BORDER_TRANSPARENT);
  const double noise = 0.1 * static_cast<double>(own.total());
  return (own.dot(other) + noise) / (std::sqrt(own.dot(own) * other.dot(other)) + noise);
}

}  // namespace

Motion measure_motion(const cv::Mat1b& frame, const cv::Mat1b& reference, MotionModel model) {
  const cv::Mat2f positions =
      model == MotionModel::Flow ? follow_flow(frame, reference) : align_whole(frame, reference, model);
  if (positions.empty()) return {.problem = "The alignment with the reference did not converge."};
  if (detail_likeness(frame, reference, positions) < kLeastDetailLikeness)
    return {.problem = "The picture is too unlike the reference, as after a cut."};
  return {positions};
}

cv::Mat2f positions_under(const cv::Matx33d& homography, cv::Size size) {
  cv::Mat2f positions(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) positions(y, x) = {static_cast<float>(x), static_cast<float>(y)};
  }
  cv::perspectiveTransform(positions, positions, homography);
  return positions;
}

}  // namespace vergence
