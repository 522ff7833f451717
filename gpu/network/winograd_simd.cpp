// The 3×3 layers use Winograd's F(4×4, 3×3), after Lavin and Gray (2016). A tile of 4×4 outputs sees 6×6
// inputs. Once both those and the kernel are transformed, each of the 36 points takes one product over the
// channels, where the plain way takes 144.
#include "gpu/network/network_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/network/winograd_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/network/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

constexpr int kTileOutputs = 4;
constexpr int kTileInputs = 6;
constexpr int kTilePixels = kTileOutputs * kTileOutputs;
constexpr int kTilePoints = kTileInputs * kTileInputs;

/// The polynomials are evaluated at 0, ±kInner, ±kOuter and infinity. Lavin and Gray's ±1 and ±2 would
/// amplify rounding errors twice as much. The transforms rely on the product of these two being 1.
constexpr float kOuter = 1.5F;
constexpr float kInner = 1 / kOuter;

/// Gives factor × a + b.
HWY_INLINE ChannelVector scale_add(float factor, ChannelVector a, ChannelVector b) {
  return hn::MulAdd(hn::Set(Channels(), factor), a, b);
}

/// Multiplies six inputs in a line by Lavin and Gray's Bᵀ, and calls `put(index, value)` with the results.
template <class Get, class Put>
HWY_INLINE void transform_inputs(const Get& get, const Put& put) {
  constexpr float kSquares = kInner * kInner + kOuter * kOuter;
  const ChannelVector v[kTileInputs] = {get(0), get(1), get(2), get(3), get(4), get(5)};
  const auto put_both_signs = [&](int index, float point, float other) HWY_ATTR {
    const auto even = scale_add(-other * other, v[2], v[4]);
    const auto odd = scale_add(-other * other, v[1], v[3]);
    put(index, scale_add(point, odd, even));
    put(index + 1, scale_add(-point, odd, even));
  };
  put(0, scale_add(-kSquares, v[2], v[0] + v[4]));
  put_both_signs(1, kInner, kOuter);
  put_both_signs(3, kOuter, kInner);
  put(5, scale_add(-kSquares, v[3], v[1] + v[5]));
}

/// Likewise by Aᵀ, which makes four outputs of six sums.
template <class Get, class Put>
HWY_INLINE void transform_sums(const Get& get, const Put& put) {
  const Channels d;
  const ChannelVector v[kTileInputs] = {get(0), get(1), get(2), get(3), get(4), get(5)};
  const auto inner_even = v[1] + v[2];
  const auto outer_even = v[3] + v[4];
  const auto inner_odd = (v[1] - v[2]) * hn::Set(d, kInner);
  const auto outer_odd = (v[3] - v[4]) * hn::Set(d, kOuter);
  put(0, v[0] + inner_even + outer_even);
  put(1, inner_odd + outer_odd);
  put(2, scale_add(kInner * kInner, inner_even, outer_even * hn::Set(d, kOuter * kOuter)));
  put(3, scale_add(kInner * kInner, inner_odd, scale_add(kOuter * kOuter, outer_odd, v[5])));
}

/// A dilated layer is a plain one on each of dilation² interleaved grids, so the pixels of a tile are
/// `dilation` apart. Tiles are counted row by row, and those that fill up the last batch lie below the image.
class Tiling {
 public:
  explicit Tiling(const Convolution& work) : work_(work), across_(count_along(work.width)) {}

  int batches() const { return divide_up(across_ * count_along(work_.height), kBatchSize); }

  /// Lists the `Side`² pixels around each tile of a batch, with `outside` for those beyond the border.
  template <int Side, class T>
  HWY_INLINE void find_pixels(int batch, T* image, T* outside, T** pixels) const {
    const int width = work_.width;
    const int height = work_.height;
    const int dilation = work_.dilation;
    const ptrdiff_t channels = work_.channels;
    const int margin = (Side - kTileOutputs) / 2 * dilation;
    for (int tile = batch * kBatchSize; tile < (batch + 1) * kBatchSize; ++tile) {
      const int left = start(tile % across_) - margin;
      const int top = start(tile / across_) - margin;
      for (int y = top; y < top + Side * dilation; y += dilation, pixels += Side) {
        const bool is_whole = y >= 0 && y < height && left >= 0 && left + (Side - 1) * dilation < width;
        for (int i = 0; i < Side; ++i) {
          const int x = left + i * dilation;
          const bool is_inside = is_whole || (y >= 0 && y < height && x >= 0 && x < width);
          pixels[i] = is_inside ? image + (y * width + x) * channels : outside;
        }
      }
    }
  }

 private:
  int span() const { return kTileOutputs * work_.dilation; }
  int count_along(int side) const {
    return side / span() * work_.dilation + std::min(side % span(), work_.dilation);
  }
  int start(int index) const { return index / work_.dilation * span() + index % work_.dilation; }

  Convolution work_;
  int across_;
};

/// Transforms a tile's inputs, after ReLU.
void load_tile(const float* const* pixels, const Batch& points, int member) {
  const Channels d;
  for (int c = 0; c < points.channels(); c += kChannelLanes) {
    ChannelVector halfway[kTileInputs][kTileInputs];
#pragma GCC unroll 6
    for (int row = 0; row < kTileInputs; ++row) {
      transform_inputs(
          [&](int i)
              HWY_ATTR { return hn::Max(hn::LoadU(d, pixels[row * kTileInputs + i] + c), hn::Zero(d)); },
          [&](int i, ChannelVector value) HWY_ATTR { halfway[row][i] = value; });
    }
    float* target = points.at(member, c);
#pragma GCC unroll 6
    for (int column = 0; column < kTileInputs; ++column) {
      transform_inputs([&](int i) HWY_ATTR { return halfway[i][column]; },
                       [&](int i, ChannelVector value) HWY_ATTR {
                         hn::Store(value, d, target + (i * kTileInputs + column) * Batch::kMatrixPitch);
                       });
    }
  }
}

HWY_INLINE void normalise(float* values, int channels) {
  const Channels d;
  const auto scale =
      hn::Set(d, 1 / std::sqrt(sum_of_squares(values, channels, kSlabChannels) + kNormEpsilon));
  for (int c = 0; c < channels; c += kChannelLanes)
    hn::StoreU(hn::LoadU(d, values + c) * scale, d, values + c);
}

void store_tile(const Convolution& work, OutputMode mode, const Batch& sums, int member,
                float* const* pixels) {
  const Channels d;
  for (int c = 0; c < work.channels; c += kChannelLanes) {
    const float* source = sums.at(member, c);
    ChannelVector halfway[kTileOutputs][kTileInputs];
#pragma GCC unroll 6
    for (int column = 0; column < kTileInputs; ++column) {
      transform_sums(
          [&](int i)
              HWY_ATTR { return hn::Load(d, source + (i * kTileInputs + column) * Batch::kMatrixPitch); },
          [&](int i, ChannelVector value) HWY_ATTR { halfway[i][column] = value; });
    }
    const auto bias = hn::LoadU(d, work.biases + c);
#pragma GCC unroll 4
    for (int row = 0; row < kTileOutputs; ++row) {
      transform_sums([&](int i) HWY_ATTR { return halfway[row][i]; },
                     [&](int i, ChannelVector value) HWY_ATTR {
                       float* target = pixels[row * kTileOutputs + i] + c;
                       hn::StoreU(value + (mode == OutputMode::kAdd ? bias + hn::LoadU(d, target) : bias), d,
                                  target);
                     });
    }
  }
  for (int i = 0; work.is_last && i < kTilePixels; ++i) normalise(pixels[i], work.channels);
}

void convolve_batches(const Convolution& work, OutputMode mode, int begin, int end) {
  HWY_ALIGN static constexpr float kZeros[kMaxConvolvedChannels] = {};
  HWY_ALIGN float discarded[kMaxConvolvedChannels] = {};
  const Tiling tiling(work);
  const auto* image = reinterpret_cast<const float*>(work.input);
  const auto* weights = reinterpret_cast<const int32_t*>(work.weights);
  // The sums replace the points, which halves what the cache must hold.
  const Batch points(work.channels, kTilePoints);
  Multiplier multiplier(work.channels);
  const float* inputs[kBatchSize * kTilePoints];
  float* outputs[kBatchSize * kTilePixels];
  // The first products fetch this batch's outputs, two tiles each, and the others a tile of the next one's
  // inputs.
  static_assert(kBatchSize / 2 + kBatchSize == kTilePoints);
  const auto upcoming = [&](int point) -> std::span<const float* const> {
    if (point < kBatchSize / 2) return {outputs + point * 2 * kTilePixels, size_t{2} * kTilePixels};
    return {inputs + (point - kBatchSize / 2) * kTilePoints, kTilePoints};
  };
  tiling.find_pixels<kTileInputs>(begin, image, kZeros, inputs);
  for (int batch = begin; batch < end; ++batch) {
    for (int i = 0; i < kBatchSize; ++i) load_tile(inputs + i * kTilePoints, points, i);
    tiling.find_pixels<kTileOutputs>(batch, reinterpret_cast<float*>(work.output), discarded, outputs);
    tiling.find_pixels<kTileInputs>(batch + 1, image, kZeros, inputs);
    for (int point = 0; point < kTilePoints; ++point) {
      multiplier.multiply(points, weights + point * packed_words(work.channels, work.channels), points, point,
                          upcoming(point));
    }
    for (int i = 0; i < kBatchSize; ++i) store_tile(work, mode, points, i, outputs + i * kTilePixels);
  }
}

void convolve(Device& device, const Convolution& work, OutputMode mode) {
  device.parallel_for(Tiling(work).batches(),
                      [&](int begin, int end) { convolve_batches(work, mode, begin, end); });
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {
namespace {

using HWY_NAMESPACE::kInner;
using HWY_NAMESPACE::kOuter;
using HWY_NAMESPACE::kTileInputs;
using HWY_NAMESPACE::kTilePoints;

/// Multiplies three weights in a line by Lavin and Gray's G.
std::array<float, kTileInputs> transform_weights(float a, float b, float c) {
  const auto at = [&](float point) {
    const float square = point * point;
    return (a + b * point + c * square) / (2 * (square * square - 1));
  };
  return {a, at(kInner), at(-kInner), at(kOuter), at(-kOuter), c};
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

std::vector<int32_t> pack_convolution_for_cpu(const std::vector<float>& weights, int channels) {
  const int matrix_size = channels * channels;
  std::vector<float> matrices(kTilePoints * matrix_size);
  // Written straight to the matrices, a kernel's points would evict each other from the cache.
  std::vector<float> rows(kTilePoints * channels);
  for (int first = 0; first < matrix_size; first += channels) {
    for (int input = 0; input < channels; ++input)
      transform_kernel(&weights[(first + input) * kTaps], &rows[input], channels);
    for (int point = 0; point < kTilePoints; ++point)
      std::copy_n(&rows[point * channels], channels, &matrices[point * matrix_size + first]);
  }
  return pack_matrix(matrices, channels);
}

HWY_EXPORT(convolve);

void convolve_on_cpu(Device& device, const Convolution& work, OutputMode mode) {
  HWY_DYNAMIC_DISPATCH(convolve)(device, work, mode);
}

}  // namespace vergence
#endif
