// What the ray tracer draws: solids with procedural surfaces, lights and a sky.
#pragma once

#include <vector>

#include "gpu/trace/vector.h"

namespace vergence::trace {

enum class Pattern : uint8_t {
  Plain,
  Photograph,  ///< One of the album's, `period` wide and mirrored at its edges; Clouds if the album is empty.
  Clouds,      ///< Fractal noise between the two colours. With a large aspect it is wood.
  Stripes,
  Tiles,     ///< Or bricks, each of its own shade, with joints in the second colour.
  Print,     ///< Lines of marks that look like text.
  Facade,    ///< A wall with rows of windows in the second colour, which alone mirror.
  Road,      ///< Lanes `period` wide along z, with dashed and whole lines of the second colour in turn.
  CarBody,   ///< Paint with lamps, plates, bumpers and seams.
  CarCabin,  ///< A painted roof and pillars, with glass of the second colour between them.
  Wheel,     ///< A tyre with a hub of the second colour.
};

struct Material {
  Pattern pattern = Pattern::Plain;
  Vec3 color = all(0.5F);
  Vec3 second_color{};
  float period = 1;        ///< The pattern's width in metres.
  float aspect = 1;        ///< Its height over its width.
  float share = 0.5F;      ///< How much of a period the stripe, joint or window takes.
  float contrast = 1;      ///< At 0 the pattern vanishes.
  float stickers = 0;      ///< The share of places that have a label or a picture stuck on.
  float grain = 0;         ///< The strength of the noise that lies over everything.
  float grain_period = 1;  ///< Its longest wavelength in metres.
  float roughness = 0.8F;  ///< The strength of each octave of noise, relative to the one before.
  float highlight = 0;
  float sharpness = 50;  ///< Of the highlight.
  float mirror = 0;      ///< The share of light that is mirrored head-on; it grows at grazing angles.
  float transparency = 0;
  Vec3 offset{};  ///< Moves the surface over the solid.
  uint32_t seed = 0;
};

/// Each lies within the cube from −1 to 1, before it is scaled.
enum class Shape : uint8_t {
  Box,
  Ellipsoid,
  Cylinder,  ///< About y.
  Rounded,   ///< A box with soft edges, whose sides may lean inward.
  Foliage,   ///< An ellipsoid that is filled with clumps of leaves.
};

/// Holes in a solid's surface, through which its inside shows.
enum class Cutout : uint8_t { None, Ragged, Slats, Grid, Mesh, OpenTop, Spokes };

struct Solid {
  Shape shape = Shape::Box;
  Vec3 centre{};
  Vec3 half_size = all(1);
  Rotation rotation{};
  Material material{};
  Cutout cutout = Cutout::None;
  float cell = 1;  ///< The period of the cutout, or the size of a leaf, in metres.
  float fill = 1;  ///< About how much of each cell is there, or how many of the cells have a leaf.
  /// How far the sides, the front (+z) and the back of a rounded solid lean in, for each unit of its height.
  float side_lean = 0;
  float front_lean = 0;
  float back_lean = 0;
};

struct Light {
  Vec3 position{};
  Vec3 color{};
  float radius = 0;        ///< A larger light has softer shadows.
  float reach = INFINITY;  ///< The distance at which it is half as bright.
  /// Above 0, this is a projector of dots, which are about this many radians apart.
  float dot_spacing = 0;
  float dot_radius = 0;  ///< In spacings, up to 0.5.
  Rotation aim{};
};

struct Sky {
  Vec3 horizon = all(1);
  Vec3 zenith = all(1);
  Vec3 cloud_color = all(1);
  float cloudiness = 0;  ///< From 0 to 1.
  uint32_t seed = 0;
};

struct Scene {
  std::vector<Solid> solids{};
  std::vector<Light> lights{};
  Sky sky{};
  Vec3 ambient = all(0.5F);
  float ambient_reach = 0;  ///< Solids within this distance keep ambient light away, as under a car.
  bool has_shadows = true;
};

/// A pinhole, in whose picture whole coordinates are the centres of pixels.
struct Camera {
  Vec3 position{};
  Rotation rotation{};
  int width = 0;
  int height = 0;
  float focal = 1;
  float cx = 0;
  float cy = 0;
  float row_slope = 0;  ///< Rows that are not quite level, as after a poor calibration.

  /// Distances along it are depths.
  VERGENCE_HD Ray ray(float column, float row) const {
    const float level_row = row + row_slope * (column - 0.5F * width);
    return {position, rotation.to_world({(column - cx) / focal, (cy - level_row) / focal, 1})};
  }

  /// The other camera of a rectified pair.
  Camera moved_right(float baseline) const {
    Camera right = *this;
    right.position = position + rotation.x * baseline;
    return right;
  }
};

/// Square photographs for surfaces, as red, green and blue bytes with a gamma of 2. Each is followed by its
/// copies at half, a quarter… of the size.
struct Album {
  static constexpr int kSide = 384;
  static constexpr int kLevels = 6;
  static constexpr int kBytesEach = 4 * kSide * kSide;

  const uint8_t* pixels = nullptr;  ///< In the device's memory.
  int count = 0;
};

}  // namespace vergence::trace
