#include "app/io/weights_file.h"

#include <fmt/format.h>

#include <atomic>
#include <iterator>
#include <mutex>
#include <sstream>

#include "app/io/tensor_file.h"

namespace vergence {

/// The build generates these from resources/network/weights.safetensors and refiner.safetensors.
std::string_view bundled_weights();
std::string_view bundled_refiner();

namespace {

constexpr size_t kMostLayers = 32;

void check_weights_version(const TensorFile& file, bool is_refiner) {
  if (file.note("version").empty())
    file.refuse("its metadata has no 'version', so these are not weights for Vergence");
  if (file.note("version") != "1" && !(is_refiner && file.note("version") == "2"))
    file.refuse(fmt::format("its format version is not {}, so it needs a newer Vergence",
                            is_refiner ? "1 or 2" : "1"));
}

Network take_features(TensorFile& file, const std::string& prefix) {
  std::istringstream words(file.note("dilations"));
  const std::vector<int> dilations{std::istream_iterator<int>(words), {}};
  const auto is_usable = [](int dilation) { return dilation >= 1 && dilation <= kMaxDilation; };
  if (!words.eof() || dilations.size() < 2 || dilations.size() > kMostLayers ||
      !std::ranges::all_of(dilations, is_usable)) {
    file.refuse(fmt::format("it must list 2 to {} dilations, each from 1 to {}", kMostLayers, kMaxDilation));
  }
  const TensorFile::Shape sides = file.shape(prefix + "layers.0.bias");
  if (sides != TensorFile::Shape{kNarrowNetwork} && sides != TensorFile::Shape{kWideNetwork})
    file.refuse("its layers must have 32 or 64 channels");

  Network network{static_cast<int>(sides[0]), {}};
  for (const int dilation : dilations) {
    const std::string name = fmt::format("{}layers.{}", prefix, network.layers.size());
    const int inputs = network.layers.empty() ? 1 : network.width;
    network.layers.push_back({dilation, file.take(name + ".weight", {network.width, inputs, 3, 3}),
                              file.take(name + ".bias", sides)});
  }
  return network;
}

UNetLayer take_layer(TensorFile& file, const std::string& name, int outputs, int inputs, int side) {
  return {outputs, inputs, side, file.take(name + ".weight", {outputs, inputs, side, side}),
          file.take(name + ".bias", {outputs})};
}

UNet::Block take_block(TensorFile& file, const std::string& name, int width) {
  return {take_layer(file, name + ".first", width, width, 3),
          take_layer(file, name + ".second", width, width, 3)};
}

/// The width of a level is the number of outputs of the layer that leads into it.
int level_width(const TensorFile& file, const std::string& layer) {
  const TensorFile::Shape sides = file.shape(layer + ".bias");
  if (sides.size() != 1 || sides[0] <= 0 || sides[0] > kMaxRefinerWidth ||
      sides[0] % kRefinerWidthStep != 0) {
    file.refuse(fmt::format("'{}' must have a multiple of {} outputs, and at most {}", layer,
                            kRefinerWidthStep, kMaxRefinerWidth));
  }
  return static_cast<int>(sides[0]);
}

UNet take_unet(TensorFile& file, bool has_margin) {
  UNet network;
  int width = level_width(file, "stem");
  network.stem = take_layer(file, "stem", width, kRefinerInputs, 1);
  network.head = take_layer(file, "head", kRefinerOutputs - (has_margin ? 0 : 1), width, 1);
  for (int level = 0; level < kMaxRefinerLevels; ++level) {
    std::vector<UNet::Block>& blocks = network.encoder.emplace_back();
    const auto next_block = [&] { return fmt::format("encoder.{}.{}", level, blocks.size()); };
    do {
      blocks.push_back(take_block(file, next_block(), width));
    } while (file.has(next_block() + ".first.weight"));

    const std::string down = fmt::format("down.{}", level);
    if (!file.has(down + ".weight")) return network;
    const int coarser = level_width(file, down);
    network.links.push_back({take_layer(file, down, coarser, width, 2),
                             take_layer(file, fmt::format("up.{}", level), width, coarser, 1),
                             take_block(file, fmt::format("decoder.{}", level), width)});
    width = coarser;
  }
  file.refuse(fmt::format("it has more than {} levels", kMaxRefinerLevels));
}

template <class Take>
auto decode_tensors(const Path& path, std::string_view bytes, const Take& take) {
  try {
    TensorFile file(path, bytes);
    const bool is_refiner = file.note("kind") == "refiner";
    check_weights_version(file, is_refiner);
    auto model = take(file, is_refiner);
    file.expect_all_taken();
    return model;
  } catch (const nlohmann::json::exception&) {
    fail_to_read(path, "its safetensors header is damaged");
  }
}

double next_weights_id() {
  static std::atomic<int> last = 0;
  return ++last;
}

/// Each kind of model remembers its bundled weights, and the last file that it read.
template <class Model>
std::shared_ptr<const Weights<Model>> load_model(const Path& path,
                                                 Model (*decode)(const Path&, std::string_view),
                                                 std::string_view bundled_bytes) {
  const auto make = [decode](const Path& name, std::string_view bytes) {
    return std::make_shared<const Weights<Model>>(Weights<Model>{decode(name, bytes), next_weights_id()});
  };
  if (path.empty()) {
    static const auto bundled = make("the bundled weights", bundled_bytes);
    return bundled;
  }
  static std::mutex mutex;
  static std::string last_bytes;
  static std::shared_ptr<const Weights<Model>> last;
  std::string bytes = read_file(path);
  const std::scoped_lock lock(mutex);
  if (!last || bytes != last_bytes) {
    last = make(path, bytes);
    last_bytes = std::move(bytes);
  }
  return last;
}

}  // namespace

Network decode_weights(const Path& path, std::string_view bytes) {
  return decode_tensors(path, bytes, [](TensorFile& file, bool is_refiner) {
    if (is_refiner) file.refuse("it holds a refining network, so give it as refine.weights");
    return take_features(file, "");
  });
}

Refiner decode_refiner(const Path& path, std::string_view bytes) {
  return decode_tensors(path, bytes, [](TensorFile& file, bool is_refiner) {
    if (!is_refiner) file.refuse("it holds no refining network; give a learned cost as cost.weights");
    const bool is_pyramid = file.note("version") == "2";
    return Refiner{take_features(file, "features."), take_unet(file, is_pyramid), is_pyramid};
  });
}

std::shared_ptr<const Weights<Network>> load_weights(const Path& path) {
  return load_model(path, decode_weights, bundled_weights());
}

std::shared_ptr<const Weights<Refiner>> load_refiner(const Path& path) {
  return load_model(path, decode_refiner, bundled_refiner());
}

}  // namespace vergence
