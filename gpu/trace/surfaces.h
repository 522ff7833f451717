// The colour and the gloss of a point on a solid, and of the sky.
#pragma once

#include "gpu/trace/shapes.h"

namespace vergence::trace {

struct Surface {
  Vec3 color;
  float mirror = 0;
  float transparency = 0;
};

/// `at` is in widths of the photograph.
VERGENCE_HD inline Vec3 photograph_color(const Album& album, uint32_t choice, Texel at) {
  const uint8_t* pixels = album.pixels + size_t{choice % album.count} * Album::kBytesEach;
  int side = Album::kSide;
  for (int level = 1; level < Album::kLevels && at.footprint * side > 1.6F; ++level) {
    pixels += 3 * side * side;
    side /= 2;
  }
  const auto pixel = [&](int x, int y) {
    const auto mirrored = [side](int index) {
      return std::min(side - 1, std::abs(std::abs(index) % (2 * side) - side));
    };
    const uint8_t* rgb = pixels + 3 * (mirrored(y) * side + mirrored(x));
    return Vec3{static_cast<float>(rgb[0]), static_cast<float>(rgb[1]), static_cast<float>(rgb[2])};
  };
  const float u = at.u * side - 0.5F;
  const float v = at.v * side - 0.5F;
  const int x = cell_of(u);
  const int y = cell_of(v);
  const Vec3 color = mix(mix(pixel(x, y), pixel(x + 1, y), fraction(u)),
                         mix(pixel(x, y + 1), pixel(x + 1, y + 1), fraction(u)), fraction(v));
  return color * color * (1.0F / (255 * 255));
}

VERGENCE_HD inline Vec3 tile_color(const Material& material, Texel at) {
  const bool is_bonded = material.seed % 2 == 0;
  const float u = at.u + (is_bonded ? 0.5F * std::floor(at.v) : 0);
  const float unevenness = 0.2F * static_cast<float>(material.seed / 2 % 4) * saturate(1.5F - at.footprint);
  const float shade = 1 + unevenness * (random_at(cell_of(u), cell_of(at.v), material.seed) - 0.5F);
  const float joint = std::max(stripe_cover(u, material.share, at.footprint),
                               stripe_cover(at.v, material.share, at.footprint));
  return mix(material.color * shade, material.second_color, joint);
}

/// How much ink there is, for letters that are a unit high.
VERGENCE_HD inline float ink_at(Texel at, uint32_t seed) {
  const int line = cell_of(at.v);
  const bool is_word = fraction(at.v) < 0.65F && random_at(cell_of(at.u / 3), line, seed) < 0.7F;
  if (!is_word) return 0;
  const float stroke = saturate(0.5F + 8 * value_noise(5 * at.u, 3 * at.v, seed));
  return mix(stroke, 0.5F, saturate(4 * at.footprint - 1));
}

VERGENCE_HD inline Surface facade_surface(const Material& material, Texel at) {
  const auto within = [&](float margin) {
    return stripe_cover(at.u - margin, material.share - 2 * margin, at.footprint) *
           stripe_cover(at.v - margin, 0.5F - 2 * margin, at.footprint);
  };
  const float glass = within(0.025F);
  const float curtain = square(square(random_at(cell_of(at.u), cell_of(at.v), material.seed)));
  const Vec3 framed = mix(material.color, all(0.7F), within(0));
  return {mix(framed, material.second_color + all(0.3F * curtain), glass), material.mirror * glass};
}

VERGENCE_HD inline Vec3 road_color(const Material& material, Texel at) {
  const bool is_dashed = cell_of(at.u) % 2 == 0;
  const float line = stripe_cover(at.u, material.share, at.footprint) *
                     (is_dashed ? stripe_cover(at.v / 2, 0.45F, at.footprint) : 1);
  // Tyres wear tracks along the road, and repairs leave patches.
  const float tracks = 0.35F * value_noise(5 * at.u, 0.15F * at.v, material.seed);
  const float patch = random_at(cell_of(2 * at.u), cell_of(0.8F * at.v), material.seed) < 0.08F ? -0.25F : 0;
  return mix(material.color * (1 + tracks + patch), material.second_color, line);
}

VERGENCE_HD inline Surface car_body_surface(const Material& material, const Hit& hit, Texel at) {
  const Vec3 point = hit.point;
  const Vec3 away = absolute(point);
  const Vec3 style = random_triple_at(0, 0, material.seed);
  const Surface paint{material.color, material.mirror};
  const Surface plastic{all(0.02F)};
  if (point.y < -0.85F + 0.4F * style.x) return plastic;
  if (away.z > 0.86F) {
    if (away.x < 0.29F && std::abs(point.y + 0.3F - 0.5F * style.y) < 0.15F)
      return {all(0.75F * (1 - ink_at(at.in_periods(0.13F), material.seed)))};
    if (away.x > 0.45F + 0.2F * style.z && std::abs(point.y - 0.45F) < 0.15F + 0.15F * style.y) {
      const Vec3 lamp = point.z > 0 ? all(0.5F) : Vec3{0.5F, 0.02F, 0.01F};
      return {lamp * (1 + 1.5F * value_noise(15 * at.u, 15 * at.v, material.seed)), material.mirror};
    }
    const bool is_grille = point.z > 0 && away.x < 0.42F && std::abs(point.y - 0.35F) < 0.2F;
    return is_grille || std::abs(point.y + 0.1F) < 0.015F ? plastic : paint;
  }
  const float arch = length(Vec3{0, point.y + 0.7F, away.z - 0.6F} * hit.solid->half_size);
  const float door = fraction(2.1F * point.z + style.x);
  const bool is_seam = away.z < 0.55F && door < 0.012F;
  const bool is_handle = away.z < 0.5F && std::abs(door - 0.15F) < 0.08F && std::abs(point.y - 0.55F) < 0.05F;
  return away.x > 0.8F && (arch < 0.39F || is_seam || is_handle) ? plastic : paint;
}

VERGENCE_HD inline Surface car_cabin_surface(const Material& material, const Hit& hit) {
  const Vec3 extents = rounded_extents(*hit.solid, hit.point);
  const bool is_corner = std::abs(extents.x - extents.z) < material.share;
  if (hit.point.y > 0.78F || is_corner) return {material.color, material.mirror};
  const bool is_pillar = extents.x > extents.z && std::abs(hit.point.z + 0.1F) < 0.04F;
  return {material.second_color, material.mirror + 0.03F, is_pillar ? 0 : material.transparency};
}

VERGENCE_HD inline Vec3 wheel_color(const Material& material, Vec3 point) {
  const float radius = length({point.x, 0, point.z});
  const bool is_gap =
      radius > 0.2F && radius < 0.58F &&
      std::abs(point.x * point.z * (square(point.x) - square(point.z))) > 0.17F * square(square(radius));
  return radius < 0.66F && !is_gap ? material.second_color : material.color;
}

/// `at` is in metres.
VERGENCE_HD inline Surface pattern_surface(const Material& material, const Album& album, const Hit& hit,
                                           Texel at) {
  const Texel scaled = at.in_periods(material.period, material.aspect);
  Vec3 color = material.color;
  switch (material.pattern) {
    case Pattern::Plain:
      break;
    case Pattern::Photograph:
      if (album.count > 0) {
        color = photograph_color(album, material.seed, scaled);
        break;
      }
      [[fallthrough]];
    case Pattern::Clouds:
      color = mix(color, material.second_color,
                  saturate(0.5F + 1.5F * fractal_noise(scaled, material.roughness, material.seed)));
      break;
    case Pattern::Stripes:
      color =
          mix(color, material.second_color,
              stripe_cover(material.seed % 2 == 0 ? scaled.u : scaled.v, material.share, scaled.footprint));
      break;
    case Pattern::Tiles:
      color = tile_color(material, scaled);
      break;
    case Pattern::Print:
      color = mix(color, material.second_color, ink_at(scaled, material.seed));
      break;
    case Pattern::Road:
      color = road_color(material, scaled);
      break;
    case Pattern::Wheel:
      color = wheel_color(material, hit.point);
      break;
    case Pattern::Facade:
      return facade_surface(material, scaled);
    case Pattern::CarBody:
      return car_body_surface(material, hit, at);
    case Pattern::CarCabin:
      return car_cabin_surface(material, hit);
  }
  return {mix(material.color, color, material.contrast), material.mirror, material.transparency};
}

/// Edges within a surface that are no edges in depth. `at` is in the cells that may each have one.
VERGENCE_HD inline Vec3 with_sticker(Vec3 color, const Material& material, const Album& album, Texel at) {
  const int x = cell_of(at.u);
  const int y = cell_of(at.v);
  if (random_at(x, y, material.seed + 20) > material.stickers) return color;
  const Vec3 layout = random_triple_at(x, y, material.seed + 21);
  if (std::abs(fraction(at.u) - 0.5F) > 0.05F + 0.4F * layout.x ||
      std::abs(fraction(at.v) - 0.5F) > 0.05F + 0.4F * layout.y)
    return color;
  if (layout.z < 0.45F && album.count > 0)
    return photograph_color(album, hash_cell(x, y, material.seed), at.in_periods(1.5F));
  const Vec3 paper = mix(material.second_color, all(0.8F), layout.x);
  return layout.z < 0.75F ? paper * (1 - 0.9F * ink_at(at.in_periods(0.1F), material.seed)) : paper;
}

/// `normal` is that of normal_at, and `footprint` the size of a pixel there in metres.
VERGENCE_HD inline Surface surface_at(const Album& album, const Hit& hit, Vec3 normal, float footprint) {
  const Material& material = hit.solid->material;
  // The pattern is projected along the axis that is nearest to the normal.
  const Vec3 place = hit.point * hit.solid->half_size + material.offset;
  const Vec3 facing = absolute(normal);
  const float most = greatest(facing);
  const Texel at{facing.x == most ? place.z : place.x, facing.y == most ? place.z : place.y, footprint};
  Surface surface = pattern_surface(material, album, hit, at);
  if (material.stickers > 0)
    surface.color = with_sticker(surface.color, material, album, at.in_periods(3 * material.grain_period));
  if (material.grain > 0) {
    const float noise =
        fractal_noise(at.in_periods(material.grain_period), material.roughness, material.seed + 10);
    surface.color = surface.color * std::max(0.1F, 1 + material.grain * noise);
  }
  return surface;
}

/// `direction` is a unit vector.
VERGENCE_HD inline Vec3 sky_color(const Sky& sky, Vec3 direction) {
  const float height = std::abs(direction.y);
  const Vec3 clear = mix(sky.horizon, sky.zenith, saturate(2.5F * height));
  if (sky.cloudiness == 0) return clear;
  // The clouds lie on a ceiling, and so shrink towards the horizon.
  const float scale = 2 / (height + 0.2F);
  const float noise = fractal_noise({scale * direction.x, scale * direction.z, 0.03F}, 0.5F, sky.seed);
  return mix(clear, sky.cloud_color * (1 - 0.4F * noise), saturate(3 * (noise + sky.cloudiness - 0.4F)));
}

}  // namespace vergence::trace
