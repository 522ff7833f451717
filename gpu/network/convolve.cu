#include "gpu/network/tensor_tile.cuh"

namespace vergence {
namespace {

constexpr int kWarpTiles = 4;  // A warp computes every output of this many tiles of pixels in one row.
constexpr int kConvolveWarps = 4;
constexpr int kFirstLayerThreads = 128;

template <int Channels>
__global__ void first_layer(GreyInput input, const __grid_constant__ FirstLayer layer, uint4* output) {
  // Stores go through shared memory, so that a warp writes whole lines.
  __shared__ uint4 pieces[kFirstLayerThreads][kPiecesInSlab + 1];
  const int first = blockIdx.x * kFirstLayerThreads;
  const int y = blockIdx.y;
  const StandardGrey grey(input);
  float taps[kTaps];
  VERGENCE_UNROLL
  for (int tap = 0; tap < kTaps; ++tap) taps[tap] = grey.tap(first + threadIdx.x, y, tap, layer.dilation);
  VERGENCE_UNROLL
  for (int slab = 0; slab < Channels / kSlabChannels; ++slab) {
    VERGENCE_UNROLL
    for (int piece = 0; piece < kPiecesInSlab; ++piece) {
      float sums[8];
      VERGENCE_UNROLL
      for (int i = 0; i < 8; ++i) {
        const int channel = slab * kSlabChannels + piece * 8 + i;
        float sum = layer.biases[channel];
        VERGENCE_UNROLL
        for (int tap = 0; tap < kTaps; ++tap) sum = fmaf(taps[tap], layer.weights[tap][channel], sum);
        sums[i] = fmaxf(sum, 0);
      }
      pieces[threadIdx.x][piece] = pack_halves(sums);
    }
    __syncthreads();
    uint4* target = output + slab_start<Channels>(grey.grey.width, y, slab) + first * kPiecesInSlab;
    const int count = std::min(int{kFirstLayerThreads}, grey.grey.width - first) * kPiecesInSlab;
    for (int i = threadIdx.x; i < count; i += kFirstLayerThreads)
      target[i] = pieces[i / kPiecesInSlab][i % kPiecesInSlab];
    __syncthreads();
  }
}

/// Adds the biases to one pixel's sums, applies ReLU or makes a unit vector, and stores this lane's share.
template <int Channels>
__device__ void finish_pixel(const Convolution& work, const TileSums (&sums)[Channels / kTileColumns],
                             int half, int x, int y) {
  constexpr int kSlabs = Channels / kSlabChannels;
  const int piece = threadIdx.x % kPiecesInSlab;
  float values[kSlabs][8];
  float squares = 0;
  VERGENCE_UNROLL
  for (int i = 0; i < kSlabs * 8; ++i) {
    const float sum =
        sums[i / 2].values[2 * half + i % 2] + __ldg(work.biases + i / 8 * kSlabChannels + piece * 8 + i % 8);
    values[i / 8][i % 8] = work.is_last ? sum : fmaxf(sum, 0);
    squares = fmaf(sum, sum, squares);
  }
  if (work.is_last) {
    squares += __shfl_xor_sync(kAllLanes, squares, 1);
    squares += __shfl_xor_sync(kAllLanes, squares, 2);
    const float scale = 1 / sqrtf(squares + kNormEpsilon);
    VERGENCE_UNROLL
    for (int i = 0; i < kSlabs * 8; ++i) values[i / 8][i % 8] *= scale;
  }
  if (x >= work.width) return;
  VERGENCE_UNROLL
  for (int slab = 0; slab < kSlabs; ++slab) {
    reinterpret_cast<uint4*>(
        work.output)[slab_start<Channels>(work.width, y, slab) + x * kPiecesInSlab + piece] =
        pack_halves(values[slab]);
  }
}

template <int Channels>
__global__ void __launch_bounds__(kWarpSize* kConvolveWarps)
    convolve(const __grid_constant__ Convolution work) {
  constexpr int kSlabs = Channels / kSlabChannels;
  constexpr int kOutputTiles = Channels / kTileColumns;
  // A block's rows are one dilation apart, so that they share their inputs in the cache.
  const int y = (blockIdx.y / work.dilation * kConvolveWarps + threadIdx.y) * work.dilation +
                blockIdx.y % work.dilation;
  if (y >= work.height) return;
  const int x = blockIdx.x * kWarpTiles * kTileRows + threadIdx.x / kPiecesInSlab;

  TileSums sums[kWarpTiles][kOutputTiles] = {};
  for (int tap_row = 0; tap_row < 3; ++tap_row) {
    const int v = y + (tap_row - 1) * work.dilation;
    if (v < 0 || v >= work.height) continue;
    VERGENCE_UNROLL
    for (int step = 0; step < 3 * kSlabs; ++step) {
      const uint4* slab =
          reinterpret_cast<const uint4*>(work.input) + slab_start<Channels>(work.width, v, step % kSlabs);
      const uint4* weights = reinterpret_cast<const uint4*>(work.weights) +
                             (tap_row * 3 * kSlabs + step) * kOutputTiles * kWarpSize + threadIdx.x;
      uint4 pixels[2 * kWarpTiles];
      VERGENCE_UNROLL
      for (int i = 0; i < 2 * kWarpTiles; ++i)
        pixels[i] = load_piece(slab, x + 8 * i + (step / kSlabs - 1) * work.dilation, work.width);
      VERGENCE_UNROLL
      for (int i = 0; i < kOutputTiles * kWarpTiles; ++i) {
        const int tile = i % kWarpTiles;
        add_product(sums[tile][i / kWarpTiles], pixels[2 * tile], pixels[2 * tile + 1],
                    __ldg(weights + i / kWarpTiles * kWarpSize));
      }
    }
  }
  VERGENCE_UNROLL
  for (int i = 0; i < 2 * kWarpTiles; ++i) finish_pixel<Channels>(work, sums[i / 2], i % 2, x + 8 * i, y);
}

}  // namespace

/// As [tap][slab][column of a tile][input in the slab]. The outputs are dealt to the columns so that
/// each lane ends up with eight neighbouring channels.
std::vector<uint16_t> pack_weights_for_gpu(const std::vector<float>& weights, int outputs, int inputs) {
  const int count = static_cast<int>(weights.size());
  const int taps = count / (outputs * inputs);
  std::vector<uint16_t> packed(count);
  for (int i = 0; i < count; ++i) {
    const int column = i / kSlabChannels % outputs;
    const int input =
        i / (kSlabChannels * outputs) % (inputs / kSlabChannels) * kSlabChannels + i % kSlabChannels;
    const int output = column / 32 * 32 + column % 8 / 2 * 8 + column / 8 % 4 * 2 + column % 2;
    packed[i] =
        __half_raw(__float2half(weights[(output * inputs + input) * taps + i / (outputs * inputs)])).x;
  }
  return packed;
}

std::vector<float> unpack_features_of_gpu(const Features& features) {
  std::vector<__half> halves(features.values.size() / sizeof(__half));
  features.values.download(reinterpret_cast<std::byte*>(halves.data()));
  std::vector<float> values(halves.size());
  const size_t row = static_cast<size_t>(features.width) * features.channels;
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t x = i % row / features.channels;
    const size_t channel = i % features.channels;
    values[i] =
        __half2float(halves[i / row * row + (channel / kSlabChannels * features.width + x) * kSlabChannels +
                            channel % kSlabChannels]);
  }
  return values;
}

void first_layer_on_gpu(Device& device, const GreyInput& input, const FirstLayer& layer, Features& output) {
  launch(device, output.channels == kWideNetwork ? first_layer<kWideNetwork> : first_layer<kNarrowNetwork>,
         dim3(divide_up(output.width, kFirstLayerThreads), output.height), kFirstLayerThreads, input, layer,
         reinterpret_cast<uint4*>(output.values.data()));
}

void convolve_on_gpu(Device& device, const Convolution& work) {
  const dim3 blocks(divide_up(work.width, kWarpTiles * kTileRows),
                    divide_up(work.height, kConvolveWarps * work.dilation) * work.dilation);
  launch(device, work.channels == kWideNetwork ? convolve<kWideNetwork> : convolve<kNarrowNetwork>, blocks,
         dim3(kWarpSize, kConvolveWarps), work);
}

}  // namespace vergence
