#include "app/synthetic/props.h"

namespace vergence::trace {
namespace {

Material car_paint(SceneBuilder& builder) {
  Random& random = builder.random;
  return {.color = random.chance(0.7F) ? all(random.one_of({0.008F, 0.02F, 0.06F, 0.3F, 0.45F, 0.8F}))
                                       : builder.random_color(),
          .second_color = all(random.log_uniform(0.004F, 0.03F)),
          .share = random.uniform(0.04F, 0.12F),
          .grain = random.chance(0.5F) ? 0 : random.log_uniform(0.02F, 0.25F),
          .grain_period = 0.4F,
          .highlight = random.log_uniform(0.5F, 10),
          .sharpness = random.log_uniform(100, 1500),
          .mirror = random.log_uniform(0.025F, 0.2F),
          .seed = random.bits()};
}

void add_wheels(SceneBuilder& builder, const Pose& pose, Vec3 half_size, float radius) {
  const Material wheel{.pattern = Pattern::Wheel,
                       .color = all(0.015F),
                       .second_color = all(builder.random.uniform(0.05F, 0.6F)),
                       .grain = 0.3F,
                       .grain_period = 0.1F};
  for (const float side : {-1.0F, 1.0F}) {
    for (const float end : {-0.6F, 0.6F})
      builder.add(Shape::Cylinder, pose, {side * (half_size.x - 0.11F), radius, end * half_size.z},
                  {radius, 0.11F, radius}, wheel, turned(0, 0, kQuarterTurn));
  }
}

/// The glazed upper part, with seats inside. `belt` is the height at which it leaves the body.
void add_cabin(SceneBuilder& builder, const Pose& pose, Vec3 body, float belt, bool is_van, Material paint) {
  Random& random = builder.random;
  const bool has_boot = !is_van && random.chance(0.35F);
  const float front = body.z * (is_van ? random.uniform(0.65F, 0.9F) : random.uniform(0.5F, 0.7F));
  const float back = -body.z * (has_boot ? 0.85F : 0.99F);
  const float roof = belt + (is_van ? random.uniform(0.6F, 1) : random.uniform(0.45F, 0.62F));
  const float bottom = belt - 0.25F;
  paint.pattern = Pattern::CarCabin;
  paint.transparency = random.chance(0.8F) ? random.uniform(0.1F, 0.7F) : 0;
  Solid& cabin = builder.add(Shape::Rounded, pose, {0, (roof + bottom) / 2, (front + back) / 2},
                             {0.99F * body.x, (roof - bottom) / 2, (front - back) / 2}, paint);
  cabin.side_lean = random.uniform(0.07F, 0.13F);
  cabin.front_lean = is_van ? random.uniform(0.08F, 0.2F) : random.uniform(0.24F, 0.34F);
  cabin.back_lean = has_boot ? random.uniform(0.2F, 0.3F) : random.uniform(0.02F, is_van ? 0.06F : 0.18F);

  const Material cloth{.color = all(random.log_uniform(0.01F, 0.1F)), .grain = 0.5F, .grain_period = 0.2F};
  builder.add(Shape::Rounded, pose, {0, belt - 0.02F, (front + back) / 2},
              {0.85F * body.x, 0.05F, 0.41F * (front - back)}, cloth);
  for (const float side : {-0.36F, 0.36F}) {
    for (const float row : {-0.05F, -0.45F})
      builder.add(Shape::Rounded, pose, {side, belt + 0.08F, row * body.z},
                  {0.15F, random.uniform(0.12F, 0.26F), 0.07F}, cloth);
  }
  paint.pattern = Pattern::Plain;
  paint.transparency = 0;
  for (const float side : {-1.0F, 1.0F})
    builder.add(Shape::Rounded, pose, {side * (body.x + 0.05F), belt + 0.06F, 0.6F * front},
                {0.11F, 0.065F, 0.05F}, paint);
}

}  // namespace

void add_vehicle(SceneBuilder& builder, const Pose& pose) {
  Random& random = builder.random;
  const bool is_van = random.chance(0.2F);
  const float clearance = random.uniform(0.16F, 0.26F);
  const float belt = is_van ? random.uniform(1.05F, 1.3F) : random.uniform(0.88F, 1.08F);
  const Vec3 half_size{random.uniform(0.83F, 0.96F), (belt - clearance) / 2,
                       random.uniform(1.8F, 2.4F) + (is_van ? 0.3F : 0)};
  Material paint = car_paint(builder);
  paint.pattern = Pattern::CarBody;
  Solid& body = builder.add(Shape::Rounded, pose, {0, clearance + half_size.y, 0}, half_size, paint);
  body.side_lean = random.uniform(0, 0.02F);
  body.front_lean = random.uniform(0.01F, 0.05F);
  body.back_lean = random.uniform(0, 0.025F);
  add_wheels(builder, pose, half_size, random.uniform(0.3F, 0.35F));
  add_cabin(builder, pose, half_size, belt, is_van, paint);
  if (!is_van || random.chance(0.5F)) return;
  const Vec3 load{random.uniform(1, 1.25F), random.uniform(0.8F, 1.4F), random.uniform(1.8F, 4)};
  Material canvas = builder.any_material(pose.origin);
  canvas.stickers = 0.4F;
  builder.add(random.one_of({Shape::Box, Shape::Rounded}), pose, {0, 0.6F + load.y, 0.3F - load.z}, load,
              canvas);
}

}  // namespace vergence::trace
