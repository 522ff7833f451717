#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/runtime/backend.h"
#include "gpu/runtime/memory_pool.h"

namespace vergence {

enum class DeviceChoice { Auto, Cuda, Cpu };

/// One for each core, unless the program has set oneTBB a lower limit.
int usable_threads();

struct DeviceOptions {
  DeviceChoice choice = DeviceChoice::Auto;
  int threads = 0;             ///< 0 means all the usable_threads().
  size_t memory_limit = 0;     ///< In bytes; 0 means what is free.
  SharedUsage shared_usage{};  ///< Devices that are given the same one share the limit.
  std::optional<int> gpu{};    ///< CUDA's number for the GPU; without one, it is the thread's current GPU.
};

/// `options`, with the device that `name` stands for: "auto", "cpu", "cuda", or such as "cuda:1". Throws
/// Error.
DeviceOptions device_named(const std::string& name, DeviceOptions options = {});

/// Where the work runs. One thread uses it, and it outlives every buffer made on it.
class Device {
 public:
  /// Throws Error if the GPU was demanded and cannot be had.
  explicit Device(const DeviceOptions& options = {});
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  bool is_cuda() const { return is_cuda_; }
  /// CUDA's number for the GPU, as in "cuda:1". The CPU has none.
  std::optional<int> gpu_number() const;
  std::string name() const { return backend_->name(); }
  /// Why `Auto` fell back to the CPU, as a sentence; otherwise empty.
  const std::string& notice() const { return notice_; }
  int threads() const;

  /// What opens another Device on the same processor.
  const DeviceOptions& options() const { return options_; }

  Backend& backend() { return *backend_; }
  MemoryPool& memory() { return *memory_; }

  /// Memory that any thread may drop, even after the device has gone. Throws OutOfMemory.
  std::shared_ptr<void> allocate_shared(size_t bytes);

  /// Copies from ordinary host memory, which has been read on return. It does not wait for the device.
  void upload(void* to, const void* from, size_t bytes);

  /// Returns once all work given so far is done.
  void wait();

  /// Runs `body(begin, end)` over pieces of [0, count) on the CPU's threads.
  void parallel_for(int count, const std::function<void(int, int)>& body);

  /// Long work polls `is_cancelled`, from any of its threads, and throws Cancelled once it is true.
  void set_cancel_check(std::function<bool()> is_cancelled) { is_cancelled_ = std::move(is_cancelled); }
  void throw_if_cancelled() const;

 private:
  struct Threads;

  bool is_cuda_ = false;
  DeviceOptions options_;
  std::string notice_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<MemoryPool> memory_;
  std::unique_ptr<Threads> threads_;
  std::function<bool()> is_cancelled_;
  std::vector<std::shared_ptr<void>> uploading_;  ///< Pinned blocks that the GPU may still be reading.
};

}  // namespace vergence
