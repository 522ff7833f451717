#include "gpu/superres/blur.h"

#include "gpu/superres/stencil.h"

namespace vergence {
namespace {

struct BlurTaps {
  int radius;
  float weights[static_cast<int>(3 * kMaxBlurSigma) + 1] = {};

  BlurTaps(float sigma, double gain) : radius(static_cast<int>(std::ceil(3 * sigma))) {
    const auto bell = [sigma](int distance) {
      return std::exp(-0.5 * distance * distance / (sigma * sigma));
    };
    double sum = 0;
    for (int distance = -radius; distance <= radius; ++distance) sum += bell(distance);
    for (int distance = 0; distance <= radius; ++distance)
      weights[distance] = static_cast<float>(gain * bell(distance) / sum);
  }
};

template <class T, bool Down>
struct BlurPass {
  const T* source;
  float* target;
  BlurTaps taps;

  template <class Run>
  VERGENCE_HD float operator()(const Run& run) const {
    float sums[Run::kLength];
    for (int i = 0; i < Run::kLength; ++i) sums[i] = taps.weights[0] * static_cast<float>(run(source, i));
    for (int distance = 1; distance <= taps.radius; ++distance) {
      const int dx = Down ? 0 : distance;
      const int dy = Down ? distance : 0;
      const float weight = taps.weights[distance];
      VERGENCE_VECTORISE
      for (int i = 0; i < Run::kLength; ++i)
        sums[i] += weight * static_cast<float>(run(source, i, -dx, -dy) + run(source, i, dx, dy));
    }
    for (int i = 0; i < Run::kLength; ++i) run(target, i) = sums[i];
    return 0;
  }
};

}  // namespace

template <class T>
Image<float> gaussian_blur(Device& device, const Image<T>& image, float sigma, float gain) {
  const BlurTaps taps(sigma, 1);
  Image<float> across(device, image.width(), image.height(), image.channels());
  Image<float> blurred(device, image.width(), image.height(), image.channels());
  for_each_run(device, {image, taps.radius, 0},
               BlurPass<T, false>{image.data(), across.data(), {sigma, gain}});
  for_each_run(device, {image, 0, taps.radius}, BlurPass<float, true>{across.data(), blurred.data(), taps});
  return blurred;
}

template Image<float> gaussian_blur(Device&, const Image<float>&, float, float);
template Image<float> gaussian_blur(Device&, const Image<int>&, float, float);

}  // namespace vergence
