#include "gpu/refine/smooth.h"

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

/// Stands for a pixel that is invalid or outside: it gets no weight, and unlike infinity survives being
/// multiplied by 0.
constexpr float kFarAway = 1e9F;

/// The CPU takes this many neighbouring pixels together, for the compiler to vectorise.
constexpr int kCpuRun = 16;

struct PadDisparity {
  ImageView<const float> disparity;
  int radius;
  ImageView<float> padded;

  VERGENCE_HD void operator()(int x, int y) const {
    const bool is_inside = disparity.contains(x - radius, y - radius);
    padded(x, y) = is_inside ? std::min(disparity(x - radius, y - radius), float{kFarAway}) : kFarAway;
  }
};

/// exp(−t) to within 0.005, from operations that round alike on both devices.
VERGENCE_HD float falling_exponential(float t) {
  const float base = 1 - t / 64;
  float power = base > 0.75F ? base : 0.0F;  // The rest would end in denormals, which are slow.
  for (int i = 0; i < 6; ++i) power *= power;
  return power;
}

template <Smoothing Form, int Run>
struct SmoothRun {
  ImageView<const float> padded;
  ImageView<const float> spatial_weights;
  float tolerance;
  ImageView<float> smoothed;

  VERGENCE_HD void operator()(int run, int y) const {
    const int first = run * Run;
    const int side = spatial_weights.width;
    const float sharpness = 1 / (2 * tolerance * tolerance);
    const float* centres = &padded(first + side / 2, y + side / 2);
    float shifts[Run] = {};
    float totals[Run] = {};
    for (int v = 0; v < side; ++v) {
      const float* row = &padded(first, y + v);
      for (int u = 0; u < side; ++u) {
        const float spatial = spatial_weights(u, v);
        VERGENCE_VECTORISE
        for (int i = 0; i < Run; ++i) {
          const float difference = row[u + i] - centres[i];
          const float weight = Form == Smoothing::Bilateral
                                   ? spatial * falling_exponential(difference * difference * sharpness)
                                   : (std::abs(difference) <= tolerance ? spatial : 0.0F);
          shifts[i] += weight * difference;
          totals[i] += weight;
        }
      }
    }
    for (int i = 0; i < Run && first + i < smoothed.width; ++i) {
      smoothed(first + i, y) =
          centres[i] == kFarAway ? kInvalidDisparity : centres[i] + shifts[i] / totals[i];
    }
  }
};

template <Smoothing Form, class... Members>
void smooth_in_runs(Device& device, int width, int height, const Members&... members) {
  if (device.is_cuda()) {
    for_each(device, width, height, SmoothRun<Form, 1>{members...});
  } else {
    for_each(device, divide_up(width, kCpuRun), height, SmoothRun<Form, kCpuRun>{members...});
  }
}

}  // namespace

DisparityMap smooth(Device& device, const DisparityMap& disparity, Smoothing form, float sigma,
                    float tolerance) {
  const int radius = static_cast<int>(std::ceil(3 * sigma));
  std::vector<float> host_weights;
  for (int v = -radius; v <= radius; ++v) {
    for (int u = -radius; u <= radius; ++u)
      host_weights.push_back(std::exp(static_cast<float>(u * u + v * v) / (-2 * sigma * sigma)));
  }
  Image<float> weights(device, 2 * radius + 1, 2 * radius + 1);
  weights.upload(host_weights.data());

  const int width = disparity.width();
  const int height = disparity.height();
  Image<float> padded(device, round_up(width, kCpuRun) + 2 * radius, height + 2 * radius);
  for_each(device, padded.width(), padded.height(),
           PadDisparity{disparity.view(), radius, padded.writable()});
  DisparityMap smoothed(device, width, height);
  if (form == Smoothing::Bilateral) {
    smooth_in_runs<Smoothing::Bilateral>(device, width, height, padded.view(), weights.view(), tolerance,
                                         smoothed.writable());
  } else {
    smooth_in_runs<Smoothing::Threshold>(device, width, height, padded.view(), weights.view(), tolerance,
                                         smoothed.writable());
  }
  return smoothed;
}

}  // namespace vergence
