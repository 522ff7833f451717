#pragma once

#include "gpu/network/network_kernels.h"
#include "gpu/refiner/unet.h"

namespace vergence {

static_assert(kRefinerWidthStep == kSlabChannels);
static_assert(kMaxRefinerWidth <= kMaxConvolvedChannels);

/// Looks at Features, in the layout of their device.
struct FeatureView {
  std::byte* values;
  int width;
  int height;
  int channels;

  // NOLINTNEXTLINE(google-explicit-constructor): a view stands for what it looks at.
  FeatureView(Features& features)
      : values(features.values.data()),
        width(features.width),
        height(features.height),
        channels(features.channels) {}

  VERGENCE_HD int slabs() const { return channels / kSlabChannels; }
};

struct LayerView {
  const std::byte* weights;
  const float* biases;

  // NOLINTNEXTLINE(google-explicit-constructor): likewise.
  LayerView(const DeviceLayer& layer) : weights(layer.weights.data()), biases(layer.biases.data()) {}
};

struct LayerWork {
  enum Kind {
    kFirstOfBlock,   ///< output = 3×3 of relu(input)
    kSecondOfBlock,  ///< output += 3×3 of relu(input)
    kDown,           ///< output = 2×2 of input, with a stride of 2
    kUp,             ///< output += 1×1 of input, at twice its size
  };

  Kind kind;
  LayerView layer;
  FeatureView input;
  FeatureView output;
};

/// The layer's inputs and outputs are whole slabs.
std::vector<int32_t> pack_layer_for_cpu(const UNetLayer& layer);

void run_layer_on_cpu(Device& device, const LayerWork& work);
void run_layer_on_gpu(Device& device, const LayerWork& work);

}  // namespace vergence
