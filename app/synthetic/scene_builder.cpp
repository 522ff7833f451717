#include "app/synthetic/scene_builder.h"

namespace vergence::trace {

Solid& SceneBuilder::add(Shape shape, const Pose& pose, Vec3 centre, Vec3 half_size, const Material& material,
                         const Rotation& turn) {
  scene.solids.push_back({shape, pose.to_world(centre), half_size, pose.rotation * turn, material});
  return scene.solids.back();
}

void SceneBuilder::add_rod(Vec3 from, Vec3 to, float radius, const Material& material) {
  const Vec3 along = normalized(to - from);
  const Vec3 across = normalized(cross(along, {0.31F, 0.12F, 0.94F}));
  const Pose pose{mix(from, to, 0.5F), {across, along, cross(across, along)}};
  add(Shape::Cylinder, pose, {}, {radius, length(to - from) / 2 + radius / 2, radius}, material);
}

Ray SceneBuilder::random_ray() {
  const float column = random.uniform(-0.1F, 1.2F) * static_cast<float>(camera.width);
  return camera.ray(column, random.uniform(-0.1F, 1.1F) * static_cast<float>(camera.height));
}

Vec3 SceneBuilder::random_color() {
  const float lightness =
      random.chance(0.25F) ? random.uniform(0.55F, 0.9F) : random.log_uniform(0.02F, 0.8F);
  const float saturation = random.chance(0.55F) ? random.uniform(0, 0.2F) : random.uniform(0.2F, 1);
  const Vec3 absorbed{random.uniform(0, 1), random.uniform(0, 1), random.uniform(0, 1)};
  return (all(1) - absorbed * saturation) * lightness;
}

Material SceneBuilder::plain_material(Vec3 place) {
  return {.color = random_color(),
          .second_color = random_color(),
          .grain = random.chance(0.1F) ? 0 : random.log_uniform(0.03F, 0.35F),
          .grain_period = pixel_at(place) * random.log_uniform(8, 70),
          .roughness = random.uniform(0.55F, 1.05F),
          .highlight = random.chance(0.5F) ? random.log_uniform(0.05F, 2) : 0,
          .sharpness = random.log_uniform(6, 300),
          .mirror = random.chance(0.14F) ? random.log_uniform(0.01F, 0.2F) : 0,
          .offset = random_offset(3),
          .seed = random.bits()};
}

Material SceneBuilder::any_material(Vec3 place) {
  Material material = plain_material(place);
  if (random.chance(0.25F)) material.stickers = random.uniform(0.1F, 0.6F);
  if (random.chance(plain_share)) return material;
  material.contrast = random.chance(0.6F) ? 1 : random.log_uniform(0.08F, 1);
  material.grain *= 1.5F;
  material.share = random.chance(0.6F) ? random.uniform(0.03F, 0.15F) : random.uniform(0.2F, 0.5F);
  const float kind = random.uniform(0, 1);
  float pixels = random.log_uniform(7, 90);
  if (kind < 0.45F) {
    material.pattern = Pattern::Photograph;
    pixels = Album::kSide * random.log_uniform(0.35F, 2.2F);
  } else if (kind < 0.72F) {
    material.pattern = Pattern::Clouds;
    if (random.chance(0.4F)) material.aspect = std::pow(random.log_uniform(2, 10), random.sign());
  } else if (kind < 0.93F) {
    material.pattern = random.one_of({Pattern::Stripes, Pattern::Tiles});
    material.aspect = random.one_of({0.4F, 0.6F, 1.0F, 1.0F});
  } else {
    material.pattern = Pattern::Print;
    pixels = random.log_uniform(5, 40);
  }
  material.period = pixel_at(place) * pixels;
  return material;
}

}  // namespace vergence::trace
