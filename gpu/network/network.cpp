#include "gpu/network/network_kernels.h"
#include "gpu/prepare/prepare.h"

namespace vergence {
namespace {

Buffer<std::byte> upload_weights(Device& device, const NetworkLayer& layer, int width) {
  if constexpr (kBuiltWithCuda) {
    if (device.is_cuda()) return upload_as_bytes(device, pack_weights_for_gpu(layer.weights, width, width));
  }
  return upload_as_bytes(device, pack_convolution_for_cpu(layer.weights, width));
}

}  // namespace

Features blank_features(Device& device, int width, int height, int channels) {
  const size_t value_bytes = device.is_cuda() ? sizeof(uint16_t) : sizeof(float);
  return {width, height, channels, {device, value_bytes * width * height * channels}};
}

DeviceNetwork upload_network(Device& device, const Network& network) {
  DeviceNetwork uploaded;
  uploaded.width = network.width;
  const NetworkLayer& first = network.layers.front();
  uploaded.first.dilation = first.dilation;
  std::ranges::copy(first.biases, uploaded.first.biases);
  for (int i = 0; i < network.width * kTaps; ++i)
    uploaded.first.weights[i % kTaps][i / kTaps] = first.weights[i];
  for (size_t i = 1; i < network.layers.size(); ++i) {
    const NetworkLayer& layer = network.layers[i];
    uploaded.layers.push_back(
        {layer.dilation, upload_weights(device, layer, network.width), {device, layer.biases.size()}});
    uploaded.layers.back().biases.upload(layer.biases.data());
  }
  return uploaded;
}

Features compute_features(Device& device, const DeviceNetwork& network, const Picture& grey,
                          const Buffer<GreyMoments>* given) {
  const Buffer<GreyMoments> own = given == nullptr ? grey_moments(device, grey) : Buffer<GreyMoments>();
  const GreyInput input{grey.view(), given != nullptr ? given->data() : own.data()};
  Features features = blank_features(device, grey.width(), grey.height(), network.width);
  if (!device.is_cuda()) {
    first_layer_on_cpu(device, input, network.first, features);
  } else if constexpr (kBuiltWithCuda) {
    first_layer_on_gpu(device, input, network.first, features);
  }
  for (const DeviceNetwork::Layer& layer : network.layers) {
    Features next = blank_features(device, grey.width(), grey.height(), network.width);
    const Convolution work{grey.width(),
                           grey.height(),
                           network.width,
                           layer.dilation,
                           &layer == &network.layers.back(),
                           layer.weights.data(),
                           layer.biases.data(),
                           features.values.data(),
                           next.values.data()};
    if (!device.is_cuda()) {
      convolve_on_cpu(device, work, OutputMode::kReplace);
    } else if constexpr (kBuiltWithCuda) {
      convolve_on_gpu(device, work);
    }
    features = std::move(next);
  }
  return features;
}

std::vector<float> download_features(const Device& device, const Features& features) {
  if constexpr (kBuiltWithCuda) {
    if (device.is_cuda()) return unpack_features_of_gpu(features);
  }
  std::vector<float> values(features.values.size() / sizeof(float));
  features.values.download(reinterpret_cast<std::byte*>(values.data()));
  return values;
}

CostVolume learned_cost(Device& device, const Features& left, const Features& right,
                        const LearnedCostSettings& settings) {
  CostVolume cost(device, {left.width, left.height, settings.range});
  const Correlation work{cost.writable(),
                         left.channels,
                         (settings.mirrored ? right : left).values.data(),
                         (settings.mirrored ? left : right).values.data(),
                         settings.mirrored,
                         settings.gain,
                         settings.cap};
  if (!device.is_cuda()) {
    correlate_on_cpu(device, work);
  } else if constexpr (kBuiltWithCuda) {
    correlate_on_gpu(device, work);
  }
  return cost;
}

}  // namespace vergence
