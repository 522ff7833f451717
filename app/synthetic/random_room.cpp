#include "app/synthetic/props.h"
#include "app/synthetic/random_scenes.h"

namespace vergence::trace {
namespace {

/// How far a ray from inside the room goes before it leaves.
float distance_to_wall(const Bounds& room, const Ray& ray) {
  return room.span(ray.origin, reciprocal(ray.direction)).exit;
}

void add_walls(SceneBuilder& builder, const Bounds& room) {
  Random& random = builder.random;
  const Vec3 far_wall{0, 1, room.high.z};
  builder.plain_share = 0.5F;
  const Material paint = builder.any_material(far_wall);
  const auto wall = [&] { return random.chance(0.6F) ? paint : builder.any_material(far_wall); };
  constexpr float kWide = 8;
  builder.add(Shape::Box, {}, {room.low.x - 1, 0, 0}, {1, kWide, kWide}, wall());
  builder.add(Shape::Box, {}, {room.high.x + 1, 0, 0}, {1, kWide, kWide}, wall());
  builder.add(Shape::Box, {}, {0, 0, room.low.z - 1}, {kWide, kWide, 1}, wall());
  builder.add(Shape::Box, {}, {0, 0, room.high.z + 1}, {kWide, kWide, 1}, paint);
  builder.add(Shape::Box, {}, {0, room.high.y + 1, 0}, {kWide, 1, kWide}, wall());
  builder.plain_share = 0.25F;
  Material floor = builder.any_material(far_wall * 0.6F);
  if (random.chance(0.25F)) floor.mirror = random.log_uniform(0.01F, 0.12F);
  builder.add(Shape::Box, {}, {0, -1, 0}, {kWide, 1, kWide}, floor);
}

/// Doors, pictures, cupboards and rugs: large flat things a little off a wall or the floor.
void add_panels(SceneBuilder& builder, const Bounds& room) {
  Random& random = builder.random;
  for (int count = random.integer(0, 5); count > 0; --count) {
    const Ray ray = builder.random_ray();
    const Vec3 place = ray.at(distance_to_wall(room, ray));
    const Vec3 gap = lower(absolute(place - room.low), absolute(place - room.high));
    const auto extent = [&](float to_wall) {
      return to_wall == least(gap) ? random.log_uniform(0.01F, 0.5F) : random.log_uniform(0.1F, 1);
    };
    builder.add(Shape::Box, {place}, {}, {extent(gap.x), extent(gap.y), extent(gap.z)},
                builder.any_material(place));
  }
}

enum class Slab : uint8_t { Screen, Whiteboard, Door };

Material slab_material(SceneBuilder& builder, Slab kind, Vec3 place) {
  Random& random = builder.random;
  Material material = builder.plain_material(place);
  if (kind == Slab::Door) return material;
  material.grain = random.chance(0.3F) ? 0.03F : 0;
  if (kind == Slab::Screen) {
    material.color = all(random.log_uniform(0.002F, 0.03F));
    material.highlight = random.log_uniform(0.02F, 1);
    material.mirror = random.log_uniform(0.004F, 0.08F);
  } else {
    material.color = all(random.uniform(0.6F, 0.9F));
    material.mirror = random.chance(0.5F) ? random.log_uniform(0.01F, 0.1F) : 0;
  }
  return material;
}

/// Four bars around a slab, which stand a pixel proud of it.
void add_frame(SceneBuilder& builder, const Pose& pose, Vec3 slab_half_size, bool is_dark) {
  Material material = builder.plain_material(pose.origin);
  if (is_dark) material.color = all(builder.random.log_uniform(0.005F, 0.06F));
  const float pixel = builder.pixel_at(pose.origin);
  const float bar = pixel * builder.random.log_uniform(1, 10);
  const Vec3 outer = slab_half_size + Vec3{bar, bar, pixel};
  for (const float side : {-1.0F, 1.0F}) {
    builder.add(Shape::Box, pose, {side * slab_half_size.x, 0, 0}, {bar, outer.y, outer.z}, material);
    builder.add(Shape::Box, pose, {0, side * slab_half_size.y, 0}, {outer.x, bar, outer.z}, material);
  }
}

/// A surface that stands free and is too large and too plain to match, so that only its outline tells its
/// depth.
void add_slab(SceneBuilder& builder, const Bounds& room) {
  Random& random = builder.random;
  const Slab kind = random.chance(0.45F) ? Slab::Screen : random.chance(0.4F) ? Slab::Whiteboard : Slab::Door;
  const Ray ray = builder.random_ray();
  const Vec3 place = ray.at(std::max(1.2F, distance_to_wall(room, ray) * random.uniform(0.45F, 0.95F)));
  const Vec3 tilt{random.spread(1.1F), random.spread(0.7F), random.spread(0.5F)};
  const Pose pose{place, builder.camera.rotation * turned(tilt.x, tilt.y, tilt.z)};
  const Vec3 half_size =
      Vec3{random.log_uniform(50, 260), random.log_uniform(50, 200), random.log_uniform(1.5F, 12)} *
      builder.pixel_at(place);
  builder.add(Shape::Box, pose, {}, half_size, slab_material(builder, kind, place));
  if (random.chance(0.6F)) add_frame(builder, pose, half_size, kind == Slab::Screen && random.chance(0.7F));
}

/// How a room is filled. Sizes are in pixels.
struct Furnishing {
  float count;
  float smallest;
  float largest;
  float upright_share;
  float plain_share;
};

Furnishing random_furnishing(Random& random, float plain_share) {
  constexpr float kCloseUpShare = 0.35F;
  constexpr float kClutterShare = 0.25F;
  Furnishing furnishing{.count = random.log_uniform(8, 60),
                        .smallest = 13,
                        .largest = random.uniform(60, 150),
                        .upright_share = 0.7F,
                        .plain_share = plain_share};
  const float draw = random.uniform(0, 1);
  if (draw < kCloseUpShare) {
    furnishing.count = random.log_uniform(3, 20);
    furnishing.smallest = 30;
    furnishing.largest = random.uniform(150, 300);
  } else if (draw < kCloseUpShare + kClutterShare) {
    furnishing.count = random.log_uniform(40, 110);
    furnishing.upright_share = 0.2F;
    furnishing.plain_share = random.uniform(0, 0.4F);
  }
  return furnishing;
}

void furnish(SceneBuilder& builder, const Bounds& room) {
  Random& random = builder.random;
  const Furnishing furnishing = random_furnishing(random, builder.plain_share);
  builder.plain_share = furnishing.plain_share;
  for (int count = static_cast<int>(furnishing.count); count > 0; --count) {
    const Ray ray = builder.random_ray();
    const float share_of_way = random.uniform(random.chance(0.3F) ? 0.85F : 0.4F, 1);
    const Vec3 place = ray.at(std::max(0.9F, distance_to_wall(room, ray) * share_of_way));
    const Rotation rotation =
        random.chance(furnishing.upright_share) ? turned(random.angle()) : builder.random_rotation();
    add_household_thing(
        builder, {place, rotation},
        builder.pixel_at(place) * random.log_uniform(furnishing.smallest, furnishing.largest));
  }
}

}  // namespace

SceneBuilder random_room(Random& random, int width, int height) {
  const float focal = random.log_uniform(350, 1400);
  const bool is_upright = random.chance(0.82F);
  SceneBuilder builder{random};
  builder.camera = {.position = {0, random.uniform(0.7F, 1.8F), 0},
                    .rotation = is_upright ? turned(random.uniform(-0.9F, 0.9F), random.uniform(-0.6F, 0.1F),
                                                    random.spread(0.15F))
                                           : builder.random_rotation(),
                    .width = width,
                    .height = height,
                    .focal = focal,
                    .cx = 0.5F * static_cast<float>(width) + random.uniform(-0.25F, 0.25F) * focal,
                    .cy = 0.5F * static_cast<float>(height) + random.uniform(-0.2F, 0.2F) * focal};
  const Bounds room{{-random.uniform(1.5F, 4), 0, -3},
                    {random.uniform(1.5F, 4), random.uniform(2.6F, 3.5F), random.uniform(2.5F, 6)}};
  add_walls(builder, room);
  builder.plain_share = random.uniform(0.05F, 0.65F);
  add_panels(builder, room);

  builder.scene.ambient = all(random.uniform(0.2F, 0.8F));
  builder.scene.ambient_reach = random.log_uniform(0.15F, 0.8F);
  for (int lamp = 0; lamp < 2; ++lamp) {
    builder.scene.lights.push_back(
        {.position = {0.7F * random.uniform(room.low.x, room.high.x),
                      random.uniform(1.2F, room.high.y - 0.4F), random.uniform(-2, 0.5F * room.high.z)},
         .color = Vec3{1, random.uniform(0.85F, 1), random.uniform(0.7F, 1)} * random.log_uniform(0.2F, 3),
         .radius = random.log_uniform(0.02F, 0.25F),
         .reach = 2.5F});
  }

  for (int count = random.integer(-2, 2); count > 0; --count) add_slab(builder, room);
  furnish(builder, room);
  return builder;
}

void change_lamps(SceneBuilder& builder) {
  for (Light& lamp : builder.scene.lights) {
    // A lamp keeps nearly to its height, so that it stays below the ceiling.
    lamp.position = lamp.position + builder.random_offset(1.5F) * Vec3{1, 0.2F, 1};
    lamp.color = lamp.color * builder.random.log_uniform(0.3F, 3);
  }
}

void add_projector(SceneBuilder& builder, float baseline, float distance) {
  Random& random = builder.random;
  const float dimming = random.log_uniform(0.1F, 1);
  builder.scene.ambient = builder.scene.ambient * dimming;
  for (Light& light : builder.scene.lights) light.color = light.color * dimming;
  const float spacing = random.log_uniform(5, 20);
  builder.scene.lights.push_back(
      {.position = builder.camera.moved_right(baseline * random.uniform(0.2F, 0.8F)).position,
       .color = all(random.log_uniform(1.5F, 20)),
       .reach = distance / 2,
       .dot_spacing = spacing / builder.camera.focal,
       .dot_radius = std::min(0.42F, random.uniform(1.6F, 4) / spacing),
       .aim = builder.camera.rotation * turned(0, 0, random.angle())});
}

}  // namespace vergence::trace
