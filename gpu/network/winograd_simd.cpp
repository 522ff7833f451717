// The 3×3 layers use Winograd's F(4×4, 3×3), after Lavin and Gray (2016). A tile of 4×4 outputs sees 6×6
// inputs. Once both those and the kernel are transformed, each of the 36 points takes one product over the
// channels, where the plain way takes 144.
#include "gpu/network/network_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/network/winograd_simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "gpu/network/product-inl.h"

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

/// A dilated layer is a plain one on each of dilation² interleaved grids, so the pixels of a tile are
/// `dilation` apart. This is the position of its first output.
struct Tile {
  int left;
  int top;
};

/// Counts the tiles row by row.
class Tiling {
 public:
  explicit Tiling(const Convolution& work)
      : dilation_(work.dilation),
        across_(count_along(work.width)),
        count_(across_ * count_along(work.height)) {}

  int count() const { return count_; }
  Tile operator[](int index) const { return {start(index % across_), start(index / across_)}; }

 private:
  int span() const { return kTileOutputs * dilation_; }
  int count_along(int side) const { return side / span() * dilation_ + std::min(side % span(), dilation_); }
  int start(int index) const { return index / dilation_ * span() + index % dilation_; }

  int dilation_;
  int across_;
  int count_;
};

HWY_INLINE size_t pixel_offset(const Convolution& work, int x, int y) {
  return static_cast<size_t>(y * work.width + x) * work.channels;
}

/// Points at `Side`² pixels of a tile, around its outputs, and at `outside` for those beyond the border.
template <int Side, class T>
HWY_INLINE void find_pixels(const Convolution& work, Tile tile, T* image, T* outside,
                            T* (&pixels)[Side][Side]) {
  constexpr int kMargin = (Side - kTileOutputs) / 2;
  for (int row = 0; row < Side; ++row) {
    const int y = tile.top + (row - kMargin) * work.dilation;
    for (int column = 0; column < Side; ++column) {
      const int x = tile.left + (column - kMargin) * work.dilation;
      const bool is_inside = x >= 0 && x < work.width && y >= 0 && y < work.height;
      pixels[row][column] = is_inside ? image + pixel_offset(work, x, y) : outside;
    }
  }
}

/// Transforms a tile's inputs, after ReLU, into the matrices from the second on.
void load_tile(const Convolution& work, Tile tile, const Batch& points, int member) {
  HWY_ALIGN static constexpr float kZeros[kMaxConvolvedChannels] = {};
  const Channels d;
  const float* pixels[kTileInputs][kTileInputs];
  find_pixels(work, tile, reinterpret_cast<const float*>(work.input), +kZeros, pixels);
  for (int c = 0; c < work.channels; c += kChannelLanes) {
    ChannelVector halfway[kTileInputs][kTileInputs];
#pragma GCC unroll 6
    for (int row = 0; row < kTileInputs; ++row) {
      transform_inputs([&](int i) HWY_ATTR { return hn::Max(hn::LoadU(d, pixels[row][i] + c), hn::Zero(d)); },
                       [&](int i, ChannelVector value) HWY_ATTR { halfway[row][i] = value; });
    }
    float* target = points.at(member, c, 1);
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
  auto squares = hn::Zero(d);
  for (int c = 0; c < channels; c += kChannelLanes)
    squares = hn::MulAdd(hn::LoadU(d, values + c), hn::LoadU(d, values + c), squares);
  const auto scale = hn::Set(d, 1 / std::sqrt(hn::GetLane(hn::SumOfLanes(d, squares)) + kNormEpsilon));
  for (int c = 0; c < channels; c += kChannelLanes)
    hn::StoreU(hn::LoadU(d, values + c) * scale, d, values + c);
}

/// Outputs beyond the border go to `spare`.
void store_tile(const Convolution& work, Sums mode, Tile tile, const Batch& sums, int member, float* spare) {
  const Channels d;
  float* pixels[kTileOutputs][kTileOutputs];
  find_pixels(work, tile, reinterpret_cast<float*>(work.output), spare, pixels);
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
                       float* target = pixels[row][i] + c;
                       hn::StoreU(value + (mode == Sums::kAdded ? bias + hn::LoadU(d, target) : bias), d,
                                  target);
                     });
    }
  }
  if (!work.is_last) return;
  for (const auto& row : pixels) {
    for (float* pixel : row) normalise(pixel, work.channels);
  }
}

void convolve_batches(const Convolution& work, Sums mode, int begin, int end) {
  const Tiling tiles(work);
  const auto* weights = reinterpret_cast<const float*>(work.weights);
  // Each point's sums replace the inputs of the point before, which halves what the cache must hold.
  const Batch points(work.channels, kTilePoints + 1);
  HWY_ALIGN float spare[kMaxConvolvedChannels] = {};
  for (int first = begin * kBatchSize; first < end * kBatchSize; first += kBatchSize) {
    // The tiles that fill up the last batch lie below the image.
    for (int i = 0; i < kBatchSize; ++i) load_tile(work, tiles[first + i], points, i);
    for (int point = 0; point < kTilePoints; ++point)
      multiply(points, point + 1, weights + point * work.channels * work.channels, points, point);
    for (int i = 0; i < std::min(kBatchSize, tiles.count() - first); ++i)
      store_tile(work, mode, tiles[first + i], points, i, spare);
  }
}

void convolve(Device& device, const Convolution& work, Sums mode) {
  device.parallel_for(divide_up(Tiling(work).count(), kBatchSize),
                      [&](int begin, int end) { convolve_batches(work, mode, begin, end); });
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

std::vector<float> pack_convolution_for_cpu(const std::vector<float>& weights, int channels) {
  const int matrix_size = channels * channels;
  std::vector<float> packed(kTilePoints * matrix_size);
  for (int i = 0; i < matrix_size; ++i)
    transform_kernel(&weights[i * kTaps], &packed[weight_index(i / channels, i % channels, channels)],
                     matrix_size);
  return packed;
}

HWY_EXPORT(convolve);

void convolve_on_cpu(Device& device, const Convolution& work, Sums sums) {
  HWY_DYNAMIC_DISPATCH(convolve)(device, work, sums);
}

}  // namespace vergence
#endif
