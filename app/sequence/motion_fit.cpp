#include "app/sequence/motion_fit.h"

#include <array>
#include <vector>

namespace vergence {
namespace {

/// A disparity's error is so many times that of a tracked position.
constexpr double kDisparityNoise = 1.5;
/// In pixels, for a track that has been followed without a prediction.
constexpr float kRoughAgreement = 1.5F;

/// From (column, row, disparity, 1) to homogeneous metres.
cv::Matx44d reprojection_of(const Geometry& camera) {
  const double fx = camera.focal_px;
  const double fy = camera.focal_y_px();
  const double fb = camera.focal_times_baseline();
  return {1 / fx, 0, 0,      -camera.cx / fx,  0, 1 / fy, 0, -camera.cy / fy, 0, 0, 0, 1,
          0,      0, 1 / fb, camera.doffs / fb};
}

/// The normal equations for a small motion, as a rotation vector and a translation, that follows `motion`.
struct MotionEquations {
  cv::Matx66d information;
  cv::Vec6d gradient;

  MotionEquations(std::span<const PointTrack> tracks, const Geometry& camera, const cv::Affine3d& motion,
                  double scale) {
    const double fx = camera.focal_px;
    const double fy = camera.focal_y_px();
    const double fb = camera.focal_times_baseline();
    const cv::Matx44d to_earlier = motion.matrix * reprojection_of(camera);
    const cv::Vec3d t = motion.translation();
    for (const auto& [now, before] : tracks) {
      const cv::Vec4d p = to_earlier * cv::Vec4d(now.x, now.y, now.disparity, 1);
      if (p[2] < 0.05) continue;
      const double inverse = 1 / p[2];
      const double x = p[0] * inverse;
      const double y = p[1] * inverse;
      const double w = p[3] * inverse;
      const double s = fb * w / kDisparityNoise;
      // Each row has the derivatives of one error, and then that error.
      double rows[3][7] = {
          {-fx * x * y, fx * (1 + x * x), -fx * y, fx * w, 0, -fx * x * w, fx * x + camera.cx - before.x},
          {-fy * (1 + y * y), fy * x * y, fy * x, 0, fy * w, -fy * y * w, fy * y + camera.cy - before.y},
          {-s * y, s * x, 0, 0, 0, -s * w, s - (before.disparity + camera.doffs) / kDisparityNoise}};
      // An error of the present disparity moves the prediction along this line, so less is trusted there.
      const double spread = kDisparityNoise * inverse / fb;
      const cv::Vec3d line(spread * fx * (t[0] - x * t[2]), spread * fy * (t[1] - y * t[2]),
                           inverse * (1 - w * t[2]));
      const double shrink = (1 - 1 / std::sqrt(1 + line.dot(line))) / line.dot(line);
      for (int i = 0; i < 7; ++i) {
        const double along = shrink * (line[0] * rows[0][i] + line[1] * rows[1][i] + line[2] * rows[2][i]);
        for (int k = 0; k < 3; ++k) rows[k][i] -= along * line[k];
      }
      const double squared = rows[0][6] * rows[0][6] + rows[1][6] * rows[1][6] + rows[2][6] * rows[2][6];
      add(rows, 1 / (1 + squared / (scale * scale)));
    }
  }

  void add(const double (&rows)[3][7], double weight) {
    for (int i = 0; i < 6; ++i) {
      const cv::Vec3d weighted(weight * rows[0][i], weight * rows[1][i], weight * rows[2][i]);
      const auto product = [&](int j) {
        return weighted[0] * rows[0][j] + weighted[1] * rows[1][j] + weighted[2] * rows[2][j];
      };
      for (int j = 0; j < 6; ++j) information(i, j) += product(j);
      gradient[i] += product(6);
    }
  }

  cv::Affine3d step() const {
    const cv::Vec6d change = information.solve(-gradient, cv::DECOMP_CHOLESKY);
    return {cv::Vec3d(change[0], change[1], change[2]), cv::Vec3d(change[3], change[4], change[5])};
  }
};

size_t count_agreeing(std::span<const PointTrack> tracks, const StereoHomography& motion, float reach) {
  return std::ranges::count_if(tracks, [&](const PointTrack& track) {
    const StereoPoint p = motion(track.now);
    const cv::Vec3f error(p.x - track.before.x, p.y - track.before.y,
                          (p.disparity - track.before.disparity) / 2);
    return error.dot(error) < reach * reach;
  });
}

}  // namespace

StereoHomography homography_of(const cv::Affine3d& motion, const Geometry& camera) {
  const double fb = camera.focal_times_baseline();
  const cv::Matx44d projection(camera.focal_px, 0, camera.cx, 0, 0, camera.focal_y_px(), camera.cy, 0, 0, 0,
                               -camera.doffs, fb, 0, 0, 1, 0);
  const cv::Matx44f matrix = projection * motion.matrix * reprojection_of(camera);
  StereoHomography homography;
  for (int i = 0; i < 16; ++i) homography.m[i / 4][i % 4] = matrix.val[i];
  return homography;
}

std::optional<cv::Affine3d> guess_motion(std::span<const PointTrack> tracks, const Geometry& camera) {
  if (tracks.size() < kLeastAgreeingTracks) return std::nullopt;
  constexpr int kLeastTrials = 12;
  constexpr int kMostTrials = 300;
  cv::RNG random(1);
  cv::Affine3d best;
  size_t most = 0;
  for (int trial = 0; trial < kMostTrials; ++trial) {
    const double share = static_cast<double>(most) / static_cast<double>(tracks.size());
    if (trial >= kLeastTrials && std::pow(1 - share * share * share, trial) < 1e-4) break;
    std::array<PointTrack, 3> sample{};
    for (PointTrack& track : sample) track = tracks[random(tracks.size())];
    cv::Affine3d motion;
    for (int step = 0; step < 3; ++step)
      motion = MotionEquations(sample, camera, motion, INFINITY).step() * motion;
    const size_t agreeing = count_agreeing(tracks, homography_of(motion, camera), kRoughAgreement);
    if (agreeing <= most) continue;
    most = agreeing;
    best = motion;
  }
  if (most < kLeastAgreeingTracks) return std::nullopt;
  for (const double scale : {1.0, 0.5}) best = MotionEquations(tracks, camera, best, scale).step() * best;
  return best;
}

std::optional<cv::Affine3d> refine_motion(std::span<const PointTrack> tracks, const Geometry& camera,
                                          const cv::Affine3d& start) {
  constexpr double kTrackingNoise = 0.2;
  cv::Affine3d motion = start;
  cv::Matx66d information;
  // The falling scale lets go of things that move only slowly.
  for (const double scale : {0.5, 0.3, 0.2, 0.15, 0.15}) {
    const MotionEquations equations(tracks, camera, motion, scale);
    motion = equations.step() * motion;
    information = equations.information;
  }
  const size_t agreeing = count_agreeing(tracks, homography_of(motion, camera), 1);
  bool is_regular = false;
  const cv::Matx66d covariance = information.inv(cv::DECOMP_CHOLESKY, &is_regular);
  const double deviation = kTrackingNoise * std::sqrt(covariance(3, 3) + covariance(4, 4) + covariance(5, 5));
  const bool is_fixed =
      is_regular && deviation < 0.1 * std::max(camera.baseline_m, cv::norm(motion.translation()));
  return is_fixed && agreeing >= std::max(kLeastAgreeingTracks, tracks.size() / 4) ? std::optional(motion)
                                                                                   : std::nullopt;
}

}  // namespace vergence
