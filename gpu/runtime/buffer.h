#pragma once

#include <memory>
#include <vector>

#include "gpu/runtime/device.h"

namespace vergence {

/// Owns an uninitialised array in a device's memory.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Device& device, size_t size)
      : memory_(static_cast<T*>(device.memory().take(size * sizeof(T))), GiveBack{&device}), size_(size) {}

  T* data() { return memory_.get(); }
  const T* data() const { return memory_.get(); }
  size_t size() const { return size_; }
  size_t bytes() const { return size_ * sizeof(T); }
  bool empty() const { return !memory_; }

  void clear() { backend().clear(data(), bytes()); }
  void upload(const T* host) { backend().copy(data(), host, bytes()); }
  void download(T* host) const { backend().copy(host, data(), bytes()); }

  std::vector<T> download() const {
    std::vector<T> host(size_);
    download(host.data());
    return host;
  }

 private:
  struct GiveBack {
    Device* device;
    void operator()(T* memory) const noexcept { device->memory().give_back(memory); }
  };

  Backend& backend() const { return memory_.get_deleter().device->backend(); }

  std::unique_ptr<T, GiveBack> memory_{nullptr, GiveBack{nullptr}};
  size_t size_ = 0;
};

}  // namespace vergence
