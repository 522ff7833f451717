#pragma once

#include "gpu/runtime/buffer.h"

namespace vergence {

/// A few values that the device writes for the host. A GPU writes them straight into pinned memory if there
/// is any, which spares the wait for a copy.
template <class T>
class Mailbox {
 public:
  Mailbox(Device& device, size_t size)
      : device_(&device), size_(size), pinned_(device.backend().allocate_pinned(size * sizeof(T))) {
    if (!pinned_) on_device_ = Buffer<T>(device, size);
  }

  T* data() { return pinned_ ? static_cast<T*>(pinned_.get()) : on_device_.data(); }

  /// Waits for the device. It must be called once the device has been told to write, since pinned memory is
  /// not reused in the order of the device's work.
  std::vector<T> collect() {
    if (!pinned_) return on_device_.download();
    device_->wait();
    return {data(), data() + size_};
  }

 private:
  Device* device_;
  size_t size_;
  std::shared_ptr<void> pinned_;
  Buffer<T> on_device_;
};

}  // namespace vergence
