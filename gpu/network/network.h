// A learned matching cost, after the fast network of Žbontar and LeCun (2016): 3×3 convolutions with ReLU
// between them turn each view into unit vectors, and the cost is 1 − their dot product.
#pragma once

#include "gpu/cost/cost.h"
#include "gpu/prepare/prepare.h"

namespace vergence {

/// A network's width is one of these.
inline constexpr int kNarrowNetwork = 32;
inline constexpr int kWideNetwork = 64;
inline constexpr int kMaxDilation = 32;
inline constexpr int kTaps = 9;

/// Beyond the border, its input is 0.
struct NetworkLayer {
  int dilation = 1;
  std::vector<float> weights;  ///< [output][input][row][column]
  std::vector<float> biases;

  bool operator==(const NetworkLayer&) const = default;
};

/// At least two layers. The first has one input; every other side has `width` channels.
struct Network {
  int width = kWideNetwork;
  std::vector<NetworkLayer> layers;

  bool operator==(const Network&) const = default;
};

struct FirstLayer {
  int dilation;
  float weights[kTaps][kWideNetwork];
  float biases[kWideNetwork];
};

/// A network in the layout that one device computes with.
struct DeviceNetwork {
  struct Layer {
    int dilation;
    Buffer<std::byte> weights;
    Buffer<float> biases;
  };

  int width = 0;
  FirstLayer first{};
  std::vector<Layer> layers;  ///< The others.

  size_t bytes() const { return layers.size() * (layers[0].weights.bytes() + layers[0].biases.bytes()); }
};

DeviceNetwork upload_network(Device& device, const Network& network);

/// In a layout of the device's own: floats on the CPU, and half precision on the GPU.
struct Features {
  int width = 0;
  int height = 0;
  int channels = 0;
  Buffer<std::byte> values;
};

/// The picture is first brought to zero mean and unit variance, by its own moments unless others are given.
Features compute_features(Device& device, const DeviceNetwork& network, const Picture& grey,
                          const Buffer<GreyMoments>* given = nullptr);

/// As [row][column][channel].
std::vector<float> download_features(const Device& device, const Features& features);

struct LearnedCostSettings {
  DisparityRange range;
  float gain = kMaxCost;  ///< The cost of unrelated features.
  int cap = kMaxCost;
  bool mirrored = false;  ///< Gives the volume of the mirrored right view against the mirrored left.
};

CostVolume learned_cost(Device& device, const Features& left, const Features& right,
                        const LearnedCostSettings& settings);

}  // namespace vergence
