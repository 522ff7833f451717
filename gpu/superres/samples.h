// What the frames say about the sharp image. Values run from 0 to 1.
#pragma once

#include "gpu/runtime/image.h"

namespace vergence {

/// A frame, or any rectangle of one.
struct Observation {
  Image<float> pixels;
  Image<float> positions;  ///< Two channels, x and y: where each pixel lies in the reference.
};

/// Samples are sorted into tiles of the sharp image, so that a tile's work stays in fast memory.
inline constexpr int kSampleTileWidth = 64;
inline constexpr int kSampleTileHeight = 32;

struct Sample {
  float x;  ///< In the sharp image, and within its outermost pixel centres.
  float y;
  float trust;
};

struct Samples {
  int width = 0;  ///< Of the sharp image.
  int height = 0;
  int channels = 1;
  int scale = 1;
  int frame_count = 0;
  Buffer<int> tile_starts;  ///< In reading order, and then the number of samples.
  Buffer<Sample> points;
  Buffer<float> values;  ///< All of one channel, then all of the next.

  int tiles_across() const { return divide_up(width, kSampleTileWidth); }
  int tiles_down() const { return divide_up(height, kSampleTileHeight); }
};

/// A sample is trusted by 1 / (1 + e² / tolerance²). Here e² is the mean around it of ¼ d² + 10 (G * d)²,
/// where d is the difference from the reference in 8-bit levels, and G a Gaussian of 1 px. To count, the
/// reference must be one of the observations too.
Samples gather_samples(Device& device, const Image<float>& reference,
                       const std::vector<Observation>& observations, int scale, float tolerance);

/// Bicubic, with pixel centres aligned.
Image<float> enlarge(Device& device, const Image<float>& image, int scale);

/// The other way: what lies at the centre of each pixel of a frame that is `scale` times smaller.
Image<float> sample_centres(Device& device, const Image<float>& image, int scale);

}  // namespace vergence
