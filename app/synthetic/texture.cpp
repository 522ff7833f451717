#include "app/synthetic/texture.h"

#include <algorithm>
#include <cmath>

namespace vergence {
namespace {

/// From −1 to 1.
float lattice_noise(int x, int y) {
  uint32_t bits = static_cast<uint32_t>(x) * 0x9E3779B1U + static_cast<uint32_t>(y) * 0x7FEB352DU;
  bits = (bits ^ bits >> 15) * 0x846CA68BU;
  return static_cast<float>((bits ^ bits >> 13) >> 8) / (1 << 23) - 1;
}

float smooth_noise(cv::Point2f at) {
  const int x = cvFloor(at.x);
  const int y = cvFloor(at.y);
  const auto mix = [](float a, float b, float t) { return a + (b - a) * t * t * (3 - 2 * t); };
  const auto along_row = [&](int row) {
    return mix(lattice_noise(x, row), lattice_noise(x + 1, row), at.x - static_cast<float>(x));
  };
  return mix(along_row(y), along_row(y + 1), at.y - static_cast<float>(y));
}

/// Noise from 3 m down to the footprint, stretched along x, where the footprint is longest.
float surface_grain(cv::Point2f place, cv::Point2f footprint, float stretch) {
  float sum = 0;
  for (int octave = 0; octave < 8; ++octave) {
    const float wavelength = 3.0F / static_cast<float>(1 << octave);
    const float visible = std::min(1.0F, wavelength / std::max(footprint.x / stretch, footprint.y) - 0.5F);
    if (visible <= 0) break;
    sum += visible * smooth_noise({place.x / (stretch * wavelength) + 17.3F * static_cast<float>(octave),
                                   place.y / wavelength});
  }
  return sum;
}

bool is_in_stripe(float position, float period, float length) {
  return position - period * std::floor(position / period) < length;
}

}  // namespace

cv::Vec3f road_color(cv::Point2f place, cv::Point2f footprint) {
  const bool is_marking =
      (std::abs(place.y + 1.7F) < 0.07F && is_in_stripe(place.x, 6, 3)) || std::abs(place.y - 2.5F) < 0.06F;
  const float grey = is_marking ? 0.85F : std::abs(place.y) > 5.2F ? 0.55F : 0.36F;
  return cv::Vec3f(1.04F, 1, 0.98F) * grey * (1 + 0.1F * surface_grain(place, footprint, 4));
}

cv::Vec3f wall_color(const cv::Vec3f& paint, bool has_windows, cv::Point2f place, cv::Point2f footprint) {
  const bool is_window =
      has_windows && is_in_stripe(place.x - 0.9F, 3, 1.2F) && is_in_stripe(place.y - 1.1F, 3, 1.4F);
  return (is_window ? cv::Vec3f(0.36F, 0.28F, 0.22F) : paint) *
         (1 + 0.08F * surface_grain(place + cv::Point2f(100 * paint[0], 0), footprint, 1));
}

cv::Vec3f sky_color(cv::Point2f direction) {
  const float cloud =
      std::clamp(0.55F - direction.y + 0.12F * surface_grain(direction * 20, {0.05F, 0.05F}, 3), 0.0F, 1.0F);
  return cv::Vec3f(0.9F, 0.68F, 0.45F) * (1 - cloud) + cv::Vec3f(0.97F, 0.96F, 0.95F) * cloud;
}

}  // namespace vergence
