#include "app/synthetic/props.h"

namespace vergence::trace {
namespace {

Shape any_shape(Random& random) {
  return random.one_of(
      {Shape::Box, Shape::Box, Shape::Rounded, Shape::Rounded, Shape::Cylinder, Shape::Ellipsoid});
}

void add_legs(SceneBuilder& builder, const Pose& pose, Vec3 corner, const Material& material) {
  const float thickness = corner.x * builder.random.uniform(0.03F, 0.11F);
  const Shape shape = builder.random.one_of({Shape::Box, Shape::Cylinder});
  for (const Vec3 side : {Vec3{1, -1, 1}, Vec3{1, -1, -1}, Vec3{-1, -1, 1}, Vec3{-1, -1, -1}})
    builder.add(shape, pose, corner * side, {thickness, corner.y, thickness}, material);
}

void add_blocks(SceneBuilder& builder, const Pose& pose, float size) {
  Random& random = builder.random;
  Material material = builder.any_material(pose.origin);
  const int count = random.chance(0.5F) ? 1 : random.integer(2, 4);
  for (int i = 0; i < count; ++i) {
    const Vec3 half_size =
        Vec3{random.log_uniform(0.25F, 1.2F), random.log_uniform(0.25F, 1.2F), random.log_uniform(0.15F, 1)} *
        size;
    Solid& block =
        builder.add(any_shape(random), pose, builder.random_offset(i == 0 ? 0 : 1.5F * size), half_size,
                    material, random.chance(0.7F) ? Rotation{} : builder.random_rotation());
    if (random.chance(0.4F)) block.side_lean = block.front_lean = block.back_lean = random.uniform(0, 0.35F);
    if (random.chance(0.4F)) material = builder.any_material(pose.origin);
  }
}

/// Soft and uneven, as a bag, a toy or a heap of cloth is.
void add_lump(SceneBuilder& builder, const Pose& pose, float size) {
  Random& random = builder.random;
  const Material material = builder.any_material(pose.origin);
  for (int count = random.integer(4, 14); count > 0; --count) {
    const Vec3 half_size =
        Vec3{random.uniform(0.3F, 0.8F), random.uniform(0.15F, 0.6F), random.uniform(0.15F, 0.5F)} * size;
    builder.add(random.one_of({Shape::Ellipsoid, Shape::Rounded}), pose, builder.random_offset(size),
                half_size, material, builder.random_rotation());
  }
}

void add_table(SceneBuilder& builder, const Pose& pose, float size) {
  Random& random = builder.random;
  const Material top = builder.any_material(pose.origin);
  builder.add(random.one_of({Shape::Box, Shape::Box, Shape::Cylinder}), pose, {},
              Vec3{1.4F, random.uniform(0.02F, 0.08F), 0.9F} * size, top);
  add_legs(builder, pose, Vec3{1.1F, random.uniform(0.5F, 1), 0.6F} * size,
           random.chance(0.5F) ? top : builder.plain_material(pose.origin));
  for (int count = random.integer(0, 4); count > 0; --count) {
    const float small = size * random.uniform(0.12F, 0.35F);
    const Vec3 place{size * random.uniform(-1.1F, 1.1F), 0.6F * small, size * random.uniform(-0.7F, 0.7F)};
    add_blocks(builder, {pose.to_world(place), pose.rotation * turned(random.angle())}, small);
  }
}

void add_chair(SceneBuilder& builder, const Pose& pose, float size) {
  Random& random = builder.random;
  const Material material = builder.any_material(pose.origin);
  const Rotation recline = turned(0, -random.uniform(0, 0.4F));
  builder.add(Shape::Rounded, pose, {}, Vec3{0.7F, random.uniform(0.04F, 0.2F), 0.7F} * size, material);
  add_legs(builder, pose, all(0.6F * size), material);
  builder.add(Shape::Box, pose, recline.to_world({0, 1.5F * size, 0}) + Vec3{0, 0, 0.65F * size},
              Vec3{0.7F, 0.1F, 0.04F} * size, material, recline);
  Solid& back =
      builder.add(Shape::Box, pose, recline.to_world({0, 0.75F * size, 0}) + Vec3{0, 0, 0.65F * size},
                  Vec3{0.7F, 0.75F, 0.02F} * size, material, recline);
  back.cutout = random.one_of({Cutout::None, Cutout::Slats, Cutout::Slats, Cutout::Grid});
  back.cell = size * random.uniform(0.2F, 0.5F);
  back.fill = random.uniform(0.2F, 0.85F);
}

void add_shelf(SceneBuilder& builder, const Pose& pose, float size) {
  Random& random = builder.random;
  const Material wood = builder.any_material(pose.origin);
  const Vec3 half = Vec3{1.4F, 1.8F, random.uniform(0.3F, 0.6F)} * size;
  const float board = size * random.uniform(0.02F, 0.07F);
  for (const float side : {-1.0F, 1.0F})
    builder.add(Shape::Box, pose, {side * half.x, 0, 0}, {board, half.y, half.z}, wood);
  if (random.chance(0.6F)) builder.add(Shape::Box, pose, {0, 0, half.z}, {half.x, half.y, board}, wood);
  const float fullness = random.uniform(0, 0.9F);
  for (const float level : {-1.0F, -0.33F, 0.33F, 1.0F}) {
    builder.add(Shape::Box, pose, {0, level * half.y, 0}, {half.x, board, half.z}, wood);
    for (float x = -half.x; x < 0.8F * half.x;) {
      const Vec3 book{size * random.log_uniform(0.04F, 0.35F), size * random.uniform(0.2F, 0.5F),
                      half.z * random.uniform(0.5F, 1)};
      if (random.chance(fullness))
        builder.add(random.chance(0.75F) ? Shape::Box : any_shape(random), pose,
                    {x + book.x, level * half.y + book.y, 0}, book, builder.any_material(pose.origin));
      x += 2.1F * book.x;
    }
  }
}

/// A cup, a bin or a basket.
void add_vessel(SceneBuilder& builder, const Pose& pose, float size) {
  Random& random = builder.random;
  const float radius = size * random.uniform(0.4F, 0.9F);
  Solid& vessel =
      builder.add(random.one_of({Shape::Cylinder, Shape::Box}), pose, {},
                  {radius, size * random.uniform(0.4F, 1.1F), radius}, builder.any_material(pose.origin));
  vessel.cutout = Cutout::OpenTop;
}

void add_perforated(SceneBuilder& builder, const Pose& pose, float size) {
  Random& random = builder.random;
  const float pixel = builder.pixel_at(pose.origin);
  const Vec3 half_size{size * random.uniform(0.8F, 1.8F), size * random.uniform(0.8F, 1.8F),
                       random.chance(0.6F) ? pixel : size};
  Solid& solid = builder.add(random.one_of({Shape::Box, Shape::Ellipsoid}), pose, {}, half_size,
                             builder.any_material(pose.origin));
  solid.cutout = random.one_of(
      {Cutout::Ragged, Cutout::Ragged, Cutout::Ragged, Cutout::Slats, Cutout::Grid, Cutout::Mesh});
  solid.cell = pixel * random.log_uniform(12, 70);
  solid.fill = solid.cutout == Cutout::Ragged ? random.uniform(0.3F, 0.65F) : random.uniform(0.08F, 0.55F);
}

/// Straight sticks and pipes, or a cable that bends.
void add_rods(SceneBuilder& builder, const Pose& pose, float size) {
  Random& random = builder.random;
  const Material material = builder.any_material(pose.origin);
  const float radius = builder.pixel_at(pose.origin) * random.log_uniform(0.7F, 7);
  const bool bends = random.chance(0.45F);
  const Vec3 curl = builder.random_offset(0.7F);
  Vec3 from = pose.to_world({0, -size, 0});
  Vec3 heading = pose.rotation.y;
  for (int count = bends ? 12 : random.integer(1, 4); count > 0; --count) {
    const Vec3 to = from + heading * (size * (bends ? 0.35F : random.uniform(1.5F, 4)));
    builder.add_rod(from, to, radius, material);
    from = bends || random.chance(0.5F) ? to : from + builder.random_offset(size);
    heading = normalized(
        heading + (bends ? cross(heading, curl) + builder.random_offset(0.3F) : builder.random_offset(2)));
  }
}

void add_bicycle(SceneBuilder& builder, const Pose& pose, float size) {
  Random& random = builder.random;
  const Material frame = builder.plain_material(pose.origin);
  Material tyre = builder.plain_material(pose.origin);
  tyre.color = all(random.log_uniform(0.01F, 0.2F));
  const float rim = random.uniform(0.2F, 0.5F);
  const Vec3 saddle = pose.to_world(Vec3{-0.4F, 1.1F, 0} * size);
  const Vec3 handlebar = pose.to_world(Vec3{0.8F, 1.3F, 0} * size);
  for (const float end : {-1.1F, 1.1F}) {
    Solid& wheel = builder.add(Shape::Cylinder, pose, {end * size, 0, 0},
                               Vec3{0.75F, 0.1F * rim, 0.75F} * size, tyre, turned(0, kQuarterTurn));
    wheel.cutout = Cutout::Spokes;
    wheel.fill = rim;
    builder.add_rod(pose.to_world({end * size, 0, 0}), end < 0 ? saddle : handlebar, 0.04F * size, frame);
  }
  for (const auto& [from, to] :
       {std::pair(saddle, handlebar), {saddle, pose.origin}, {pose.origin, handlebar}})
    builder.add_rod(from, to, 0.05F * size, frame);
}

void add_plant(SceneBuilder& builder, const Pose& pose, float size) {
  Random& random = builder.random;
  const Vec3 pot = pose.to_world({0, -size, 0});
  const Material leaves = leaf_material(builder);
  add_vessel(builder, {pot, pose.rotation}, 0.5F * size);
  for (int count = random.integer(1, 5); count > 0; --count)
    builder.add_rod(pot, pose.to_world({0, size, 0}) + builder.random_offset(size), 0.02F * size, leaves);
  add_leaves(builder, pose.to_world({0, 0.5F * size, 0}), all(1.3F * size),
             size * random.log_uniform(0.15F, 0.5F), random.uniform(0.25F, 0.9F), leaves);
}

}  // namespace

void add_household_thing(SceneBuilder& builder, const Pose& pose, float size) {
  // The more often a kind is listed, the more often it is met.
  const auto add =
      builder.random.one_of({add_blocks, add_blocks, add_blocks, add_blocks, add_blocks, add_blocks, add_lump,
                             add_lump, add_rods, add_rods, add_rods, add_perforated, add_perforated,
                             add_table, add_chair, add_shelf, add_vessel, add_bicycle, add_plant});
  add(builder, pose, size);
}

}  // namespace vergence::trace
