#include <dlfcn.h>

#include "gpu/runtime/error.h"
#include "gpu/runtime/gpu_scope.h"

namespace vergence {
namespace {

/// The driver is not linked, so that the program also starts without one.
template <class... Arguments>
auto driver_function(const char* name) {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* const function = driver != nullptr ? dlsym(driver, name) : nullptr;
  if (function == nullptr) throw Error("the NVIDIA driver is missing or too old");
  return reinterpret_cast<int (*)(Arguments...)>(function);
}

/// These calls return 0 on success.
struct ContextApi {
  int (*retain)(void**, int) = driver_function<void**, int>("cuDevicePrimaryCtxRetain");
  int (*current)(void**) = driver_function<void**>("cuCtxGetCurrent");
  int (*push)(void*) = driver_function<void*>("cuCtxPushCurrent_v2");
  int (*pop)(void**) = driver_function<void**>("cuCtxPopCurrent_v2");
};

const ContextApi& context_api() {
  static const ContextApi api;
  return api;
}

}  // namespace

int retain_primary_context(int number, void*& context) {
  return context_api().retain(&context, number);
}

GpuScope::GpuScope(const GpuHandle& gpu) {
  void* current = nullptr;
  if (context_api().current(&current) == 0 && current == gpu.context) return;
  // It fails only once the driver has shut down, and then so does every call in this scope.
  has_pushed_ = context_api().push(gpu.context) == 0;
  // this.
}

GpuScope::~GpuScope() {
  void* popped = nullptr;
  if (has_pushed_) context_api().pop(&popped);
}

}  // namespace vergence
