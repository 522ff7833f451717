// Where a ray meets a solid. Rays and points are in the solid's unit cube, unless they are said to be in
// metres.
#pragma once

#include "gpu/trace/noise.h"
#include "gpu/trace/scene.h"

namespace vergence::trace {

struct Hit {
  float distance = INFINITY;
  const Solid* solid = nullptr;
  Vec3 point{};
  Vec3 leaf_normal{};  ///< Only for foliage.
};

VERGENCE_HD inline Span cube_span(const Ray& ray) {
  return Bounds{all(-1), all(1)}.span(ray.origin, reciprocal(ray.direction));
}

VERGENCE_HD inline Span sphere_span(const Ray& ray) {
  // Going by the nearest point keeps the precision for thin things far away.
  const float speed = dot(ray.direction, ray.direction) + 1e-20F;
  const float middle = -dot(ray.origin, ray.direction) / speed;
  const Vec3 nearest = ray.at(middle);
  const float inside = 1 - dot(nearest, nearest);
  if (inside < 0) return {};
  const float half = std::sqrt(inside / speed);
  return {middle - half, middle + half};
}

/// How far out a point is towards the sides, the top or bottom, and the ends of a rounded solid; 1 is on
/// them.
VERGENCE_HD inline Vec3 rounded_extents(const Solid& solid, Vec3 point) {
  const float height = point.y + 1;
  const float ends = std::max(point.z + solid.front_lean * height, solid.back_lean * height - point.z);
  return {std::abs(point.x) + solid.side_lean * height, std::abs(point.y), ends};
}

struct Level {
  float value;
  Vec3 gradient;
};

/// The 8-norm of the extents, which is convex, and 1 on the surface.
VERGENCE_HD inline Level rounded_level(const Solid& solid, Vec3 point) {
  const Vec3 extents = rounded_extents(solid, point);
  const Vec3 squares = extents * extents;
  const Vec3 sevenths = squares * squares * squares * extents;
  const float sum = dot(sevenths, extents) + 1e-20F;
  const float value = std::sqrt(std::sqrt(std::sqrt(sum)));
  const bool is_front = 2 * point.z > (solid.back_lean - solid.front_lean) * (point.y + 1);
  const float upward = std::copysign(sevenths.y, point.y) + sevenths.x * solid.side_lean +
                       sevenths.z * (is_front ? solid.front_lean : solid.back_lean);
  return {value, Vec3{std::copysign(sevenths.x, point.x), upward, is_front ? sevenths.z : -sevenths.z} *
                     (value / sum)};
}

/// Newton's method from outside, which never overshoots on a convex solid. `way` is 1 along the ray or −1
/// against it. Gives infinity for a miss.
VERGENCE_HD inline float approach_rounded(const Solid& solid, const Ray& ray, float distance, float way) {
  for (int step = 0; step < 12; ++step) {
    const Level level = rounded_level(solid, ray.at(distance));
    if (level.value < 1.0005F) break;
    const float slope = dot(level.gradient, ray.direction);
    if (slope * way >= 0 || level.value > 4) return INFINITY;
    distance -= (level.value - 1) / slope;
  }
  return distance;
}

VERGENCE_HD inline Span span_within(const Solid& solid, const Ray& ray) {
  if (solid.shape == Shape::Ellipsoid || solid.shape == Shape::Foliage) return sphere_span(ray);
  const Span cube = cube_span(ray);
  if (solid.shape == Shape::Box || cube.is_empty()) return cube;
  if (solid.shape == Shape::Cylinder) {
    const Vec3 flat{1, 0, 1};
    const Span tube = sphere_span({ray.origin * flat, ray.direction * flat});
    return {std::max(cube.entry, tube.entry), std::min(cube.exit, tube.exit)};
  }
  const float entry = approach_rounded(solid, ray, cube.entry, 1);
  if (entry > cube.exit) return {};
  const bool shows_inside = entry < 0 || solid.cutout != Cutout::None;
  const float exit = shows_inside ? approach_rounded(solid, ray, cube.exit, -1) : entry;
  return exit > cube.exit ? Span{} : Span{entry, exit};
}

VERGENCE_HD inline bool is_cut_away(const Solid& solid, Vec3 point) {
  if (solid.cutout == Cutout::None) return false;
  const Vec3 cells = point * solid.half_size * (1 / solid.cell);
  const auto is_gap = [&solid](float position) { return fraction(position) > solid.fill; };
  switch (solid.cutout) {
    case Cutout::Ragged:
      return value_noise(cells, solid.material.seed) + 0.5F * value_noise(cells * 2.7F, 1) >
             solid.fill - 0.5F;
    case Cutout::Slats:
      return is_gap(cells.x);
    case Cutout::Grid:
      return is_gap(cells.x) && is_gap(cells.y);
    case Cutout::Mesh:
      return is_gap(cells.x + cells.y) && is_gap(cells.x - cells.y);
    case Cutout::OpenTop:
      return point.y > 0.9F;
    default: {
      const Vec3 away = absolute(point);
      const float to_spoke = least({away.x, away.z, 0.7F * std::abs(away.x - away.z)});
      return square(point.x) + square(point.z) < 1 - solid.fill && to_spoke > 0.05F * solid.fill;
    }
  }
}

/// The disc in one cell of a crown, if there is one. The ray is in cells.
VERGENCE_HD inline void meet_leaf(const Solid& solid, const Ray& ray, Vec3 cell, Span within, Hit& hit) {
  const int x = static_cast<int>(cell.x);
  const int y = static_cast<int>(cell.y);
  const uint32_t seed = solid.material.seed + 3 * static_cast<int>(cell.z);
  const float rank = random_at(x, y, seed);
  if (rank > solid.fill) return;
  // Clumps and gaps grow with the crown, and thin out towards its outline.
  const Vec3 place = cell * reciprocal(solid.half_size) * solid.cell;
  const float clump =
      0.9F + 3 * value_noise(place * 3.1F, solid.material.seed) - 1.3F * square(dot(place, place));
  if (rank > solid.fill * clump) return;
  const Vec3 centre = cell + all(0.3F) + random_triple_at(x, y, seed + 1) * 0.4F;
  const Vec3 normal = random_triple_at(x, y, seed + 2) - Vec3{0.5F, 0.35F, 0.5F};
  const float distance = dot(centre - ray.origin, normal) / dot(ray.direction, normal);
  const Vec3 from_centre = ray.at(distance) - centre;
  if (distance > within.entry && distance < std::min(within.exit, hit.distance) &&
      dot(from_centre, from_centre) < 0.3F)
    hit = {distance, &solid, ray.at(distance) * reciprocal(solid.half_size) * solid.cell, normal};
}

/// Walks through the crown's cells in order, so the first leaf that is met is the nearest.
VERGENCE_HD inline void meet_foliage(const Solid& solid, const Ray& unit_ray, Span span, Hit& hit) {
  const Vec3 scale = solid.half_size * (1 / solid.cell);
  const Ray ray{unit_ray.origin * scale, unit_ray.direction * scale};
  const Vec3 pace = reciprocal(ray.direction);
  const Vec3 step{std::copysign(1.0F, pace.x), std::copysign(1.0F, pace.y), std::copysign(1.0F, pace.z)};
  float entry = std::max(0.0F, span.entry);
  const Vec3 start = ray.at(entry);
  Vec3 cell{std::floor(start.x), std::floor(start.y), std::floor(start.z)};
  constexpr int kMostCells = 160;
  for (int i = 0; i < kMostCells && entry < std::min(span.exit, hit.distance); ++i) {
    const Vec3 walls = (cell + upper(step, {}) - ray.origin) * pace;
    const float exit = least(walls);
    meet_leaf(solid, ray, cell, {entry, exit}, hit);
    cell =
        cell + Vec3{walls.x == exit ? step.x : 0, walls.y == exit ? step.y : 0, walls.z == exit ? step.z : 0};
    entry = exit;
  }
}

/// Replaces `hit` if the ray, which is in the world, meets this solid sooner.
VERGENCE_HD inline void meet(const Solid& solid, const Ray& world_ray, Hit& hit) {
  const Vec3 shrink = reciprocal(solid.half_size);
  const Ray ray{solid.rotation.to_local(world_ray.origin - solid.centre) * shrink,
                solid.rotation.to_local(world_ray.direction) * shrink};
  const Span span = span_within(solid, ray);
  if (span.is_empty()) return;
  if (solid.shape == Shape::Foliage) return meet_foliage(solid, ray, span, hit);
  for (int side = 0; side < 2; ++side) {
    const float distance = side == 0 ? span.entry : span.exit;
    if (distance > 0 && distance < hit.distance && !is_cut_away(solid, ray.at(distance)))
      hit = {distance, &solid, ray.at(distance)};
  }
}

/// A unit vector along the solid's own axes, in metres.
VERGENCE_HD inline Vec3 normal_at(const Hit& hit) {
  const Solid& solid = *hit.solid;
  if (solid.shape == Shape::Foliage) return normalized(hit.leaf_normal);
  const Vec3 point = hit.point;
  Vec3 normal = point;
  if (solid.shape == Shape::Rounded) {
    normal = rounded_level(solid, point).gradient;
  } else if (solid.shape == Shape::Cylinder) {
    const bool is_cap = square(point.y) > square(point.x) + square(point.z);
    normal = point * (is_cap ? Vec3{0, 1, 0} : Vec3{1, 0, 1});
  } else if (solid.shape == Shape::Box) {
    const Vec3 away = absolute(point);
    const float face = greatest(away);
    normal = {away.x == face ? point.x : 0, away.y == face ? point.y : 0, away.z == face ? point.z : 0};
  }
  return normalized(normal * reciprocal(solid.half_size));
}

}  // namespace vergence::trace
