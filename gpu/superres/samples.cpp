#include "gpu/superres/samples.h"

#include <numeric>

#include "gpu/runtime/atomics.h"
#include "gpu/runtime/for_each.h"
#include "gpu/superres/blur.h"
#include "gpu/superres/taps.h"

namespace vergence {
namespace {

constexpr float kMismatchSigma = 1.4F;
/// Aliasing, which is the detail that is wanted, lies in the finest part of a difference. Wrong motion shows
/// in the coarse part too, so that part counts for more. For white noise, the two terms add up to about its
/// variance.
constexpr float kCoarseSigma = 1;
constexpr float kCoarseWeight = 10;
constexpr float kFineWeight = 0.25F;
/// A sample below this changes nothing that can be seen, and is not kept.
constexpr float kLeastTrust = 0.02F;

struct Enlarge {
  ImageView<const float> small;
  ImageView<float> large;
  float scale;

  VERGENCE_HD void operator()(int x, int y) const {
    for (int channel = 0; channel < small.channels; ++channel) {
      large(x, y, channel) = bicubic_at(small, (static_cast<float>(x) + 0.5F) / scale - 0.5F,
                                        (static_cast<float>(y) + 0.5F) / scale - 0.5F, channel);
    }
  }
};

struct SampleCentres {
  ImageView<const float> large;
  ImageView<float> small;
  float scale;

  VERGENCE_HD void operator()(int x, int y) const {
    for (int channel = 0; channel < small.channels; ++channel) {
      small(x, y, channel) = bicubic_at(large, scale * static_cast<float>(x) + (scale - 1) / 2,
                                        scale * static_cast<float>(y) + (scale - 1) / 2, channel);
    }
  }
};

struct SubtractFromReference {
  ImageView<const float> reference;
  ImageView<const float> pixels;
  ImageView<const float> positions;
  ImageView<float> differences;

  VERGENCE_HD void operator()(int x, int y) const {
    const float u = positions(x, y, 0);
    const float v = positions(x, y, 1);
    const bool is_inside = u > -1 && u < static_cast<float>(reference.width) && v > -1 &&
                           v < static_cast<float>(reference.height);
    for (int channel = 0; channel < pixels.channels; ++channel) {
      differences(x, y, channel) =
          is_inside ? 255 * (bicubic_at(reference, u, v, channel) - pixels(x, y, channel)) : 0;
    }
  }
};

struct MeasureMismatch {
  ImageView<const float> differences;
  ImageView<const float> coarse;
  ImageView<float> mismatch;

  VERGENCE_HD void operator()(int x, int y) const {
    float sum = 0;
    for (int channel = 0; channel < differences.channels; ++channel) {
      const float whole = differences(x, y, channel);
      const float blurred = coarse(x, y, channel);
      sum += kFineWeight * whole * whole + kCoarseWeight * blurred * blurred;
    }
    mismatch(x, y) = sum / static_cast<float>(differences.channels);
  }
};

/// Counts each tile's samples if there are no `points`; otherwise puts them at their tiles' cursors.
struct SortSamples {
  ImageView<const float> pixels;
  ImageView<const float> positions;
  ImageView<const float> mismatch;
  float scale;
  float squared_tolerance;
  int width;
  int height;
  int* cursors;
  Sample* points;
  float* values;
  size_t count;

  VERGENCE_HD void operator()(int x, int y) const {
    const Sample sample{scale * positions(x, y, 0) + (scale - 1) / 2,
                        scale * positions(x, y, 1) + (scale - 1) / 2,
                        1 / (1 + mismatch(x, y) / squared_tolerance)};
    const bool is_usable = sample.trust >= kLeastTrust && sample.x >= 0 && sample.y >= 0 &&
                           sample.x <= static_cast<float>(width - 1) &&
                           sample.y <= static_cast<float>(height - 1);
    if (!is_usable) return;
    const int tile = static_cast<int>(sample.y) / kSampleTileHeight * divide_up(width, kSampleTileWidth) +
                     static_cast<int>(sample.x) / kSampleTileWidth;
    const int place = atomic_add(cursors[tile], 1);
    if (points == nullptr) return;
    points[place] = sample;
    for (int channel = 0; channel < pixels.channels; ++channel)
      values[channel * count + place] = pixels(x, y, channel);
  }
};

Image<float> local_mismatch(Device& device, const Image<float>& reference, const Observation& frame) {
  const int width = frame.pixels.width();
  const int height = frame.pixels.height();
  Image<float> differences(device, width, height, frame.pixels.channels());
  for_each(device, width, height,
           SubtractFromReference{reference.view(), frame.pixels.view(), frame.positions.view(),
                                 differences.writable()});
  const Image<float> coarse = gaussian_blur(device, differences, kCoarseSigma);
  Image<float> mismatch(device, width, height);
  for_each(device, width, height, MeasureMismatch{differences.view(), coarse.view(), mismatch.writable()});
  return gaussian_blur(device, mismatch, kMismatchSigma);
}

}  // namespace

Samples gather_samples(Device& device, const Image<float>& reference,
                       const std::vector<Observation>& observations, int scale, float tolerance) {
  Samples samples;
  samples.width = scale * reference.width();
  samples.height = scale * reference.height();
  samples.channels = reference.channels();
  samples.scale = scale;
  samples.frame_count = static_cast<int>(observations.size());

  std::vector<Image<float>> mismatches;
  mismatches.reserve(observations.size());
  for (const Observation& frame : observations)
    mismatches.push_back(local_mismatch(device, reference, frame));

  Buffer<int> cursors(device, samples.tiles_across() * samples.tiles_down() + 1);
  const auto sort = [&] {
    for (size_t k = 0; k < observations.size(); ++k) {
      const Observation& frame = observations[k];
      for_each(
          device, frame.pixels.width(), frame.pixels.height(),
          SortSamples{frame.pixels.view(), frame.positions.view(), mismatches[k].view(),
                      static_cast<float>(scale), tolerance * tolerance, samples.width, samples.height,
                      cursors.data(), samples.points.data(), samples.values.data(), samples.points.size()});
    }
  };
  cursors.clear();
  sort();
  std::vector<int> starts = cursors.download();
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  cursors.upload(starts.data());
  samples.tile_starts = Buffer<int>(device, starts.size());
  samples.tile_starts.upload(starts.data());
  samples.points = Buffer<Sample>(device, starts.back());
  samples.values = Buffer<float>(device, samples.points.size() * samples.channels);
  sort();
  return samples;
}

Image<float> enlarge(Device& device, const Image<float>& image, int scale) {
  Image<float> large(device, scale * image.width(), scale * image.height(), image.channels());
  for_each(device, large.width(), large.height(),
           Enlarge{image.view(), large.writable(), static_cast<float>(scale)});
  return large;
}

Image<float> sample_centres(Device& device, const Image<float>& image, int scale) {
  Image<float> small(device, image.width() / scale, image.height() / scale, image.channels());
  for_each(device, small.width(), small.height(),
           SampleCentres{image.view(), small.writable(), static_cast<float>(scale)});
  return small;
}

}  // namespace vergence
