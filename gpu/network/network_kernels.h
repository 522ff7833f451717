#pragma once

#include "gpu/network/network.h"

namespace vergence {

inline constexpr float kNormEpsilon = 1e-5F;

struct GreyInput {
  ImageView<const uint16_t> grey;
  const GreyMoments* moments;  ///< They lie in the device's memory.
};

/// The grey values, as the first layer sees them.
struct StandardGrey {
  ImageView<const uint16_t> grey;
  float mean;
  float inverse_deviation;

  VERGENCE_HD explicit StandardGrey(const GreyInput& input)
      : grey(input.grey),
        mean(static_cast<float>(input.moments->mean)),
        inverse_deviation(static_cast<float>(1 / std::max(input.moments->deviation, 1.0))) {}

  VERGENCE_HD float tap(int x, int y, int index, int dilation) const {
    const int u = x + (index % 3 - 1) * dilation;
    const int v = y + (index / 3 - 1) * dilation;
    return grey.contains(u, v) ? (static_cast<float>(grey(u, v)) - mean) * inverse_deviation : 0;
  }
};

template <class T>
Buffer<std::byte> upload_as_bytes(Device& device, const std::vector<T>& values) {
  Buffer<std::byte> buffer(device, values.size() * sizeof(T));
  buffer.upload(reinterpret_cast<const std::byte*>(values.data()));
  return buffer;
}

Features blank_features(Device& device, int width, int height, int channels);

struct Convolution {
  int width;
  int height;
  int channels;
  int dilation;
  bool is_last;  ///< Ends in a unit vector, and not in ReLU.
  const std::byte* weights;
  const float* biases;
  const std::byte* input;
  std::byte* output;
};

struct Correlation {
  VolumeView<uint8_t> cost;
  int channels;
  const std::byte* own;  ///< The view whose pixels the volume has.
  const std::byte* other;
  bool mirrored;
  float gain;
  int cap;

  VERGENCE_HD int stored_column(int x) const { return mirrored ? cost.width - 1 - x : x; }
  VERGENCE_HD int outside_cost() const { return std::min(cap, int{kOutsideCost}); }
};

/// On the GPU, features are [row][slab][column][channel in the slab], so that a warp reads whole lines. On
/// the CPU they are [row][column][channel].
inline constexpr int kSlabChannels = 32;
inline constexpr int kMaxConvolvedChannels = 256;

/// Whether a layer's sums replace its output, or are added to it.
enum class OutputMode { kReplace, kAdd };

/// `weights` are [output][input][tap], and `channels` counts both.
std::vector<int32_t> pack_convolution_for_cpu(const std::vector<float>& weights, int channels);
void first_layer_on_cpu(Device& device, const GreyInput& input, const FirstLayer& layer, Features& output);
/// ReLU is applied to the input as it is read, since a residual block also needs the values from before it.
void convolve_on_cpu(Device& device, const Convolution& work, OutputMode mode);
void correlate_on_cpu(Device& device, const Correlation& work);

/// `weights` are [output][input][tap], and both counts are whole slabs.
std::vector<uint16_t> pack_weights_for_gpu(const std::vector<float>& weights, int outputs, int inputs);
std::vector<float> unpack_features_of_gpu(const Features& features);
void first_layer_on_gpu(Device& device, const GreyInput& input, const FirstLayer& layer, Features& output);
void convolve_on_gpu(Device& device, const Convolution& work);
void correlate_on_gpu(Device& device, const Correlation& work);

}  // namespace vergence
