// The 3×3 layers use Winograd's F(4×4, 3×3), after Lavin and Gray (2016). A tile of 4×4 outputs sees 6×6
// inputs. Once both those and the kernel are transformed, each of the 36 points takes one product over the
// channels, where the plain way takes 144.
#include "gpu/refiner/unet_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/refiner/unet_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/refiner/batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

constexpr int kTileOutputs = 4;
constexpr int kTileInputs = 6;
constexpr int kTilePoints = kTileInputs * kTileInputs;

using ChannelVector = hn::Vec<Channels>;

/// Multiplies six inputs in a line by Lavin and Gray's Bᵀ, and calls `put(index, value)` with the results.
template <class Get, class Put>
HWY_INLINE void transform_inputs(const Get& get, const Put& put) {
  const auto two = hn::Set(Channels(), 2);
  const auto four = hn::Set(Channels(), 4);
  const ChannelVector v[kTileInputs] = {get(0), get(1), get(2), get(3), get(4), get(5)};
  const auto even = hn::NegMulAdd(four, v[2], v[4]);
  const auto odd = hn::NegMulAdd(four, v[1], v[3]);
  const auto even_step = v[4] - v[2];
  const auto odd_step = v[3] - v[1];
  put(0, hn::MulAdd(four, v[0] - v[2], even_step));
  put(1, even + odd);
  put(2, even - odd);
  put(3, hn::MulAdd(two, odd_step, even_step));
  put(4, hn::NegMulAdd(two, odd_step, even_step));
  put(5, hn::NegMulAdd(four, odd_step, v[5] - v[3]));
}

/// Likewise by Aᵀ, which makes four outputs of six sums.
template <class Get, class Put>
HWY_INLINE void transform_sums(const Get& get, const Put& put) {
  const Channels d;
  const ChannelVector v[kTileInputs] = {get(0), get(1), get(2), get(3), get(4), get(5)};
  put(0, v[0] + (v[1] + v[2]) + (v[3] + v[4]));
  put(1, hn::MulAdd(hn::Set(d, 2), v[3] - v[4], v[1] - v[2]));
  put(2, hn::MulAdd(hn::Set(d, 4), v[3] + v[4], v[1] + v[2]));
  put(3, hn::MulAdd(hn::Set(d, 8), v[3] - v[4], v[1] - v[2]) + v[5]);
}

/// Transforms the inputs, after ReLU, of the tile whose first output is at (left, top).
void load_tile(const FeatureView& input, int left, int top, const Batch& points, int member) {
  static constexpr float kZeros[kMaxRefinerWidth] = {};
  const Channels d;
  const float* pixels[kTileInputs][kTileInputs];
  for (int row = 0; row < kTileInputs; ++row) {
    for (int column = 0; column < kTileInputs; ++column) {
      const int x = left - 1 + column;
      const int y = top - 1 + row;
      const bool is_inside = x >= 0 && x < input.width && y >= 0 && y < input.height;
      pixels[row][column] = is_inside ? channels_at(input, x, y) : kZeros;
    }
  }
  for (int c = 0; c < input.channels; c += kChannelLanes) {
    ChannelVector halfway[kTileInputs][kTileInputs];
    for (int row = 0; row < kTileInputs; ++row) {
      transform_inputs([&](int i) HWY_ATTR { return hn::Max(hn::LoadU(d, pixels[row][i] + c), hn::Zero(d)); },
                       [&](int i, ChannelVector value) HWY_ATTR { halfway[row][i] = value; });
    }
    for (int column = 0; column < kTileInputs; ++column) {
      transform_inputs([&](int i) HWY_ATTR { return halfway[i][column]; },
                       [&](int i, ChannelVector value)
                           HWY_ATTR { hn::Store(value, d, points.at(member, c, i * kTileInputs + column)); });
    }
  }
}

void store_tile(const LayerWork& work, int left, int top, const Batch& sums, int member) {
  const Channels d;
  const FeatureView output = work.output;
  const bool adds = work.kind == LayerWork::kSecondOfBlock;
  for (int c = 0; c < output.channels; c += kChannelLanes) {
    ChannelVector halfway[kTileOutputs][kTileInputs];
    for (int column = 0; column < kTileInputs; ++column) {
      transform_sums([&](int i)
                         HWY_ATTR { return hn::Load(d, sums.at(member, c, i * kTileInputs + column)); },
                     [&](int i, ChannelVector value) HWY_ATTR { halfway[i][column] = value; });
    }
    const auto bias = hn::LoadU(d, work.layer.biases + c);
    for (int row = 0; row < std::min(kTileOutputs, output.height - top); ++row) {
      transform_sums([&](int i) HWY_ATTR { return halfway[row][i]; },
                     [&](int i, ChannelVector value) HWY_ATTR {
                       if (left + i >= output.width) return;
                       float* target = channels_at(output, left + i, top + row) + c;
                       hn::StoreU(value + (adds ? bias + hn::LoadU(d, target) : bias), d, target);
                     });
    }
  }
}

int tile_count(const FeatureView& view) {
  return divide_up(view.width, kTileOutputs) * divide_up(view.height, kTileOutputs);
}

void convolve_batches(const LayerWork& work, int begin, int end) {
  const int across = divide_up(work.input.width, kTileOutputs);
  const int tiles = tile_count(work.input);
  const Batch points(work.input.channels, kTilePoints);
  const Batch sums(work.output.channels, kTilePoints);
  for (int first = begin * kBatchSize; first < end * kBatchSize; first += kBatchSize) {
    // The tiles that fill up the last batch lie below the image.
    const auto left = [&](int member) { return (first + member) % across * kTileOutputs; };
    const auto top = [&](int member) { return (first + member) / across * kTileOutputs; };
    for (int i = 0; i < kBatchSize; ++i) load_tile(work.input, left(i), top(i), points, i);
    for (int point = 0; point < kTilePoints; ++point) multiply(points, work.layer, sums, point);
    for (int i = 0; i < std::min(kBatchSize, tiles - first); ++i) store_tile(work, left(i), top(i), sums, i);
  }
}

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

void run_layer(Device& device, const LayerWork& work) {
  const auto share = [&](int count, void (*body)(const LayerWork&, int, int)) {
    device.parallel_for(count, [&](int begin, int end) { body(work, begin, end); });
  };
  if (work.kind == LayerWork::kDown) {
    share(work.output.height, step_rows_down);
  } else if (work.kind == LayerWork::kUp) {
    share(work.input.height, step_rows_up);
  } else {
    share(divide_up(tile_count(work.input), kBatchSize), convolve_batches);
  }
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {
namespace {

using HWY_NAMESPACE::kTileInputs;
using HWY_NAMESPACE::kTilePoints;

/// Multiplies three weights in a line by Lavin and Gray's G.
std::array<float, kTileInputs> transform_weights(float a, float b, float c) {
  return {a / 4, (a + b + c) / -6, (a - b + c) / -6, (a + 2 * b + 4 * c) / 24, (a - 2 * b + 4 * c) / 24, c};
}

/// Writes the kernel's 36 points, `pitch` apart.
void transform_kernel(const float* kernel, float* points, int pitch) {
  const auto row = [&](int i) {
    return transform_weights(kernel[3 * i], kernel[3 * i + 1], kernel[3 * i + 2]);
  };
  const std::array rows = {row(0), row(1), row(2)};
  for (int column = 0; column < kTileInputs; ++column) {
    const auto values = transform_weights(rows[0][column], rows[1][column], rows[2][column]);
    for (int i = 0; i < kTileInputs; ++i) points[(i * kTileInputs + column) * pitch] = values[i];
  }
}

}  // namespace

std::vector<float> pack_layer_for_cpu(const UNetLayer& layer) {
  // A 3×3 kernel makes a matrix for each point. The taps of a smaller one are more inputs of one matrix.
  const bool is_tiled = layer.side == 3;
  const int taps = layer.side * layer.side;
  const int depth = is_tiled ? layer.inputs : layer.inputs * taps;
  std::vector<float> packed(layer.outputs * depth * (is_tiled ? kTilePoints : 1));
  for (int first = 0; first < layer.outputs; first += kSlabChannels) {
    for (int input = 0; input < layer.inputs; ++input) {
      for (int within = 0; within < kSlabChannels; ++within) {
        const float* kernel = &layer.weights[((first + within) * layer.inputs + input) * taps];
        float* target = &packed[first * depth + input * kSlabChannels + within];
        if (is_tiled) {
          transform_kernel(kernel, target, layer.outputs * depth);
        } else {
          for (int tap = 0; tap < taps; ++tap) target[tap * layer.inputs * kSlabChannels] = kernel[tap];
        }
      }
    }
  }
  return packed;
}

HWY_EXPORT(run_layer);

void run_layer_on_cpu(Device& device, const LayerWork& work) {
  HWY_DYNAMIC_DISPATCH(run_layer)(device, work);
}

}  // namespace vergence
#endif
