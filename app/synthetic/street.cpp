#include "app/synthetic/street.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "app/synthetic/traced_images.h"

namespace vergence {
namespace {

constexpr float kRoadEnd = 150;

/// Every surface of the street has grain at all scales, so that it can be matched from near and far.
trace::Material grainy_paint(const cv::Vec3f& bgr) {
  const trace::Vec3 color{bgr[2], bgr[1], bgr[0]};
  return {.color = color * color,
          .grain = 0.6F,
          .grain_period = 1.5F,
          .roughness = 1,
          .offset = {100 * bgr[0], 0, 0}};
}

trace::Solid road_solid(float travelled) {
  trace::Material asphalt = grainy_paint({0.38F, 0.37F, 0.36F});
  asphalt.pattern = trace::Pattern::Road;
  asphalt.second_color = trace::all(0.7F);
  asphalt.period = 3.8F;
  asphalt.aspect = 0.8F;
  asphalt.share = 0.035F;
  asphalt.offset = {1.8F, 0, travelled};
  return {.centre = {0, -1, 0}, .half_size = {2 * kRoadEnd, 1, kRoadEnd}, .material = asphalt};
}

trace::Solid box_solid(const StreetBox& box) {
  const trace::Vec3 half_size{box.width / 2, box.height / 2, box.length / 2};
  trace::Material paint = grainy_paint(box.bgr);
  if (box.is_house) {
    paint.pattern = trace::Pattern::Facade;
    paint.second_color = {0.05F, 0.08F, 0.13F};
    paint.period = 3;
    paint.share = 0.45F;
    paint.offset.y = half_size.y - 1;
  }
  return {.centre = trace::Vec3{box.x, 0, box.z} + half_size, .half_size = half_size, .material = paint};
}

trace::Scene street_scene(const std::vector<StreetBox>& boxes, int frame) {
  trace::Scene scene{.solids = {road_solid(kStreetMetresPerFrame * static_cast<float>(frame))},
                     .lights = {{.position = {400, 600, -500}, .color = trace::all(0.4F)}},
                     .sky = {.horizon = {0.8F, 0.86F, 0.92F},
                             .zenith = {0.2F, 0.42F, 0.8F},
                             .cloud_color = trace::all(0.85F),
                             .cloudiness = 0.45F},
                     .ambient = trace::all(0.65F),
                     .has_shadows = false};
  std::ranges::transform(boxes, std::back_inserter(scene.solids), box_solid);
  return scene;
}

/// With a gamma of 2, and one grey level of noise.
cv::Mat3b photograph(const trace::Tracer& tracer, const trace::Camera& camera, uint64_t seed) {
  cv::Mat3f levels = download_bgr(tracer.picture(camera));
  cv::sqrt(levels, levels);
  cv::Mat3f noise(levels.size());
  cv::RNG(seed).fill(noise.reshape(1), cv::RNG::NORMAL, 0, 1);
  cv::Mat picture;
  cv::addWeighted(levels, 255, noise, 1, 0, picture, CV_8U);
  return picture;
}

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
      {-6 + 0.15F * time, 19, 0.5F, 1.75F, 0.4F, {0.2F, 0.65F, 0.85F}},  // someone crossing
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
  for (StreetBox& box : boxes) box.z -= kStreetMetresPerFrame * time;
  return boxes;
}

StreetFrame render_street(cv::Size size, const std::vector<StreetBox>& boxes, int frame) {
  const Geometry geometry = street_geometry(size);
  const trace::Camera left{.position = {0, kStreetCameraHeight, 0},
                           .width = size.width,
                           .height = size.height,
                           .focal = static_cast<float>(geometry.focal_px),
                           .cx = static_cast<float>(geometry.cx),
                           .cy = static_cast<float>(geometry.cy)};
  const trace::Camera right = left.moved_right(static_cast<float>(geometry.baseline_m));
  Device device({DeviceChoice::Cpu});
  const trace::Tracer tracer(device, street_scene(boxes, frame), left.position);
  const Image<float> depth_on_device = tracer.depth(left);
  const cv::Mat1f depth = download(depth_on_device);
  const cv::Mat1b is_unobstructed = download(tracer.visibility(left, depth_on_device, right.position));

  StreetFrame result{photograph(tracer, left, 2 * frame + 1), photograph(tracer, right, 2 * frame + 2),
                     cv::Mat1f(size, INFINITY), cv::Mat1b::zeros(size)};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      if (std::isinf(depth(y, x))) continue;
      const double disparity = geometry.focal_px * geometry.baseline_m / depth(y, x);
      result.disparity(y, x) = static_cast<float>(disparity);
      result.mask(y, x) = x - disparity >= -0.5 && is_unobstructed(y, x) != 0 ? 255 : 128;
    }
  }
  return result;
}

}  // namespace vergence
