#include "gpu/refiner/unet_kernels.h"

namespace vergence {
namespace {

UNetLayer padded_to_slabs(const UNetLayer& layer) {
  UNetLayer padded{round_up(layer.outputs, kSlabChannels), round_up(layer.inputs, kSlabChannels), layer.side};
  const int taps = layer.side * layer.side;
  padded.weights.resize(padded.outputs * padded.inputs * taps);
  for (int output = 0; output < layer.outputs; ++output) {
    std::copy_n(&layer.weights[output * layer.inputs * taps], layer.inputs * taps,
                &padded.weights[output * padded.inputs * taps]);
  }
  padded.biases = layer.biases;
  padded.biases.resize(padded.outputs);
  return padded;
}

Buffer<std::byte> upload_packed(Device& device, const UNetLayer& layer) {
  if constexpr (kBuiltWithCuda) {
    if (device.is_cuda())
      return upload_as_bytes(device, pack_weights_for_gpu(layer.weights, layer.outputs, layer.inputs));
  }
  return upload_as_bytes(device, pack_layer_for_cpu(layer));
}

void run_layer(Device& device, const LayerWork& work) {
  if (!device.is_cuda()) {
    run_layer_on_cpu(device, work);
  } else if constexpr (kBuiltWithCuda) {
    run_layer_on_gpu(device, work);
  }
}

void run_block(Device& device, const DeviceUNet::Block& block, Features& values) {
  Features middle = blank_features(device, values.width, values.height, values.channels);
  run_layer(device, {LayerWork::kFirstOfBlock, block.first, values, middle});
  run_layer(device, {LayerWork::kSecondOfBlock, block.second, middle, values});
}

void run_from_level(Device& device, const DeviceUNet& network, size_t level, Features& values) {
  for (const DeviceUNet::Block& block : network.encoder[level]) run_block(device, block, values);
  if (level == network.links.size()) return;
  const DeviceUNet::Link& link = network.links[level];
  Features coarser = blank_features(device, values.width / 2, values.height / 2, link.down.outputs);
  run_layer(device, {LayerWork::kDown, link.down, values, coarser});
  run_from_level(device, network, level + 1, coarser);
  run_layer(device, {LayerWork::kUp, link.up, coarser, values});
  run_block(device, link.decoder, values);
}

}  // namespace

DeviceUNet upload_unet(Device& device, const UNet& network) {
  DeviceUNet uploaded;
  const auto upload_layer = [&](const UNetLayer& layer) {
    const UNetLayer padded = padded_to_slabs(layer);
    DeviceLayer result{padded.outputs, upload_packed(device, padded), {device, padded.biases.size()}};
    result.biases.upload(padded.biases.data());
    uploaded.weight_bytes += result.weights.bytes() + result.biases.bytes();
    return result;
  };
  const auto upload_block = [&](const UNet::Block& block) {
    return DeviceUNet::Block{upload_layer(block.first), upload_layer(block.second)};
  };
  uploaded.stem = upload_layer(network.stem);
  for (const std::vector<UNet::Block>& blocks : network.encoder)
    std::ranges::transform(blocks, std::back_inserter(uploaded.encoder.emplace_back()), upload_block);
  for (const UNet::Link& link : network.links)
    uploaded.links.push_back({upload_layer(link.down), upload_layer(link.up), upload_block(link.decoder)});
  uploaded.head = upload_layer(network.head);
  return uploaded;
}

void run_unet(Device& device, const DeviceUNet& network, Features& finest) {
  run_from_level(device, network, 0, finest);
}

}  // namespace vergence
