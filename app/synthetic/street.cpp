#include "app/synthetic/street.h"

#include <opencv2/core.hpp>

#include "app/synthetic/texture.h"

namespace vergence {
namespace {

constexpr float kMetresPerFrame = 0.5F;
constexpr float kRoadEnd = 150;

struct RayHit {
  float depth = INFINITY;
  const StreetBox* box = nullptr;  ///< Null for the road or the sky.
  int axis = 1;                    ///< That of the surface's normal.
};

class StreetCamera {
 public:
  StreetCamera(const Geometry& geometry, float x, const std::vector<StreetBox>& boxes, float travelled)
      : geometry_(geometry), origin_(x, kStreetCameraHeight, 0), boxes_(boxes), travelled_(travelled) {}

  /// With z = 1, so that the distance along it is the depth.
  cv::Vec3f ray(double column, double row) const {
    return cv::Vec3d((column - geometry_.cx) / geometry_.focal_px, (geometry_.cy - row) / geometry_.focal_px,
                     1);
  }

  RayHit cast(const cv::Vec3f& ray) const {
    RayHit hit;
    if (-ray[1] * kRoadEnd > origin_[1]) hit.depth = -origin_[1] / ray[1];
    for (const StreetBox& box : boxes_) {
      const cv::Vec3f low(box.x, 0, box.z);
      const cv::Vec3f high = low + cv::Vec3f(box.width, box.height, box.length);
      RayHit entry{0, &box};
      float exit = hit.depth;
      for (int axis = 2; axis >= 0 && entry.depth < exit; --axis) {
        const float a = (low[axis] - origin_[axis]) / ray[axis];
        const float b = (high[axis] - origin_[axis]) / ray[axis];
        if (std::min(a, b) > entry.depth) entry = {std::min(a, b), &box, axis};
        exit = std::min(exit, std::max(a, b));
      }
      if (entry.depth > 0 && entry.depth < exit) hit = entry;
    }
    return hit;
  }

  cv::Mat3b photograph(cv::Size size, uint64_t seed) const {
    cv::Mat3f light(size);
    cv::RNG(seed).fill(light, cv::RNG::NORMAL, 0, 1.0 / 255);
    light.forEach([this](cv::Vec3f& pixel, const int* at) {
      for (const cv::Vec2d& sample :
           {cv::Vec2d(-0.375, -0.125), {0.125, -0.375}, {0.375, 0.125}, {-0.125, 0.375}}) {
        pixel += shade(ray(at[1] + sample[0], at[0] + sample[1])) / 4;
      }
    });
    cv::Mat3b picture;
    light.convertTo(picture, CV_8U, 255);
    return picture;
  }

 private:
  cv::Vec3f shade(const cv::Vec3f& ray) const {
    const RayHit hit = cast(ray);
    if (std::isinf(hit.depth)) return sky_color({ray[0], ray[1]});
    const cv::Vec3f point = origin_ + hit.depth * ray;
    const auto pixel_size = static_cast<float>(hit.depth / geometry_.focal_px);
    // Along the view, a pixel covers more of a surface the more it is seen edge-on.
    const cv::Point2f footprint(pixel_size / std::min(1.0F, std::abs(ray[hit.axis])), pixel_size);
    if (hit.box == nullptr) return road_color({point[2] + travelled_, point[0]}, footprint);
    const cv::Point2f place(hit.axis == 2 ? point[0] - hit.box->x : point[2] - hit.box->z,
                            hit.axis == 1 ? point[0] : point[1]);
    constexpr std::array kLightByAxis = {0.78F, 1.1F, 1.0F};
    return kLightByAxis.at(hit.axis) * wall_color(hit.box->bgr, hit.box->is_house, place, footprint);
  }

  Geometry geometry_;
  cv::Vec3f origin_;
  const std::vector<StreetBox>& boxes_;
  float travelled_;
};

}  // namespace

Geometry street_geometry(cv::Size size) {
  return {0.625 * size.width, 0.5, 0, (size.width - 1) / 2.0, 0.45 * size.height};
}

std::vector<StreetBox> street_boxes(int frame) {
  const auto time = static_cast<float>(frame);
  std::vector<StreetBox> boxes = {
      {-0.8F, 15 + 0.35F * time, 1.7F, 1.5F, 4, {0.2F, 0.22F, 0.7F}},  // the car ahead
      {-4.3F, 40 - 0.6F * time, 2, 2.4F, 5, {0.8F, 0.8F, 0.78F}},      // an oncoming van
      {2.9F, 12, 1.7F, 1.4F, 4, {0.6F, 0.38F, 0.2F}},                  // parked cars
      {3, 24, 1.7F, 1.5F, 4, {0.3F, 0.5F, 0.3F}},
      {-6 + 0.08F * time, 19, 0.5F, 1.75F, 0.4F, {0.2F, 0.65F, 0.85F}},  // someone crossing
      {1.5F, 18, 0.7F, 0.7F, 0.7F, {0.3F, 0.48F, 0.65F}},                // a crate
      {-20, 95, 40, 11, 5, {0.62F, 0.62F, 0.66F}, true}};
  cv::RNG random(5);
  for (int house = 0; house < 12; ++house) {
    const float setback = random.uniform(7.5F, 9.5F);
    const float grey = random.uniform(0.45F, 0.7F);
    const int along = house / 2;
    boxes.push_back({house % 2 == 0 ? setback : -setback - 10,
                     4 + 15 * static_cast<float>(along),
                     10,
                     random.uniform(6.0F, 13.0F),
                     15,
                     {grey, grey + 0.06F, grey + random.uniform(0.05F, 0.25F)},
                     true});
  }
  for (StreetBox& box : boxes) box.z -= kMetresPerFrame * time;
  return boxes;
}

StreetFrame render_street(cv::Size size, const std::vector<StreetBox>& boxes, int frame) {
  const Geometry geometry = street_geometry(size);
  const float travelled = kMetresPerFrame * static_cast<float>(frame);
  const StreetCamera left(geometry, 0, boxes, travelled);
  const StreetCamera right(geometry, static_cast<float>(geometry.baseline_m), boxes, travelled);
  StreetFrame result{left.photograph(size, 2 * frame + 1), right.photograph(size, 2 * frame + 2),
                     cv::Mat1f(size, INFINITY), cv::Mat1b::zeros(size)};
  result.disparity.forEach([&](float& disparity, const int* at) {
    const float depth = left.cast(left.ray(at[1], at[0])).depth;
    if (std::isinf(depth)) return;
    disparity = static_cast<float>(geometry.focal_px * geometry.baseline_m / depth);
    const double match = at[1] - static_cast<double>(disparity);
    result.mask(at[0], at[1]) =
        match >= -0.5 && right.cast(right.ray(match, at[0])).depth > 0.999F * depth ? 255 : 128;
  });
  return result;
}

}  // namespace vergence
