#include "app/synthetic/props.h"
#include "app/synthetic/random_scenes.h"

namespace vergence::trace {
namespace {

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
    const Vec3 place = ray.at(room.span(ray.origin, reciprocal(ray.direction)).exit);
    const Vec3 gap = lower(absolute(place - room.low), absolute(place - room.high));
    const auto extent = [&](float to_wall) {
      return to_wall == least(gap) ? random.log_uniform(0.01F, 0.5F) : random.log_uniform(0.1F, 1);
    };
    builder.add(Shape::Box, {place}, {}, {extent(gap.x), extent(gap.y), extent(gap.z)},
                builder.any_material(place));
  }
}

}  // namespace

SceneBuilder random_room(Random& random, int width, int height) {
  const float focal = random.log_uniform(400, 1200);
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

  const float largest = random.uniform(60, 150);
  for (int count = static_cast<int>(random.log_uniform(6, 45)); count > 0; --count) {
    const Ray ray = builder.random_ray();
    const float to_wall = room.span(ray.origin, reciprocal(ray.direction)).exit;
    const Vec3 place =
        ray.at(std::max(0.9F, to_wall * random.uniform(random.chance(0.3F) ? 0.85F : 0.4F, 1)));
    const Rotation rotation = random.chance(0.7F) ? turned(random.angle()) : builder.random_rotation();
    add_household_thing(builder, {place, rotation},
                        builder.pixel_at(place) * random.log_uniform(13, largest));
  }
  return builder;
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
