// Points, colours and rotations for the ray tracer. The world has x to the right, y up and z ahead, in
// metres.
#pragma once

#include "gpu/runtime/portable.h"

namespace vergence::trace {

/// A point, a direction, or linear red, green and blue.
struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;
};

VERGENCE_HD constexpr Vec3 operator+(Vec3 a, Vec3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
VERGENCE_HD constexpr Vec3 operator-(Vec3 a, Vec3 b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
VERGENCE_HD constexpr Vec3 operator*(Vec3 a, Vec3 b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
VERGENCE_HD constexpr Vec3 operator*(Vec3 a, float factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}
VERGENCE_HD constexpr Vec3 all(float value) {
  return {value, value, value};
}
VERGENCE_HD constexpr Vec3 reciprocal(Vec3 a) {
  return {1 / a.x, 1 / a.y, 1 / a.z};
}
VERGENCE_HD constexpr float dot(Vec3 a, Vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
VERGENCE_HD constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
VERGENCE_HD inline float length(Vec3 a) {
  return std::sqrt(dot(a, a));
}
VERGENCE_HD inline Vec3 normalized(Vec3 a) {
  return a * (1 / std::sqrt(dot(a, a) + 1e-20F));
}
VERGENCE_HD inline Vec3 absolute(Vec3 a) {
  return {std::abs(a.x), std::abs(a.y), std::abs(a.z)};
}
VERGENCE_HD constexpr Vec3 lower(Vec3 a, Vec3 b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
VERGENCE_HD constexpr Vec3 upper(Vec3 a, Vec3 b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
VERGENCE_HD constexpr float least(Vec3 a) {
  return std::min(a.x, std::min(a.y, a.z));
}
VERGENCE_HD constexpr float greatest(Vec3 a) {
  return std::max(a.x, std::max(a.y, a.z));
}

VERGENCE_HD constexpr float square(float value) {
  return value * value;
}
VERGENCE_HD constexpr float saturate(float value) {
  return std::min(1.0F, std::max(0.0F, value));
}
VERGENCE_HD inline float fraction(float value) {
  return value - std::floor(value);
}

template <class T>
VERGENCE_HD constexpr T mix(T from, T to, float share) {
  return from + (to - from) * share;
}

/// The axes of a turned thing, in the world.
struct Rotation {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};

  VERGENCE_HD Vec3 to_world(Vec3 local) const { return x * local.x + y * local.y + z * local.z; }
  VERGENCE_HD Vec3 to_local(Vec3 world) const { return {dot(x, world), dot(y, world), dot(z, world)}; }
  Rotation operator*(const Rotation& inner) const {
    return {to_world(inner.x), to_world(inner.y), to_world(inner.z)};
  }
};

/// Turns to the right, then upward, then about the line of sight; in radians.
inline Rotation turned(float yaw, float pitch = 0, float roll = 0) {
  const Vec3 ahead{std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
  const Vec3 right{std::cos(yaw), 0, -std::sin(yaw)};
  const Vec3 up = cross(ahead, right);
  return {right * std::cos(roll) + up * std::sin(roll), up * std::cos(roll) - right * std::sin(roll), ahead};
}

/// Distances along a ray are in lengths of its direction.
struct Ray {
  Vec3 origin;
  Vec3 direction;

  VERGENCE_HD Vec3 at(float distance) const { return origin + direction * distance; }
};

/// The part of a ray that lies within something.
struct Span {
  float entry = 1;
  float exit = 0;

  VERGENCE_HD bool is_empty() const { return !(entry <= exit); }
};

/// A box along the axes.
struct Bounds {
  Vec3 low = all(INFINITY);
  Vec3 high = all(-INFINITY);

  /// `pace` is the reciprocal of the ray's direction.
  VERGENCE_HD Span span(Vec3 origin, Vec3 pace) const {
    const Vec3 a = (low - origin) * pace;
    const Vec3 b = (high - origin) * pace;
    return {greatest(lower(a, b)), least(upper(a, b))};
  }
};

}  // namespace vergence::trace
