#include "app/calibrate/poses.h"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace vergence {
namespace {

/// The board in the left view, as a normal lens would have it.
struct RoughPose {
  cv::Point2d centre;  ///< In shares of the image's sides.
  double distance;     ///< In metres.
  cv::Vec3d normal;    ///< It points away from the camera.
};

RoughPose rough_pose_of(const BoardObservation& observation, cv::Size image) {
  const double focal = 0.8 * std::max(image.width, image.height);
  const cv::Matx33d camera(focal, 0, image.width / 2.0, 0, focal, image.height / 2.0, 0, 0, 1);
  cv::Vec3d rotation_vector;
  cv::Vec3d translation;
  cv::solvePnP(observation.on_board, observation.corners[0], camera, cv::noArray(), rotation_vector,
               translation);
  cv::Matx33d rotation;
  cv::Rodrigues(rotation_vector, rotation);
  const cv::Scalar pixel = cv::mean(observation.corners[0]);
  const cv::Scalar middle = cv::mean(observation.on_board);
  const cv::Vec3d normal = rotation * cv::Vec3d(0, 0, 1);
  return {{pixel[0] / image.width, pixel[1] / image.height},
          cv::norm(rotation * cv::Vec3d(middle[0], middle[1], 0) + translation),
          normal[2] < 0 ? -normal : normal};
}

std::vector<RoughPose> rough_poses_of(const std::vector<BoardObservation>& observations, cv::Size image) {
  std::vector<RoughPose> poses(observations.size());
  std::ranges::transform(observations, poses.begin(),
                         [&](const BoardObservation& one) { return rough_pose_of(one, image); });
  return poses;
}

double difference_of(const RoughPose& a, const RoughPose& b) {
  constexpr double kTranslation = 0.08;
  constexpr double kGrowth = 0.15;
  constexpr double kRotation = 10 * CV_PI / 180;
  return std::max({cv::norm(a.centre - b.centre) / kTranslation,
                   std::abs(std::log(a.distance / b.distance)) / kGrowth,
                   cv::norm(a.normal - b.normal) / kRotation});
}

/// A small map of the view, which is not 0 where a board has been.
cv::Mat1b coverage_of(const std::vector<BoardObservation>& observations, cv::Size image, size_t view) {
  constexpr int kSide = 90;
  cv::Mat1b covered = cv::Mat1b::zeros(kSide, kSide);
  for (const BoardObservation& observation : observations) {
    std::vector<cv::Point> outline;
    for (const cv::Point2f corner : outline_of(observation, view))
      outline.emplace_back(corner.x * kSide / image.width, corner.y * kSide / image.height);
    cv::fillConvexPoly(covered, outline, 1);
  }
  return covered;
}

/// Names the ninth of the picture that boards have covered least, unless they have reached into all.
std::string least_covered_part(const std::vector<BoardObservation>& observations, cv::Size image) {
  static constexpr std::array kParts = {"top left", "top",         "top right", "left",        "middle",
                                        "right",    "bottom left", "bottom",    "bottom right"};
  cv::Mat1f shares;
  cv::resize(cv::Mat1f(coverage_of(observations, image, 0) | coverage_of(observations, image, 1)), shares,
             {3, 3}, 0, 0, cv::INTER_AREA);
  const auto least = std::min_element(shares.begin(), shares.end());
  return *least < 0.25F ? kParts.at(least - shares.begin()) : "";
}

}  // namespace

double pose_difference(const BoardObservation& a, const BoardObservation& b, cv::Size image) {
  return difference_of(rough_pose_of(a, image), rough_pose_of(b, image));
}

std::vector<size_t> pick_distinct(const std::vector<BoardObservation>& observations, cv::Size image,
                                  double least_difference, size_t most) {
  const std::vector<RoughPose> poses = rough_poses_of(observations, image);
  std::vector<double> to_nearest_picked(poses.size(), INFINITY);
  std::vector<size_t> picked;
  while (picked.size() < std::min(most, poses.size())) {
    const auto farthest = std::ranges::max_element(to_nearest_picked);
    if (*farthest < least_difference) break;
    const RoughPose& pose = poses[picked.emplace_back(farthest - to_nearest_picked.begin())];
    *farthest = 0;
    for (size_t i = 0; i < poses.size(); ++i)
      to_nearest_picked[i] = std::min(to_nearest_picked[i], difference_of(pose, poses[i]));
  }
  std::ranges::sort(picked);
  return picked;
}

std::vector<cv::Point2f> outline_of(const BoardObservation& observation, size_t view) {
  std::vector<cv::Point2f> outline;
  cv::convexHull(observation.corners.at(view), outline);
  return outline;
}

double covered_share(const std::vector<BoardObservation>& observations, cv::Size image) {
  return std::min(cv::mean(coverage_of(observations, image, 0))[0],
                  cv::mean(coverage_of(observations, image, 1))[0]);
}

std::string next_pose_advice(const std::vector<BoardObservation>& observations, cv::Size image) {
  if (observations.empty()) return "Hold the board still where both cameras see it.";
  if (const std::string part = least_covered_part(observations, image); !part.empty())
    return fmt::format("Hold the board at the {} of the picture.", part);

  constexpr double kClearTilt = 0.25;
  const std::vector<RoughPose> poses = rough_poses_of(observations, image);
  using Edge = std::pair<const char*, cv::Vec3d>;
  for (const Edge& edge : {Edge{"left", {1, 0, 0}}, Edge{"right", {-1, 0, 0}}, Edge{"top", {0, 1, 0}},
                           Edge{"bottom", {0, -1, 0}}}) {
    if (std::ranges::none_of(
            poses, [&](const RoughPose& pose) { return pose.normal.dot(edge.second) > kClearTilt; }))
      return fmt::format("Turn the board's {} edge away from the cameras, by about 30°.", edge.first);
  }
  constexpr size_t kAmplePoses = 12;
  return poses.size() < kAmplePoses ? "Add a few more poses, some nearer and some farther." : "";
}

}  // namespace vergence
