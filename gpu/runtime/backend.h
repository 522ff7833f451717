#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace vergence {

/// A cudaStream_t of the program that uses the library.
using StreamHandle = uintptr_t;

/// This is cudaStreamPerThread, on which work runs unless it is told otherwise.
inline constexpr StreamHandle kOwnStream = 2;

/// What it takes to give work to one GPU.
struct GpuHandle {
  int number = 0;                 ///< This is CUDA's device ordinal.
  void* context = nullptr;        ///< This is its primary CUcontext.
  bool can_launch_early = false;  ///< Its code was built for compute capability 9.0 or later.
};

/// The memory and the clock of one kind of processor. Work on a backend runs in the order given. No call
/// changes which GPU is the calling thread's current one.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string name() const = 0;
  /// It is null for the CPU.
  virtual const GpuHandle* gpu() const = 0;
  virtual size_t free_bytes() const = 0;

  /// Returns null when there is no room.
  virtual void* allocate(size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;

  /// Memory that any thread may drop, even after the backend has gone. It is null when there is no room.
  virtual std::shared_ptr<void> allocate_shared(size_t bytes) = 0;
  /// Likewise, but host memory that a GPU reaches at full speed and by itself. There is little of it, and a
  /// CPU has none.
  virtual std::shared_ptr<void> allocate_pinned(size_t bytes) = 0;
  /// Whether another program's pointer leads into this processor's memory.
  virtual bool holds(const void* memory) const = 0;

  /// Either side may be host memory. A source in ordinary host memory has been read on return; any other
  /// host memory is in use until wait() returns.
  virtual void start_copy(void* to, const void* from, size_t bytes) = 0;
  virtual void clear(void* memory, size_t bytes) = 0;
  /// Returns once all work given so far is done.
  void wait() {
    ++wait_count_;
    synchronize();
  }
  size_t wait_count() const { return wait_count_; }

  void copy(void* to, const void* from, size_t bytes) {
    start_copy(to, from, bytes);
    wait();
  }

  /// Calls `work`, and puts all that it gives to this backend on `stream`.
  virtual void run_on(StreamHandle stream, const std::function<void()>& work) = 0;

  /// Notes in `slot` the moment at which all work given so far is done.
  virtual void mark_time(size_t slot) = 0;
  /// Waits for the later mark.
  virtual double milliseconds_between(size_t earlier_slot, size_t later_slot) = 0;

 private:
  virtual void synchronize() = 0;

  std::atomic<size_t> wait_count_ = 0;
};

std::unique_ptr<Backend> make_cpu_backend();

/// Without a `number` it takes the current GPU. Throws Error, with the reason as a clause.
std::unique_ptr<Backend> make_cuda_backend(std::optional<int> number);

/// "CUDA 13.0 for compute capability 7.5, 9.0".
std::string cuda_build_text();
/// "NVIDIA 580.65.06, for CUDA up to 13.0", or "none".
std::string cuda_driver_text();

}  // namespace vergence
