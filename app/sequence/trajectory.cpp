#include "app/sequence/trajectory.h"

#include <fmt/ranges.h>

#include <opencv2/core/quaternion.hpp>
#include <span>

namespace vergence {

const Trajectory::Pose& Trajectory::add(const std::optional<cv::Affine3d>& motion,
                                        std::optional<double> time_s) {
  if (poses_.empty()) return poses_.emplace_back(Pose{{}, time_s, false});
  const cv::Affine3d step = motion.value_or(cv::Affine3d());
  length_m_ += cv::norm(step.translation());
  return poses_.emplace_back(Pose{poses_.back().to_world * step, time_s, !motion});
}

std::vector<size_t> Trajectory::lost_frames() const {
  std::vector<size_t> lost;
  for (size_t i = 0; i < poses_.size(); ++i) {
    if (poses_[i].is_lost) lost.push_back(i);
  }
  return lost;
}

Findings Trajectory::notices() const {
  constexpr size_t kMostNamed = 8;
  const std::vector<size_t> lost = lost_frames();
  if (lost.empty()) return {};
  return {{"motion_lost",
           fmt::format("The camera's motion was lost before {} of {} frames: {}{} Each of them repeats the "
                       "pose before it, so poses "
                       "can be compared only between two such frames.",
                       lost.size(), poses_.size(),
                       fmt::join(std::span(lost).first(std::min(lost.size(), kMostNamed)), ", "),
                       lost.size() > kMostNamed ? " and more." : "."),
           Severity::Warning}};
}

std::string Trajectory::encode(PoseFormat format, double rate_hz) const {
  const bool is_stamped =
      std::ranges::any_of(poses_, [](const Pose& pose) { return pose.time_s.has_value(); });
  std::string text;
  for (size_t i = 0; i < poses_.size(); ++i) {
    const auto& [pose, time_s, is_lost] = poses_[i];
    if (format == PoseFormat::Kitti) {
      text += fmt::format("{:.9e}\n", fmt::join(std::span(pose.matrix.val).first(12), " "));
      continue;
    }
    if (is_lost) text += "# lost\n";
    if (is_stamped && !time_s) continue;
    const cv::Vec3d t = pose.translation();
    const cv::Quatd q = cv::Quatd::createFromRotMat(pose.rotation());
    text += fmt::format("{:.6f} {:.9f} {:.9f} {:.9f} {:.9f} {:.9f} {:.9f} {:.9f}\n",
                        time_s.value_or(static_cast<double>(i) / (rate_hz > 0 ? rate_hz : 1)), t[0], t[1],
                        t[2], q.x, q.y, q.z, q.w);
  }
  return text;
}

}  // namespace vergence
