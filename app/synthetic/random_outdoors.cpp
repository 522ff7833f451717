#include "app/synthetic/props.h"
#include "app/synthetic/random_scenes.h"

namespace vergence::trace {
namespace {

constexpr float kStreetLength = 110;

void add_daylight(SceneBuilder& builder) {
  Random& random = builder.random;
  const bool is_sunny = random.chance(0.65F);
  const float brightness = random.log_uniform(0.6F, 3.5F);
  const Vec3 blue = mix(Vec3{0.2F, 0.42F, 1}, Vec3{0.6F, 0.9F, 1.1F}, random.uniform(0, 1));
  Scene& scene = builder.scene;
  scene.sky = {.horizon = (is_sunny ? mix(blue, all(1), random.uniform(0.4F, 1)) : all(1)) * brightness,
               .zenith = (is_sunny ? blue : all(random.uniform(0.6F, 1.1F))) * brightness,
               .cloud_color = all(brightness * (is_sunny ? 1.2F : random.uniform(0.5F, 1))),
               .cloudiness = random.chance(0.5F) ? random.uniform(0.1F, 0.8F) : 0,
               .seed = random.bits()};
  scene.ambient =
      is_sunny ? Vec3{0.85F, 0.95F, 1.15F} * random.uniform(0.2F, 0.6F) : all(random.uniform(0.6F, 1));
  scene.ambient_reach = random.uniform(0.8F, 2);
  scene.lights.push_back(
      {.position = turned(random.angle(), random.uniform(0.3F, 1.2F)).z * 1000,
       .color = Vec3{1, 0.95F, 0.85F} * (is_sunny ? random.uniform(1.5F, 3.5F) : random.uniform(0.05F, 0.5F)),
       .radius = is_sunny ? random.uniform(3, 10) : 100});
}

Material ground_material(SceneBuilder& builder, bool is_paved) {
  Random& random = builder.random;
  if (random.chance(0.12F)) return builder.any_material({0, 0, 10});
  Material ground = leaf_material(builder);
  ground.roughness = random.uniform(0.85F, 1.15F);
  ground.grain_period = random.log_uniform(0.25F, 2);
  ground.highlight = 0;
  if (!is_paved) return ground;
  ground.pattern = random.chance(0.5F) ? Pattern::Tiles : Pattern::Plain;
  ground.color = mix(all(random.uniform(0.08F, 0.4F)), builder.random_color(), 0.1F);
  ground.second_color = ground.color * random.uniform(0.3F, 0.8F);
  ground.period = random.log_uniform(0.15F, 0.8F);
  ground.share = 0.08F;
  ground.grain = random.log_uniform(0.05F, 0.5F);
  return ground;
}

void add_road(SceneBuilder& builder, float left, float right) {
  Random& random = builder.random;
  Material road = ground_material(builder, true);
  if (random.chance(0.85F)) {
    road.pattern = Pattern::Road;
    road.second_color = all(random.uniform(0.4F, 0.8F));
    road.period = random.uniform(2.8F, 3.8F);
    road.aspect = random.uniform(0.6F, 2);
    road.share = random.chance(0.7F) ? random.uniform(0.03F, 0.07F) : 0;
    road.offset = builder.random_offset(20);
    road.highlight = random.chance(0.3F) ? random.uniform(0, 0.4F) : 0;
    road.mirror = random.chance(0.08F) ? random.uniform(0.003F, 0.03F) : 0;
  }
  builder.add(Shape::Box, {}, {(left + right) / 2, -1, 0}, {(right - left) / 2, 1, 400}, road);
}

/// What stands along one side of the road.
struct Roadside {
  SceneBuilder& builder;
  float side;  ///< −1 for the left, and 1 for the right.
  float kerb;  ///< Its distance from the camera.

  Vec3 place(float from_kerb, float z) const { return {side * (kerb + from_kerb), 0, z}; }

  /// Calls `add(z)` at uneven steps along the street.
  template <class Add>
  void line_with(float spacing, float end, const Add& add) const {
    float z = builder.random.uniform(-5, spacing);
    while (z < end) {
      add(z);
      z += spacing * builder.random.uniform(0.7F, 1.6F);
    }
  }

  void add_ground(float pavement, bool is_town) const {
    Random& random = builder.random;
    builder.add(Shape::Box, {place(pavement / 2, 0)}, {0, -1, 0},
                {pavement / 2, 1 + random.uniform(0, 0.16F), 400}, ground_material(builder, is_town));
    const Material land = ground_material(builder, is_town && random.chance(0.5F));
    builder.add(Shape::Box, {place(pavement + 200, 0)}, {0, -1, 0}, {200, 1, 400}, land);
    if (is_town || random.chance(0.4F)) return;
    const float bank = random.uniform(4, 15);
    builder.add(Shape::Ellipsoid, {place(pavement + 0.8F * bank, random.uniform(10, 60))},
                {0, -0.3F * bank, 0}, {bank, bank * random.uniform(0.35F, 0.65F), 70}, land);
  }

  void add_houses(float setback) const {
    Random& random = builder.random;
    line_with(random.uniform(10, 25), kStreetLength, [&](float z) {
      const Vec3 half_size{random.uniform(3, 6), random.log_uniform(1.4F, 8), random.uniform(4, 9)};
      add_house(builder,
                {place(setback + half_size.x + random.uniform(0, 3), z), turned(random.spread(0.3F))},
                half_size);
    });
  }

  void add_greenery(float pavement) const {
    Random& random = builder.random;
    if (random.chance(0.65F)) {
      const float depth = random.log_uniform(1, 25);
      line_with(random.log_uniform(5, 25), kStreetLength,
                [&](float z) { add_tree(builder, place(random.uniform(0.5F, 1 + depth), z)); });
    }
    if (random.chance(0.5F)) {
      const float size = random.log_uniform(0.7F, 3.5F);
      line_with(size * random.log_uniform(1.2F, 6), 25 * size, [&](float z) {
        const float radius = size * random.uniform(0.7F, 1.3F);
        add_bush(builder, place(pavement + radius * random.uniform(0.6F, 1.5F), z),
                 {radius, radius * random.uniform(0.7F, 1.4F), radius});
      });
    }
  }

  void add_everything(bool is_town) const {
    Random& random = builder.random;
    const float pavement = random.uniform(1, 4);
    add_ground(pavement, is_town);
    if (random.chance(is_town ? 0.85F : 0.1F)) add_houses(pavement + random.log_uniform(0.3F, 15));
    add_greenery(pavement);
    if (random.chance(0.4F)) {
      const float half_length = random.uniform(5, 25);
      add_fence(builder,
                {place(random.chance(0.7F) ? pavement : 0.3F, half_length + random.uniform(0, 15)),
                 turned(side * kQuarterTurn + random.spread(0.1F))},
                half_length);
    }
    line_with(random.log_uniform(8, 50), 70,
              [&](float z) { add_pole(builder, place(random.uniform(0.2F, pavement), z)); });
    if (!is_town || kerb < 3 || random.chance(0.45F)) return;
    const float yaw = random.one_of({0.0F, 0.0F, 2.0F, 1.0F}) * kQuarterTurn;
    const float from_kerb = yaw == kQuarterTurn ? 1.5F : -0.6F;
    line_with(random.uniform(6, 10), 50, [&](float z) {
      add_vehicle(builder, {place(from_kerb + random.spread(0.4F), z), turned(yaw + random.spread(0.1F))});
    });
  }
};

/// On the ground, below a random point of the picture.
Vec3 spot_in_view(SceneBuilder& builder, float nearest, float farthest) {
  return builder.random_ray().at(builder.random.log_uniform(nearest, farthest)) * Vec3{1, 0, 1};
}

/// A household thing that stands on the ground.
void add_stray_thing(SceneBuilder& builder, Vec3 foot, float size) {
  add_household_thing(builder, {foot + Vec3{0, 0.7F * size, 0}, turned(builder.random.angle())}, size);
}

void add_traffic(SceneBuilder& builder) {
  Random& random = builder.random;
  for (int count = random.integer(1, 5); count > 0; --count) {
    const float yaw =
        random.chance(0.8F) ? random.one_of({0.0F, 2 * kQuarterTurn}) + random.spread(0.3F) : random.angle();
    add_vehicle(builder, {spot_in_view(builder, 5.5F, 40), turned(yaw)});
  }
  for (int count = random.integer(-2, 3); count > 0; --count) add_pole(builder, spot_in_view(builder, 6, 45));
  for (int count = random.integer(-4, 3); count > 0; --count)
    add_person(builder, {spot_in_view(builder, 6, 35), turned(random.angle())});
  for (int count = random.integer(-2, 3); count > 0; --count) {
    const float size = random.log_uniform(0.25F, 1);
    add_stray_thing(builder, spot_in_view(builder, 7, 35), size);
  }
  if (random.chance(0.08F))
    add_fence(builder, {spot_in_view(builder, 7, 30), turned(random.spread(1))}, random.uniform(2, 10));
}

/// Woods and houses far away, so that the sky seldom reaches down to the ground.
void add_skyline(SceneBuilder& builder) {
  Random& random = builder.random;
  for (int count = random.integer(0, 10); count > 0; --count) {
    const Vec3 foot = spot_in_view(builder, 55, 250);
    const float size = random.uniform(4, 12);
    if (random.chance(0.65F)) {
      add_bush(builder, foot, {size, size * random.uniform(0.6F, 1.2F), size});
    } else {
      add_house(builder, {foot, turned(random.angle())}, {5, 0.5F * size, size});
    }
  }
}

/// The ground, with tufts whose blades hide other blades in each view.
void add_lawn(SceneBuilder& builder) {
  constexpr float kBladeSize = 0.015F;
  Random& random = builder.random;
  const Material grass = leaf_material(builder);
  Material soil = random.chance(0.5F) ? grass : builder.any_material({0, 0, 4});
  soil.grain_period = random.log_uniform(0.03F, 0.4F);
  builder.add(Shape::Box, {}, {0, -1, 0}, {400, 1, 400}, soil);
  const float grass_height = random.log_uniform(0.03F, 0.2F);
  for (int count = random.integer(-30, 120); count > 0; --count) {
    const Vec3 foot = spot_in_view(builder, 1.5F, 9);
    const float radius = random.uniform(0.2F, 0.6F);
    add_leaves(builder, foot, {radius, grass_height, radius}, kBladeSize, random.uniform(0.3F, 0.9F), grass);
  }
}

void fill_garden(SceneBuilder& builder) {
  Random& random = builder.random;
  for (int count = random.integer(2, 14); count > 0; --count) {
    const Vec3 foot = spot_in_view(builder, 3, 14);
    add_stray_thing(builder, foot, random.log_uniform(0.15F, 0.8F));
  }
  for (int count = random.integer(0, 5); count > 0; --count) {
    const Vec3 foot = spot_in_view(builder, 4, 20);
    add_bush(builder, foot, all(random.log_uniform(0.3F, 1.5F)));
  }
  for (int count = random.integer(0, 5); count > 0; --count) add_tree(builder, spot_in_view(builder, 5, 40));
  for (int count = random.integer(-1, 2); count > 0; --count)
    add_person(builder, {spot_in_view(builder, 2.5F, 12), turned(random.angle())});
  if (random.chance(0.5F)) add_fence(builder, {spot_in_view(builder, 4, 15), turned(random.spread(1.2F))}, 8);
  if (random.chance(0.6F)) {
    const Pose plot{spot_in_view(builder, 14, 35), turned(random.angle())};
    add_house(builder, plot, {5, random.uniform(2, 6), 7});
  }
}

}  // namespace

SceneBuilder random_street(Random& random, int width, int height) {
  const float focal = random.log_uniform(450, 1100);
  // The picture is a window of a much wider one.
  const Camera camera{
      .position = {0, random.uniform(1.1F, 2), 0},
      .rotation = turned(random.spread(0.4F), random.spread(0.05F), random.spread(0.06F)),
      .width = width,
      .height = height,
      .focal = focal,
      .cx = 0.5F * static_cast<float>(width) + random.uniform(-0.65F, 0.65F) * focal,
      .cy = static_cast<float>(height) *
            (random.chance(0.75F) ? random.uniform(0.25F, 0.55F) : random.uniform(0.45F, 0.85F))};
  SceneBuilder builder{.random = random, .camera = camera, .plain_share = random.uniform(0.1F, 0.6F)};
  add_daylight(builder);
  const bool is_town = random.chance(0.65F);
  const Roadside left{builder, -1, random.uniform(2.5F, 11)};
  const Roadside right{builder, 1, random.log_uniform(2, 8)};
  add_road(builder, -left.kerb, right.kerb);
  left.add_everything(is_town);
  right.add_everything(is_town);
  add_traffic(builder);
  add_skyline(builder);
  return builder;
}

SceneBuilder random_garden(Random& random, int width, int height) {
  SceneBuilder builder{random};
  builder.camera = {
      .position = {0, random.log_uniform(0.4F, 2), 0},
      .rotation = turned(random.spread(0.4F), random.uniform(-0.5F, 0.05F), random.spread(0.2F)),
      .width = width,
      .height = height,
      .focal = random.log_uniform(350, 1000),
      .cx = 0.5F * static_cast<float>(width),
      .cy = 0.5F * static_cast<float>(height)};
  builder.plain_share = random.uniform(0, 0.4F);
  add_daylight(builder);
  add_lawn(builder);
  fill_garden(builder);
  add_skyline(builder);
  return builder;
}

}  // namespace vergence::trace
