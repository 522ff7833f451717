// The safetensors files of the two networks, as the programs in resources/network write them.
#pragma once

#include <memory>

#include "app/io/files.h"
#include "gpu/refiner/refiner.h"

namespace vergence {

/// `path` is for messages. Both throw Error.
Network decode_weights(const Path& path, std::string_view bytes);
Refiner decode_refiner(const Path& path, std::string_view bytes);

template <class Model>
struct Weights {
  Model network;
  double id;  ///< Differs between any two files that this process has read.
};

/// An empty path gives the bundled weights. A file is decoded again only when it has changed.
std::shared_ptr<const Weights<Network>> load_weights(const Path& path);
std::shared_ptr<const Weights<Refiner>> load_refiner(const Path& path);

}  // namespace vergence
