// Random values that depend only on their place, so that both views and both devices see the same ones.
#pragma once

#include "gpu/trace/vector.h"

namespace vergence::trace {

VERGENCE_HD inline uint32_t hash_cell(int x, int y, uint32_t seed) {
  uint32_t bits =
      static_cast<uint32_t>(x) * 0x9E3779B1U + static_cast<uint32_t>(y) * 0x7FEB352DU + seed * 0x632BE5ABU;
  bits = (bits ^ bits >> 15) * 0x846CA68BU;
  bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
  return bits ^ bits >> 16;
}

/// From 0 to 1.
VERGENCE_HD inline float random_at(int x, int y, uint32_t seed) {
  return static_cast<float>(hash_cell(x, y, seed) >> 8) * (1.0F / (1 << 24));
}

/// Three coarse values from 0 to 1, for the price of one.
VERGENCE_HD inline Vec3 random_triple_at(int x, int y, uint32_t seed) {
  const uint32_t bits = hash_cell(x, y, seed);
  return Vec3{static_cast<float>(bits & 1023), static_cast<float>(bits >> 10 & 1023),
              static_cast<float>(bits >> 22)} *
         (1.0F / 1023);
}

VERGENCE_HD inline int cell_of(float coordinate) {
  return static_cast<int>(std::floor(coordinate));
}

VERGENCE_HD inline float ease(float share) {
  return share * share * (3 - 2 * share);
}

/// Smooth, from −0.5 to 0.5, with a wavelength of about 2.
VERGENCE_HD inline float value_noise(float u, float v, uint32_t seed) {
  const int x = cell_of(u);
  const int y = cell_of(v);
  const float along = ease(fraction(u));
  return mix(mix(random_at(x, y, seed), random_at(x + 1, y, seed), along),
             mix(random_at(x, y + 1, seed), random_at(x + 1, y + 1, seed), along), ease(fraction(v))) -
         0.5F;
}

VERGENCE_HD inline float value_noise(Vec3 at, uint32_t seed) {
  const uint32_t layer = seed + cell_of(at.z);
  return mix(value_noise(at.x, at.y, layer), value_noise(at.x, at.y, layer + 1), ease(fraction(at.z)));
}

/// A point on a surface, with the size of a pixel there.
struct Texel {
  float u;
  float v;
  float footprint;

  VERGENCE_HD Texel in_periods(float width, float aspect = 1) const {
    return {u / width, v / (width * aspect), footprint / (width * std::min(1.0F, aspect))};
  }
};

/// Octaves that are finer than a pixel are left out, because the two cameras would alias them differently.
VERGENCE_HD inline float fractal_noise(Texel at, float roughness, uint32_t seed) {
  float sum = 0;
  float strength = 1;
  for (int octave = 0; octave < 7 && at.footprint < 1; ++octave) {
    sum += strength * saturate(2 - 2 * at.footprint) * value_noise(at.u, at.v, seed + octave);
    // Each octave is 2.3 times as fine, and turned so that no lattice shows.
    at = {1.84F * at.u - 1.38F * at.v, 1.38F * at.u + 1.84F * at.v, 2.3F * at.footprint};
    strength *= roughness;
  }
  return sum;
}

/// How much of the footprint is covered by stripes that fill the first `share` of each unit.
VERGENCE_HD inline float stripe_cover(float position, float share, float footprint) {
  const auto covered_up_to = [share](float end) {
    return std::floor(end) * share + std::min(fraction(end), share);
  };
  const float start = fraction(position);
  const float reach = std::max(0.3F * footprint, 1e-4F);
  return (covered_up_to(start + reach) - covered_up_to(start - reach)) / (2 * reach);
}

}  // namespace vergence::trace
