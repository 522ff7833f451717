// Flat things, as a rig with known lenses photographs them.
#pragma once

#include <opencv2/core/affine.hpp>

#include "app/calibrate/board.h"
#include "app/camera/calibration.h"
#include "tests/support/scenes.h"

namespace vergence::test {

inline const cv::Size kRigImage(480, 360);
inline constexpr double kRigBaseline = 0.08;

/// A picture whose middle is the origin of its plane.
struct Poster {
  cv::Mat1b picture;
  double pixels_per_metre;
};

Poster poster_of(const Board& board);
/// Seeded blotches, 6 m wide.
Poster blotchy_wall();

/// Two lenses with barrel distortion, which are turned a little against each other. The left has f = 400 px.
RawRig pinhole_rig();
/// The same with fisheyes, of which the left has f = 210 px.
RawRig fisheye_rig();

/// Poses that reach all over the picture at about this distance, each with another tilt.
std::vector<cv::Affine3d> varied_poses(int count, double distance, double spread = 0.27);

class PosterCamera {
 public:
  explicit PosterCamera(const RawRig& rig);

  /// `pose` takes the poster's plane to the left camera's frame. The views have a sensor's noise.
  ImagePair photograph(const Poster& poster, const cv::Affine3d& pose);

 private:
  cv::Affine3d to_right_;
  std::array<cv::Mat2f, 2> rays_;
  cv::RNG noise_{1};
};

}  // namespace vergence::test
