#include "gpu/refiner/unet_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/refiner/unet_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/refiner/batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

void step_rows_down(const LayerWork& work, int begin, int end) {
  const int channels = work.input.channels;
  multiply_rows(
      work.layer, 4 * channels, work.output.channels, work.output.width, begin, end,
      [&](const Batch& inputs, int member, int x, int y) HWY_ATTR {
        inputs.put(member, channels_at(work.input, 2 * x, 2 * y), 2 * channels);
        inputs.put(member, channels_at(work.input, 2 * x, 2 * y + 1), 2 * channels, 2 * channels);
      },
      [&](const Batch& sums, int member, int x, int y)
          HWY_ATTR { take_sums(sums, member, work.layer, nullptr, channels_at(work.output, x, y)); });
}

void step_rows_up(const LayerWork& work, int begin, int end) {
  multiply_rows(
      work.layer, work.input.channels, work.output.channels, work.input.width, begin, end,
      [&](const Batch& inputs, int member, int x, int y)
          HWY_ATTR { inputs.put(member, channels_at(work.input, x, y), work.input.channels); },
      [&](const Batch& sums, int member, int x, int y) HWY_ATTR {
        for (int i = 0; i < 4; ++i) {
          float* finer = channels_at(work.output, 2 * x + i % 2, 2 * y + i / 2);
          take_sums(sums, member, work.layer, finer, finer);
        }
      });
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {

std::vector<int32_t> pack_layer_for_cpu(const UNetLayer& layer) {
  if (layer.side == 3) return pack_convolution_for_cpu(layer.weights, layer.outputs);
  // The taps of a smaller kernel are more inputs of one matrix.
  const int taps = layer.side * layer.side;
  const int depth = layer.inputs * taps;
  std::vector<float> matrix(layer.weights.size());
  for (int first = 0; first < layer.outputs * depth; first += depth) {
    for (int i = 0; i < depth; ++i)
      matrix[first + i % taps * layer.inputs + i / taps] = layer.weights[first + i];
  }
  return pack_matrix(matrix, depth);
}

HWY_EXPORT(step_rows_down);
HWY_EXPORT(step_rows_up);

void run_layer_on_cpu(Device& device, const LayerWork& work) {
  if (work.kind == LayerWork::kDown) {
    device.parallel_for(work.output.height, [&](int begin, int end) {
      HWY_DYNAMIC_DISPATCH(step_rows_down)(work, begin, end);
    });
  } else if (work.kind == LayerWork::kUp) {
    device.parallel_for(work.input.height, [&](int begin, int end) {
      HWY_DYNAMIC_DISPATCH(step_rows_up)(work, begin, end);
    });
  } else {
    convolve_on_cpu(device,
                    {.width = work.input.width,
                     .height = work.input.height,
                     .channels = work.input.channels,
                     .dilation = 1,
                     .is_last = false,
                     .weights = work.layer.weights,
                     .biases = work.layer.biases,
                     .input = work.input.values,
                     .output = work.output.values},
                    work.kind == LayerWork::kSecondOfBlock ? OutputMode::kAdd : OutputMode::kReplace);
  }
}

}  // namespace vergence
#endif
