#pragma once

#include "gpu/runtime/backend.h"

namespace vergence {

/// The primary context of a GPU, which is kept until the program ends, as CUDA's runtime would keep it.
/// Returns CUDA's code for the failure, or 0.
int retain_primary_context(int number, void*& context);

/// Makes a GPU the thread's current one for a while. The program around the library may have chosen another.
/// Going back with cudaSetDevice would create a context on GPU 0, which costs its memory and fails if another
/// program has it to itself, so this uses the driver's stack of contexts.
class GpuScope {
 public:
  explicit GpuScope(const GpuHandle& gpu);
  GpuScope(const GpuScope&) = delete;
  GpuScope& operator=(const GpuScope&) = delete;
  ~GpuScope();

 private:
  bool has_pushed_ = false;
};

}  // namespace vergence
