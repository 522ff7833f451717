// The refining network's layers: a U-Net of residual blocks. docs/methods.md describes it.
#pragma once

#include "gpu/network/network.h"

namespace vergence {

inline constexpr int kRefinerInputs = 88;
/// A pixel chooses among this many disparities.
inline constexpr int kRefinerCandidates = 32;
/// A logit for each candidate, then the correction, the logit of the confidence and the logarithm of the
/// margin.
inline constexpr int kRefinerOutputs = kRefinerCandidates + 3;

/// A level's width is a multiple of the first, and at most the second.
inline constexpr int kRefinerWidthStep = 32;
inline constexpr int kMaxRefinerWidth = 256;
inline constexpr int kMaxRefinerLevels = 7;

struct UNetLayer {
  int outputs = 0;
  int inputs = 0;
  int side = 1;                  ///< The kernel is side × side.
  std::vector<float> weights{};  ///< [output][input][row][column]
  std::vector<float> biases{};
};

/// The same structure holds the layers as a file has them, and as a device computes with them.
template <class Layer>
struct UNetOf {
  /// Computes x + second(relu(first(relu(x)))), with 3×3 kernels that see zeros beyond the border.
  struct Block {
    Layer first;
    Layer second;
  };

  /// Leads from one level to the next coarser one, and back.
  struct Link {
    Layer down;     ///< 2×2, with a stride of 2.
    Layer up;       ///< 1×1. Each result is added to four pixels of the finer level.
    Block decoder;  ///< Runs on the finer level after that.
  };

  Layer stem;                               ///< 1×1
  std::vector<std::vector<Block>> encoder;  ///< The blocks of each level, from the finest.
  std::vector<Link> links;                  ///< One fewer than the levels.
  Layer head;                               ///< 1×1
};

using UNet = UNetOf<UNetLayer>;

/// Its inputs and outputs are padded with zeros to multiples of kRefinerWidthStep.
struct DeviceLayer {
  int outputs = 0;
  Buffer<std::byte> weights;
  Buffer<float> biases;
};

struct DeviceUNet : UNetOf<DeviceLayer> {
  size_t weight_bytes = 0;

  size_t bytes() const { return weight_bytes; }
  /// The sides of the finest level are multiples of this, so that every level halves evenly.
  int alignment() const { return 1 << links.size(); }
};

DeviceUNet upload_unet(Device& device, const UNet& network);

/// Runs everything between the stem and the head, in place.
void run_unet(Device& device, const DeviceUNet& network, Features& finest);

}  // namespace vergence
