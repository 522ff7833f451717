#pragma once

#include "gpu/runtime/buffer.h"
#include "gpu/runtime/portable.h"

namespace vergence {

struct PixelArea {
  int x;
  int y;
  int width;
  int height;

  VERGENCE_HD bool contains(int u, int v) const {
    return u >= x && u < x + width && v >= y && v < y + height;
  }
};

/// Looks at dense rows in a device's memory. Channels are whole planes, one after another.
template <class T>
struct ImageView {
  T* data = nullptr;
  int width = 0;
  int height = 0;
  int channels = 1;

  VERGENCE_HD T* row(int y, int channel = 0) const { return data + (channel * height + y) * width; }
  VERGENCE_HD T& operator()(int x, int y, int channel = 0) const {
    return data[(channel * height + y) * width + x];
  }
  /// Beyond the border, the edge pixel repeats.
  VERGENCE_HD T& clamped(int x, int y, int channel = 0) const {
    return (*this)(clamp_index(x, width), clamp_index(y, height), channel);
  }
  VERGENCE_HD bool has_column(int x) const { return static_cast<unsigned>(x) < static_cast<unsigned>(width); }
  VERGENCE_HD bool contains(int x, int y) const {
    return has_column(x) && static_cast<unsigned>(y) < static_cast<unsigned>(height);
  }
};

template <class T>
class Image : public Buffer<T> {
 public:
  Image() = default;
  Image(Device& device, int width, int height, int channels = 1)
      : Buffer<T>(device, static_cast<size_t>(width) * height * channels),
        width_(width),
        height_(height),
        channels_(channels) {}
  Image(Device& device, int width, int height, int channels, const std::shared_ptr<void>& memory)
      : Buffer<T>(device, static_cast<size_t>(width) * height * channels, memory),
        width_(width),
        height_(height),
        channels_(channels) {}

  /// An image in lent memory, which may leave the device's thread and outlive the device.
  static Image lent(Device& device, int width, int height, int channels = 1) {
    return {device, width, height, channels, device.allocate_shared(sizeof(T) * width * height * channels)};
  }

  /// The same pixels in lent memory. They are copied only if they are not in it yet.
  Image shared() const {
    if (this->empty()) return {};
    if (this->lent_memory()) return {this->device(), width_, height_, channels_, this->lent_memory()};
    Image copy = lent(this->device(), width_, height_, channels_);
    this->device().backend().start_copy(copy.data(), this->data(), this->bytes());
    return copy;
  }

  /// The same pixels, which lie in lent memory, for another Device on the same processor.
  Image shared_with(Device& device) const {
    return this->empty() ? Image() : Image(device, width_, height_, channels_, this->lent_memory());
  }

  int width() const { return width_; }
  int height() const { return height_; }
  int channels() const { return channels_; }

  ImageView<const T> view() const { return {this->data(), width_, height_, channels_}; }
  ImageView<T> writable() { return {this->data(), width_, height_, channels_}; }

 private:
  int width_ = 0;
  int height_ = 0;
  int channels_ = 1;
};

/// An input image: one plane of grey, or three of red, green and blue, each from 0 to 65535.
using Picture = Image<uint16_t>;

/// One 8-bit grey level in a Picture's units.
inline constexpr int kGreyLevel = 257;

}  // namespace vergence
