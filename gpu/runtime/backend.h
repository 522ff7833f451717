#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace vergence {

/// The memory and the clock of one kind of processor. Work on a backend runs in the order given.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string name() const = 0;
  virtual size_t free_bytes() const = 0;

  /// Returns null when there is no room.
  virtual void* allocate(size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;

  /// Either side may be host memory; such a copy is done with it on return.
  virtual void copy(void* to, const void* from, size_t bytes) = 0;
  virtual void clear(void* memory, size_t bytes) = 0;

  /// Notes in `slot` the moment at which all work given so far is done.
  virtual void mark_time(size_t slot) = 0;
  /// Waits for the later mark.
  virtual double milliseconds_between(size_t earlier_slot, size_t later_slot) = 0;
};

std::unique_ptr<Backend> make_cpu_backend();

/// Throws Error, with the reason as a clause, if no GPU can run this build.
std::unique_ptr<Backend> make_cuda_backend();

/// "CUDA 13.0 for compute capability 7.5, 9.0".
std::string cuda_build_text();
/// "NVIDIA 580.65.06, for CUDA up to 13.0", or "none".
std::string cuda_driver_text();

}  // namespace vergence
