#pragma once

#include <memory>

#include "app/io/files.h"
#include "gpu/network/network.h"

namespace vergence {

inline constexpr int kWeightsFileVersion = 1;

/// A safetensors file as resources/network/train.py writes it. `path` is for messages. Throws Error.
Network decode_weights(const Path& path, std::string_view bytes);

struct Weights {
  Network network;
  double id;  ///< Differs between any two files that this process has read.
};

/// The bundled weights for an empty path. A file is decoded again only when it has changed.
std::shared_ptr<const Weights> load_weights(const Path& path);

}  // namespace vergence
