#include "app/synthetic/props.h"

namespace vergence::trace {
namespace {

Material metal_material(SceneBuilder& builder, Vec3 place) {
  Material metal = builder.plain_material(place);
  if (builder.random.chance(0.7F)) metal.color = all(builder.random.log_uniform(0.02F, 0.6F));
  return metal;
}

void add_crash_barrier(SceneBuilder& builder, const Pose& pose, float half_length, const Material& metal) {
  for (const float height : {0.5F, 0.68F})
    builder.add(Shape::Rounded, pose, {0, height, -0.08F}, {half_length, 0.09F, 0.05F}, metal);
}

}  // namespace

Material leaf_material(SceneBuilder& builder) {
  Random& random = builder.random;
  const Vec3 green =
      Vec3{random.uniform(0.4F, 1.1F), 1, random.uniform(0.15F, 0.6F)} * random.log_uniform(0.05F, 0.35F);
  return {.color = random.chance(0.9F) ? green : builder.random_color(),
          .grain = random.uniform(0.3F, 1.3F),
          .grain_period = random.log_uniform(0.1F, 1),
          .roughness = 0.9F,
          .highlight = random.uniform(0, 0.4F),
          .sharpness = 15,
          .seed = random.bits()};
}

void add_leaves(SceneBuilder& builder, Vec3 centre, Vec3 half_size, float leaf_size, float fill,
                const Material& material) {
  Solid& crown =
      builder.add(Shape::Foliage, {centre, turned(builder.random.angle())}, {}, half_size, material);
  crown.material.seed = builder.random.bits();
  // Leaves much smaller than a pixel would be noise that differs between the views.
  crown.cell = std::max({leaf_size, 3 * builder.pixel_at(centre), greatest(half_size) / 20});
  crown.fill = fill;
}

void add_tree(SceneBuilder& builder, Vec3 foot) {
  Random& random = builder.random;
  const float radius = random.log_uniform(1.2F, 5);
  const float thickness = radius * random.uniform(0.04F, 0.1F);
  const Vec3 fork = foot + Vec3{random.spread(0.5F), random.uniform(1.3F, 3.5F), random.spread(0.5F)};
  const Material bark{.color = Vec3{1, 0.85F, 0.7F} * random.log_uniform(0.03F, 0.3F),
                      .grain = random.uniform(0.4F, 1.2F),
                      .grain_period = 0.25F,
                      .seed = random.bits()};
  builder.add_rod(foot, fork, thickness, bark);
  const Vec3 middle = fork + Vec3{0, 0.8F * radius, 0};
  const bool is_bare = random.chance(0.12F);
  for (int limbs = is_bare ? 6 : 3; limbs > 0; --limbs) {
    const Vec3 tip = middle + builder.random_offset(1.2F * radius);
    builder.add_rod(fork, tip, 0.45F * thickness, bark);
    for (int twigs = is_bare ? 3 : 0; twigs > 0; --twigs)
      builder.add_rod(mix(fork, tip, random.uniform(0.4F, 1)), tip + builder.random_offset(1.2F * radius),
                      0.15F * thickness, bark);
  }
  if (is_bare) return;
  const Vec3 crown = Vec3{1, random.uniform(0.9F, 1.5F), 1} * radius;
  add_leaves(builder, middle, crown, random.uniform(0.1F, 0.3F), random.uniform(0.25F, 1),
             leaf_material(builder));
}

void add_bush(SceneBuilder& builder, Vec3 foot, Vec3 half_size) {
  Random& random = builder.random;
  Material leaves = leaf_material(builder);
  const Vec3 centre = foot + Vec3{0, 0.5F * half_size.y, 0};
  add_leaves(builder, centre, half_size, random.uniform(0.05F, 0.14F), random.uniform(0.6F, 1), leaves);
  // A dark core stands for the twigs, and ends most rays early.
  leaves.color = leaves.color * 0.4F;
  leaves.grain = 1.5F;
  leaves.highlight = 0;
  builder.add(Shape::Ellipsoid, {centre}, {}, half_size * random.uniform(0.55F, 0.8F), leaves);
}

void add_pole(SceneBuilder& builder, Vec3 foot) {
  Random& random = builder.random;
  const Material metal = metal_material(builder, foot);
  const float height = random.one_of({1.0F, 2.5F, 3.0F, 7.0F}) * random.uniform(0.8F, 1.2F);
  const float radius = random.log_uniform(0.03F, 0.12F);
  const Vec3 top = foot + Vec3{random.spread(0.1F), height, 0};
  builder.add_rod(foot, top, radius, metal);
  if (height > 5) {
    builder.add_rod(top, top + Vec3{random.spread(4), 0.3F, 0}, 0.6F * radius, metal);
  } else if (height > 1.5F) {
    const Vec3 half_size{random.log_uniform(0.2F, 0.8F), random.chance(0.2F) ? 0.15F : 0.02F,
                         random.uniform(0.2F, 0.55F)};
    builder.add(random.one_of({Shape::Box, Shape::Cylinder}), {top, turned(random.spread(0.8F))},
                {0, -0.2F, -radius}, half_size, builder.any_material(foot), turned(0, kQuarterTurn));
  }
}

void add_person(SceneBuilder& builder, const Pose& pose) {
  Random& random = builder.random;
  const Material coat = builder.any_material(pose.origin);
  const Material trousers = metal_material(builder, pose.origin);
  const float stride = random.spread(0.5F);
  builder.add(Shape::Rounded, pose, {0, 1.18F, 0}, {0.2F, 0.33F, 0.13F}, coat);
  builder.add(Shape::Ellipsoid, pose, {0, 1.63F, 0}, {0.09F, 0.12F, 0.1F},
              builder.plain_material(pose.origin));
  for (const float side : {-1.0F, 1.0F}) {
    builder.add_rod(pose.to_world({0.1F * side, 0.9F, 0}), pose.to_world({0.12F * side, 0, stride * side}),
                    0.075F, trousers);
    builder.add_rod(pose.to_world({0.23F * side, 1.43F, 0}),
                    pose.to_world({0.3F * side, 0.85F, -stride * side}), 0.045F, coat);
  }
}

void add_fence(SceneBuilder& builder, const Pose& pose, float half_length) {
  Random& random = builder.random;
  const Material metal = metal_material(builder, pose.origin);
  const bool is_barrier = random.chance(0.25F);
  const float height = is_barrier ? 0.7F : random.uniform(0.8F, 2.2F);
  const float spacing = random.uniform(1.8F, 3.5F);
  for (int post = 0; post <= static_cast<int>(2 * half_length / spacing); ++post)
    builder.add(Shape::Box, pose, {static_cast<float>(post) * spacing - half_length, height / 2, 0},
                {0.04F, 0.52F * height, 0.04F}, metal);
  if (is_barrier) return add_crash_barrier(builder, pose, half_length, metal);

  const Cutout cutout =
      random.one_of({Cutout::None, Cutout::None, Cutout::Slats, Cutout::Slats, Cutout::Grid, Cutout::Mesh});
  const bool is_wall = cutout == Cutout::None;
  Solid& panel =
      builder.add(Shape::Box, pose, {0, height / 2, 0}, {half_length, height / 2, is_wall ? 0.1F : 0.008F},
                  is_wall ? builder.any_material(pose.origin) : metal);
  panel.cutout = cutout;
  panel.cell = random.log_uniform(0.1F, 0.35F);
  panel.fill = cutout == Cutout::Slats ? random.uniform(0.12F, 0.8F) : random.uniform(0.04F, 0.15F);
  for (const float level : {0.15F, 0.95F})
    builder.add(Shape::Box, pose, {0, level * height, 0}, {half_length, 0.025F, 0.025F}, metal);
}

void add_house(SceneBuilder& builder, const Pose& pose, Vec3 half_size) {
  Random& random = builder.random;
  Material wall = builder.any_material(pose.origin);
  if (random.chance(0.65F)) {
    wall.pattern = Pattern::Facade;
    wall.color = mix(wall.color, all(0.7F), random.uniform(0, 1));
    wall.second_color = all(random.log_uniform(0.005F, 0.06F));
    wall.period = random.uniform(1.8F, 4);
    wall.aspect = 3 / wall.period;
    wall.share = random.uniform(0.3F, 0.8F);
    wall.mirror = random.log_uniform(0.03F, 0.3F);
    wall.offset = {random.uniform(0, 3), half_size.y - 1, random.uniform(0, 3)};
  }
  builder.add(Shape::Box, pose, {0, half_size.y, 0}, half_size, wall);
  const Material trim = builder.any_material(pose.origin);
  if (random.chance(0.6F)) {
    // A box on its edge, half sunk into the house, is a gabled roof.
    const float slope = 0.74F * half_size.x;
    builder.add(Shape::Box, pose, {0, 2 * half_size.y, 0}, {slope, slope, 0.99F * half_size.z}, trim,
                turned(0, 0, kQuarterTurn / 2));
  }
  for (int count = random.integer(0, 3); count > 0; --count) {
    const Vec3 ledge{half_size.x + random.uniform(0.1F, 1.2F), random.log_uniform(0.1F, 1.5F),
                     half_size.z * random.log_uniform(0.03F, 1)};
    builder.add(Shape::Box, pose,
                {0, random.uniform(0, 2 * half_size.y), random.uniform(-1, 1) * (half_size.z - ledge.z)},
                ledge, random.chance(0.5F) ? wall : trim);
  }
}

}  // namespace vergence::trace
