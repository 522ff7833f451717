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
  /// Shares `lent` memory, and so may be dropped on any thread and after the device has gone.
  Buffer(Device& device, size_t size, const std::shared_ptr<void>& lent)
      : memory_(static_cast<T*>(lent.get()), GiveBack{&device, lent}), size_(size) {}

  T* data() { return memory_.get(); }
  const T* data() const { return memory_.get(); }
  size_t size() const { return size_; }
  size_t bytes() const { return size_ * sizeof(T); }
  bool empty() const { return !memory_; }

  Device& device() const { return *memory_.get_deleter().device; }
  /// It is null if the memory is the pool's.
  const std::shared_ptr<void>& lent_memory() const { return memory_.get_deleter().lent; }

  void clear() { device().backend().clear(data(), bytes()); }
  void upload(const T* host) { device().upload(data(), host, bytes()); }
  void download(T* host) const { device().backend().copy(host, data(), bytes()); }

  std::vector<T> download() const {
    std::vector<T> host(size_);
    download(host.data());
    return host;
  }

 private:
  struct GiveBack {
    Device* device;
    std::shared_ptr<void> lent{};

    void operator()(T* memory) const noexcept {
      if (!lent) device->memory().give_back(memory);
    }
  };

  std::unique_ptr<T, GiveBack> memory_{nullptr, GiveBack{nullptr}};
  size_t size_ = 0;
};

}  // namespace vergence
