#include "gpu/refine/rays.h"
#include "gpu/runtime/branchless.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/refine/rays_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/refine/sort_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

HWY_INLINE auto mismatched_at(const uint8_t* classes) {
  const hn::ScalableTag<uint8_t> d;
  return hn::Eq(hn::LoadU(d, classes), hn::Set(d, kMismatched));
}

/// The steps from each of a vector of pixels to the first that is not mismatched.
HWY_INLINE void measure_ray(const uint8_t* classes, const int* offsets, uint8_t* lengths) {
  const hn::ScalableTag<uint8_t> d;
  auto going = mismatched_at(classes);
  auto length = hn::Zero(d);
  // Four steps between tests, as the loop's end is what the processor cannot predict.
  for (int step = 1; step <= kRayReach && !hn::AllFalse(d, going); step += 4) {
    for (int i = 0; i < 4; ++i) {
      length = hn::Sub(length, hn::VecFromMask(d, going));
      going = hn::And(going, mismatched_at(classes + offsets[step + i]));
    }
  }
  hn::StoreU(length, d, lengths);
}

/// Gathers what the rays of scattered pixels found, until there are enough pixels to fill a vector.
class RayMedians {
 public:
  template <class Find>
  HWY_INLINE void add(float* pixel, const Find& found_by) {
    for (int ray = 0; ray < kRays; ++ray) found_[ray][count_] = found_by(ray);
    pixels_[count_] = pixel;
    if (++count_ == kLanes) write();
  }

  /// Gives each pixel the lower median of what its rays found, if they found anything.
  HWY_NOINLINE void write() {
    const hn::ScalableTag<float> d;
    hn::Vec<decltype(d)> sorted[kRays];
    for (int ray = 0; ray < kRays; ++ray) sorted[ray] = hn::LoadU(d, found_[ray]);
    sort_vectors(sorted);
    auto median = sorted[0];
    for (int i = 1; i < kRays / 2; ++i)
      median = hn::IfThenElse(hn::Eq(sorted[2 * i], hn::Set(d, kInvalidDisparity)), median, sorted[i]);
    hn::StoreU(median, d, found_[0]);
    for (int i = 0; i < count_; ++i) {
      if (found_[0][i] != kInvalidDisparity) *pixels_[i] = found_[0][i];
    }
    count_ = 0;
  }

 private:
  static constexpr int kLanes = HWY_MAX_BYTES / sizeof(float);

  float found_[kRays][kLanes] = {};
  float* pixels_[kLanes] = {};
  int count_ = 0;
};

/// Follows each ray for a vector of neighbouring pixels at once. The images have a margin that stops every
/// ray.
void follow_rays(ImageView<const uint8_t> classes, const float* sources, ImageView<float> filled, int begin,
                 int end) {
  const hn::ScalableTag<uint8_t> d;
  constexpr int kLanes = hn::MaxLanes(d);
  int offsets[kRays][kRayReach + 1];
  for (int i = 0; i < kRays * (kRayReach + 1); ++i) {
    const Ray ray = Ray::number(i % kRays);
    offsets[i % kRays][i / kRays] = i / kRays * ray.dy / 2 * classes.width + i / kRays * ray.dx / 2;
  }

  RayMedians medians;
  for (int y = begin; y < end; ++y) {
    for (int x = 0; x < filled.width; x += kLanes) {
      const int first = (y + kRayReach) * classes.width + kRayReach + x;
      const auto mismatched = mismatched_at(classes.data + first);
      if (hn::AllFalse(d, mismatched)) continue;
      uint8_t lengths[kRays][kLanes];
      for (int ray = 0; ray < kRays; ++ray) measure_ray(classes.data + first, offsets[ray], lengths[ray]);
      uint32_t lanes[2] = {};
      hn::StoreMaskBits(d, mismatched, reinterpret_cast<uint8_t*>(lanes));
      for (; lanes[0] != 0; lanes[0] &= lanes[0] - 1) {
        const int lane = lowest_bit(lanes[0]);
        medians.add(&filled(x + lane, y),
                    [&](int ray) { return sources[first + lane + offsets[ray][lengths[ray][lane]]]; });
      }
    }
  }
  medians.write();
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {

HWY_EXPORT(follow_rays);

void fill_mismatches_on_cpu(Device& device, ImageView<const uint8_t> classes, ImageView<float> filled) {
  static_assert(kRayReach % 4 == 0);
  Image<uint8_t> padded(device, round_up(classes.width, 32) + 2 * kRayReach, classes.height + 2 * kRayReach);
  Image<float> sources(device, padded.width(), padded.height());
  device.parallel_for(padded.height(), [&](int begin, int end) {
    for (int row = begin; row < end; ++row) {
      uint8_t* kinds = padded.writable().row(row);
      float* values = sources.writable().row(row);
      std::fill_n(kinds, padded.width(), kOccluded);
      std::fill_n(values, padded.width(), kInvalidDisparity);
      if (!classes.contains(0, row - kRayReach)) continue;
      const int width = classes.width;
      const float* own = filled.row(row - kRayReach);
      std::copy_n(classes.row(row - kRayReach), width, kinds + kRayReach);
      VERGENCE_VECTORISE
      for (int x = 0; x < width; ++x)
        values[kRayReach + x] = either(kinds[kRayReach + x] == kMismatched, kInvalidDisparity, own[x]);
    }
  });
  device.parallel_for(classes.height, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(follow_rays)(padded.view(), sources.data(), filled, begin, end);
  });
}

}  // namespace vergence
#endif
