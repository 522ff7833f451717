// The tools with which random rooms and streets are put together.
#pragma once

#include "app/synthetic/random.h"
#include "gpu/trace/scene.h"

namespace vergence::trace {

inline constexpr float kQuarterTurn = std::numbers::pi_v<float> / 2;

/// Where a thing of several parts stands.
struct Pose {
  Vec3 origin{};
  Rotation rotation{};

  Vec3 to_world(Vec3 local) const { return origin + rotation.to_world(local); }
};

struct SceneBuilder {
  Random& random;
  Camera camera{};  ///< The left one. Details are sized by how large it sees them.
  Scene scene{};
  float plain_share = 0.25F;  ///< Of the surfaces, those without a pattern.

  /// The result is valid until the next solid is added.
  Solid& add(Shape shape, const Pose& pose, Vec3 centre, Vec3 half_size, const Material& material,
             const Rotation& turn = {});
  void add_rod(Vec3 from, Vec3 to, float radius, const Material& material);

  /// The size of a pixel at a place, in metres.
  float pixel_at(Vec3 place) const { return std::max(0.5F, length(place - camera.position)) / camera.focal; }
  /// Through the picture or just beside it.
  Ray random_ray();
  Vec3 random_offset(float most) { return {random.spread(most), random.spread(most), random.spread(most)}; }
  Rotation random_rotation() { return turned(random.angle(), random.uniform(-1.5F, 1.5F), random.angle()); }
  Vec3 random_color();

  /// One colour, with faint grain at most.
  Material plain_material(Vec3 place);
  Material any_material(Vec3 place);
};

}  // namespace vergence::trace
