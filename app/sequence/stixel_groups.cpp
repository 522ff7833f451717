#include "app/sequence/stixel_groups.h"

#include <numeric>

#include "app/core/quantile.h"

namespace vergence {
namespace {

constexpr float kLeastObjectDisparity = 4;

/// A stixel stands upright, and its disparity is that of its middle.
cv::Vec3f stixel_point(const StixelWorld& world, const Stixel& stixel, float column, float row) {
  const cv::Vec3f middle =
      world.level_point(column, static_cast<float>(stixel.top + stixel.bottom) / 2, stixel.disparity);
  const cv::Vec3f along_ray = world.level_point(column, row, stixel.disparity);
  return along_ray * (middle[2] / along_ray[2]);
}

cv::Vec3f top_of(const StixelWorld& world, const Stixel& stixel) {
  return stixel_point(world, stixel, static_cast<float>(stixel.x), static_cast<float>(stixel.top) - 0.5F);
}

bool are_joined(const Stixel& a, const Stixel& b, float gap_m) {
  constexpr int kRowGap = 5;
  return a.top <= b.bottom + kRowGap && b.top <= a.bottom + kRowGap &&
         (std::abs(a.disparity - b.disparity) < 1 || std::abs(a.distance_m - b.distance_m) < gap_m);
}

}  // namespace

std::vector<std::vector<Stixel>> group_stixels(const StixelWorld& world, const Parameters& parameters) {
  const std::optional<GroundPose> pose = world.pose();
  const float camera_height = pose ? static_cast<float>(pose->height) : 3 * world.camera.baseline;
  const float least_height = parameters.is_automatic(keys::kObjectsMinHeight)
                                 ? 0.3F * camera_height
                                 : parameters.real(keys::kObjectsMinHeight);
  const float reach = parameters.real(keys::kObjectsReach);
  std::vector<Stixel> kept;
  std::ranges::copy_if(world.stixels, std::back_inserter(kept), [&](const Stixel& stixel) {
    return stixel.kind == StixelClass::Object && stixel.distance_m < reach &&
           stixel.disparity + world.camera.doffs >= kLeastObjectDisparity &&
           (pose ? camera_height - top_of(world, stixel)[1] : stixel.height_m) > least_height;
  });

  std::vector<size_t> parents(kept.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](size_t i) {
    while (parents[i] != i) i = parents[i] = parents[parents[i]];
    return i;
  };
  for (size_t i = 0; i < kept.size(); ++i) {
    for (size_t j = i + 1; j < kept.size() && kept[j].x <= kept[i].x + 2 * kept[i].width; ++j) {
      if (!are_joined(kept[i], kept[j], least_height)) continue;
      const auto [first, second] = std::minmax({root_of(i), root_of(j)});
      parents[second] = first;
    }
  }
  std::vector<std::vector<Stixel>> groups(kept.size());
  for (size_t i = 0; i < kept.size(); ++i) groups[root_of(i)].push_back(kept[i]);
  std::erase_if(groups, [&](const std::vector<Stixel>& group) {
    float area = 0;
    for (const Stixel& stixel : group)
      area += static_cast<float>(stixel.width) * stixel.distance_m / world.camera.focal * stixel.height_m;
    return area <= 1.2F * least_height * least_height || group.front().x == group.back().x;
  });
  return groups;
}

Obstacle measure_group(const StixelWorld& world, const std::vector<Stixel>& group) {
  // In pixels. A stixel's disparity is that of a flat front, which a real thing does not have.
  constexpr float kStixelMargin = 1;
  cv::Vec3f least = cv::Vec3f::all(INFINITY);
  cv::Vec3f most = -least;
  std::vector<float> distances;
  Obstacle obstacle;
  for (const Stixel& stixel : group) {
    const cv::Vec3f top_left = top_of(world, stixel);
    const cv::Vec3f bottom_right = stixel_point(world, stixel, static_cast<float>(stixel.x + stixel.width),
                                                static_cast<float>(stixel.bottom) + 0.5F);
    for (int axis = 0; axis < 2; ++axis) {
      least[axis] = std::min({least[axis], top_left[axis], bottom_right[axis]});
      most[axis] = std::max({most[axis], top_left[axis], bottom_right[axis]});
    }
    distances.push_back(stixel.distance_m);
    obstacle.box |= cv::Rect(stixel.x, stixel.top, stixel.width, stixel.bottom - stixel.top + 1);
  }
  obstacle.x_m = (least[0] + most[0]) / 2;
  obstacle.width_m = most[0] - least[0];
  obstacle.height_m = most[1] - least[1];
  // The very nearest stixel may be a stray one.
  obstacle.z_m = quantile(distances, 0.1);
  const float disparity = world.camera.focal * world.camera.baseline / obstacle.z_m;
  obstacle.z_margin_m = obstacle.z_m * kStixelMargin / (disparity - kStixelMargin);
  return obstacle;
}

}  // namespace vergence
