#include "tests/support/posters.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace vergence::test {
namespace {

constexpr int kSamplesPerSide = 2;

/// Where each sample's ray meets the plane z = 1. The lens is undone at a coarse grid, since it is smooth.
cv::Mat2f rays_of(const Lens& lens) {
  constexpr int kStep = 2;
  cv::Mat2f pixels(kRigImage / kStep);
  for (int y = 0; y < pixels.rows; ++y) {
    for (int x = 0; x < pixels.cols; ++x)
      pixels(y, x) = cv::Vec2f(kStep * (x + 0.5F) - 0.5F, kStep * (y + 0.5F) - 0.5F);
  }
  cv::Mat rays;
  if (lens.is_fisheye) {
    cv::fisheye::undistortPoints(pixels.reshape(2, 1), rays, lens.matrix, lens.distortion);
  } else {
    cv::undistortPoints(pixels.reshape(2, 1), rays, lens.matrix, lens.distortion, cv::noArray(),
                        cv::noArray(), {cv::TermCriteria::COUNT, 20, 0});
  }
  cv::resize(rays.reshape(2, pixels.rows), rays, kRigImage * kSamplesPerSide);
  return rays;
}

RawRig rig_with(const Lens& left, const Lens& right) {
  const cv::Matx33d turn = cv::Affine3d(cv::Vec3d(0.012, -0.02, 0.015)).rotation();
  return {left, right, turn, turn * cv::Vec3d(-kRigBaseline, 0, 0)};
}

}  // namespace

Poster poster_of(const Board& board) {
  constexpr int kSquare = 48;
  constexpr int kMargin = 40;
  const double scale = kSquare / board.square_m;
  cv::Mat1b picture(board.squares() * kSquare + cv::Size(kMargin, kMargin) * 2, 225);
  const auto pixel_of = [scale](cv::Point2d metres) {
    return cv::Point(metres * scale) + cv::Point(kMargin, kMargin);
  };
  for (const cv::Rect2d& area : black_areas(board))
    picture(cv::Rect(pixel_of(area.tl()), pixel_of(area.br()))) = 30;
  cv::GaussianBlur(picture, picture, {}, 0.8);
  return {picture, scale};
}

Poster blotchy_wall() {
  cv::Mat1b picture(600, 600);
  cv::RNG(7).fill(picture, cv::RNG::UNIFORM, 20, 236);
  cv::resize(picture, picture, {}, 3, 3, cv::INTER_CUBIC);
  return {picture, 300};
}

RawRig pinhole_rig() {
  return rig_with({{400, 0, 243, 0, 401, 177, 0, 0, 1}, {-0.2, 0.05, 0.001, -0.001, 0}},
                  {{404, 0, 236, 0, 405, 184, 0, 0, 1}, {-0.21, 0.06, 0, 0.001, 0}});
}

RawRig fisheye_rig() {
  return rig_with({{210, 0, 243, 0, 210, 177, 0, 0, 1}, {0.02, -0.005, 0, 0}, true},
                  {{212, 0, 236, 0, 212, 184, 0, 0, 1}, {0.025, -0.004, 0, 0}, true});
}

std::vector<cv::Affine3d> varied_poses(int count, double distance, double spread) {
  constexpr double kGoldenAngle = 2.39996;
  std::vector<cv::Affine3d> poses;
  for (int i = 0; i < count; ++i) {
    const double around = kGoldenAngle * i;
    const double out = spread * std::sqrt((i + 0.5) / count);
    const cv::Vec3d ray(out * std::cos(around), 0.8 * out * std::sin(around), 1);
    const cv::Affine3d facing(0.6 * cv::Vec3d(-ray[1], ray[0], 0));
    const cv::Affine3d tilt(cv::Vec3d(0.42 * std::cos(1.7 * i), 0.42 * std::sin(1.7 * i), 0.1 * (i % 3 - 1)));
    poses.emplace_back((facing * tilt).rotation(), cv::normalize(ray) * distance * (1 + 0.08 * (i % 4)) +
                                                       cv::Vec3d(kRigBaseline / 2, 0, 0));
  }
  return poses;
}

PosterCamera::PosterCamera(const RawRig& rig)
    : to_right_(rig.rotation, rig.translation), rays_{rays_of(rig.left), rays_of(rig.right)} {}

ImagePair PosterCamera::photograph(const Poster& poster, const cv::Affine3d& pose) {
  const auto view = [&](const cv::Mat2f& rays, const cv::Matx44d& m) {
    const cv::Matx33d to_rays(m(0, 0), m(0, 1), m(0, 3), m(1, 0), m(1, 1), m(1, 3), m(2, 0), m(2, 1),
                              m(2, 3));
    const cv::Matx33d to_picture(poster.pixels_per_metre, 0, (poster.picture.cols - 1) / 2.0, 0,
                                 poster.pixels_per_metre, (poster.picture.rows - 1) / 2.0, 0, 0, 1);
    cv::Mat places;
    cv::perspectiveTransform(rays, places, to_picture * to_rays.inv());
    cv::Mat image;
    cv::remap(poster.picture, image, places, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_CONSTANT, 140);
    cv::resize(image, image, kRigImage, 0, 0, cv::INTER_AREA);
    cv::Mat1s grain(kRigImage);
    noise_.fill(grain, cv::RNG::NORMAL, 0, 2);
    cv::add(image, grain, image, cv::noArray(), CV_8U);
    return image;
  };
  return {view(rays_[0], pose.matrix), view(rays_[1], (to_right_ * pose).matrix)};
}

}  // namespace vergence::test
