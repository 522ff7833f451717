// The stixel model's negative log probabilities. Row v counts from the bottom. The programme works on
// levelled disparities, which are the same all the way up an upright surface however the camera is pitched.
#pragma once

#include <bit>

#include "gpu/stixels/stixels.h"

namespace vergence {

inline constexpr float kNever = INFINITY;

/// ln x to within 2e-6, from operations that round alike on both devices; x is positive.
VERGENCE_HD inline float portable_log(float x) {
  constexpr int kRootHalfBits = 0x3F3504F3;
  const int exponent = (std::bit_cast<int>(x) - kRootHalfBits) >> 23;
  const auto mantissa = std::bit_cast<float>(std::bit_cast<int>(x) - exponent * (1 << 23));
  // A fitted polynomial, in pairs, because the programme waits for it on every row.
  const float t = mantissa - 1;
  const float t2 = t * t;
  const float low = (0.99999994F - 0.50000364F * t) + t2 * (0.33335119F - 0.2497003F * t);
  const float high = (0.19898367F - 0.17247383F * t) + t2 * (0.1623608F - 0.10135259F * t);
  return static_cast<float>(exponent) * 0.69314718F + t * (low + t2 * t2 * high);
}

/// The cost of drawing a value evenly from this span; an empty one cannot be drawn from.
VERGENCE_HD inline float span_cost(float span) {
  return portable_log(std::max(span, 1e-6F)) + (span > 1e-6F ? 0.0F : kNever);
}

/// A row's cost under one class: a Gaussian about the expected disparity, with a floor for outliers.
struct RowModel {
  float as_outlier;
  float at_peak;
  float sharpness;
  float as_invalid;
  float as_valid;  ///< Only in a column that has holes.

  VERGENCE_HD RowModel(float variance, float outlier_rate, float invalid_rate, float range, bool has_holes)
      : as_outlier(portable_log(range / outlier_rate)),
        at_peak(portable_log(6.2831853F * variance) / 2 - portable_log(1 - outlier_rate)),
        sharpness(1 / (2 * variance)),
        as_invalid(-portable_log(invalid_rate)),
        as_valid(has_holes ? -portable_log(1 - invalid_rate) : 0.0F) {}

  /// An invalid row has a negative value.
  VERGENCE_HD float cost(float value, float expected) const {
    const float fit =
        std::min(as_outlier, at_peak + (value - expected) * (value - expected) * sharpness) + as_valid;
    return value < 0 ? as_invalid : fit;
  }
};

struct StixelModel {
  StixelSettings settings;
  StixelCamera camera;
  GroundPlane ground;  ///< A flat −1 if there is none.
  GroundPlane upright;
  float least_scale;  ///< Straight below the camera, levelled disparities would be infinite.
  float camera_height;
  int image_width;
  int rows;
  int range;  ///< Of levelled disparities.

  // The prior's constant terms.
  float ground_on_any;
  float object_below_horizon;
  float standing;
  float floating;
  float sunk;
  float nearer;
  float farther;
  float object_on_sky;

  VERGENCE_HD int first_x(int column) const {
    return std::min(settings.margin, image_width - 1) + column * settings.width;
  }
  VERGENCE_HD int end_x(int column) const { return std::min(image_width, first_x(column) + settings.width); }
  VERGENCE_HD float focal_baseline() const { return camera.focal * camera.baseline; }

  VERGENCE_HD float plane_at(const GroundPlane& plane, int column, int v) const {
    return plane.at(static_cast<float>(first_x(column) + end_x(column) - 1) / 2 - camera.cx,
                    static_cast<float>(rows - 1 - v) - camera.cy);
  }
  VERGENCE_HD float ground_at(int column, int v) const { return plane_at(ground, column, v); }

  /// A levelled disparity times this is the map's.
  VERGENCE_HD float scale_at(int column, int v) const {
    return std::max(least_scale, plane_at(upright, column, v));
  }

  /// The row on which the ground has this levelled disparity.
  VERGENCE_HD float row_of_foot(int column, float levelled) const {
    const float bottom = ground_at(column, 0);
    const float slope = std::max(1e-6F, ground.a - levelled * upright.a);
    const float leaning = (bottom - levelled * plane_at(upright, column, 0)) / slope;
    return std::min(leaning, (bottom - levelled * least_scale) / ground.a);
  }

  VERGENCE_HD RowModel object_model(float disparity, bool has_holes) const {
    const float depth_spread = disparity * disparity * settings.thickness / focal_baseline();
    return {settings.object_sigma * settings.object_sigma + depth_spread * depth_spread,
            settings.outlier_rate, settings.object_invalid, static_cast<float>(range), has_holes};
  }

  VERGENCE_HD RowModel ground_model(float disparity, bool has_holes) const {
    constexpr float kRadiansPerDegree = 0.017453292F;
    const float from_height = disparity * settings.height_sigma / camera_height;
    const float from_pitch = ground.a * camera.focal * settings.pitch_sigma * kRadiansPerDegree;
    return {
        settings.ground_sigma * settings.ground_sigma + from_height * from_height + from_pitch * from_pitch,
        settings.outlier_rate, settings.ground_invalid, static_cast<float>(range), has_holes};
  }

  VERGENCE_HD RowModel sky_model(bool has_holes) const {
    return {settings.sky_sigma * settings.sky_sigma, settings.sky_outlier_rate, settings.sky_invalid,
            static_cast<float>(range), has_holes};
  }
};

}  // namespace vergence
