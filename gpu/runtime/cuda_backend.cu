#include <fstream>
#include <utility>
#include <vector>

#include "gpu/runtime/backend.h"
#include "gpu/runtime/host_memory.h"
#include "gpu/runtime/launch.cuh"
#include "gpu/runtime/lending_pool.h"

namespace vergence {
namespace {

/// Loading this kernel shows whether the build has code for the GPU.
__global__ void probe() {}

/// Pinned memory cannot be swapped out, and a program may keep any number of results.
constexpr size_t kMostPinnedBytes = size_t{256} << 20;

void* allocate_on_gpu(size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) return nullptr;
  check_cuda(status);
  return memory;
}

void* allocate_pinned(size_t bytes) {
  void* memory = nullptr;
  return cudaMallocHost(&memory, bytes) == cudaSuccess ? memory : nullptr;
}

/// Makes a GPU and a stream the thread's present ones for a while. The program around the library may have
/// chosen others.
class StreamScope {
 public:
  StreamScope(int gpu, cudaStream_t stream) : gpu_(gpu) {
    check_cuda(cudaGetDevice(&outer_gpu_));
    if (gpu_ != outer_gpu_) check_cuda(cudaSetDevice(gpu_));
    outer_stream_ = std::exchange(current_stream, stream);
  }
  StreamScope(const StreamScope&) = delete;
  StreamScope& operator=(const StreamScope&) = delete;

  ~StreamScope() {
    current_stream = outer_stream_;
    if (gpu_ != outer_gpu_) cudaSetDevice(outer_gpu_);
  }

 private:
  int gpu_;
  int outer_gpu_ = 0;
  cudaStream_t outer_stream_ = nullptr;
};

class CudaBackend final : public Backend {
 public:
  CudaBackend() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver) throw Error("the NVIDIA driver is missing or too old");
    if (status == cudaErrorSystemDriverMismatch)
      throw Error(
          "the NVIDIA driver and its libraries have different versions; a restart mends that after an "
          "update");
    if (status != cudaSuccess && status != cudaErrorNoDevice)
      throw Error(std::string("CUDA cannot start: ") + cudaGetErrorString(status));
    if (count == 0) throw Error("no NVIDIA GPU was found");

    cudaDeviceProp properties{};
    check_cuda(cudaGetDevice(&gpu_));
    check_cuda(cudaGetDeviceProperties(&properties, gpu_));
    name_ = properties.name;
    shares_host_memory_ = properties.integrated != 0;
    cudaFuncAttributes attributes{};
    const cudaError_t loaded = cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(probe));
    if (loaded == cudaErrorMemoryAllocation)
      throw Error("other programs have filled the memory of the " + name_);
    if (loaded != cudaSuccess) {
      throw Error("this build cannot run on the " + name_ + " (" + cudaGetErrorString(loaded) + ")");
    }
  }

  CudaBackend(const CudaBackend&) = delete;
  CudaBackend& operator=(const CudaBackend&) = delete;

  ~CudaBackend() override {
    for (cudaEvent_t mark : marks_) cudaEventDestroy(mark);
  }

  std::string name() const override { return name_; }

  size_t free_bytes() const override {
    // On a Jetson, CUDA counts the cached files as memory in use.
    if (shares_host_memory_) return host_free_bytes();
    size_t free = 0;
    size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total));
    return free;
  }

  void* allocate(size_t bytes) override { return allocate_on_gpu(bytes); }

  // A failure here is an earlier kernel's, and the next checked call reports it.
  void release(void* memory) noexcept override { cudaFree(memory); }

  std::shared_ptr<void> lend(size_t bytes) override { return lent_->lend(bytes); }
  std::shared_ptr<void> lend_pinned(size_t bytes) override { return pinned_->lend(bytes); }

  bool holds(const void* memory) const override {
    cudaPointerAttributes attributes{};
    check_cuda(cudaPointerGetAttributes(&attributes, memory));
    return attributes.type == cudaMemoryTypeManaged ||
           (attributes.type == cudaMemoryTypeDevice && attributes.device == gpu_);
  }

  void start_copy(void* to, const void* from, size_t bytes) override {
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, current_stream));
  }

  void clear(void* memory, size_t bytes) override {
    check_cuda(cudaMemsetAsync(memory, 0, bytes, current_stream));
  }

  void wait() override { check_cuda(cudaStreamSynchronize(current_stream)); }

  void run_on(StreamHandle stream, const std::function<void()>& work) override {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): DLPack hands streams over as integers.
    const StreamScope scope(gpu_, reinterpret_cast<cudaStream_t>(stream));
    // Memory is reused in the order of one stream, and the last one may be gone, so nothing can wait for it.
    if (std::exchange(last_stream_, stream) != stream) check_cuda(cudaDeviceSynchronize());
    work();
  }

  void mark_time(size_t slot) override {
    while (marks_.size() <= slot) {
      cudaEvent_t mark = nullptr;
      check_cuda(cudaEventCreate(&mark));
      marks_.push_back(mark);
    }
    check_cuda(cudaEventRecord(marks_[slot], current_stream));
  }

  double milliseconds_between(size_t earlier_slot, size_t later_slot) override {
    float milliseconds = 0;
    check_cuda(cudaEventSynchronize(marks_[later_slot]));
    check_cuda(cudaEventElapsedTime(&milliseconds, marks_[earlier_slot], marks_[later_slot]));
    return milliseconds;
  }

 private:
  int gpu_ = 0;
  std::string name_;
  bool shares_host_memory_ = false;
  std::vector<cudaEvent_t> marks_;
  StreamHandle last_stream_ = kOwnStream;
  std::shared_ptr<LendingPool> lent_ = std::make_shared<LendingPool>(
      allocate_on_gpu, [](void* memory) { cudaFree(memory); }, SIZE_MAX / 2);
  std::shared_ptr<LendingPool> pinned_ = std::make_shared<LendingPool>(
      allocate_pinned, [](void* memory) { cudaFreeHost(memory); }, kMostPinnedBytes);
};

std::string cuda_version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace

std::string cuda_build_text() {
  std::string capabilities;
  for (const int code : {__CUDA_ARCH_LIST__})
    capabilities += (capabilities.empty() ? "" : ", ") + std::to_string(code / 100) + "." +
                    std::to_string(code % 100 / 10);
  return "CUDA " + cuda_version_text(CUDART_VERSION) + " for compute capability " + capabilities;
}

std::string cuda_driver_text() {
  int version = 0;
  if (cudaDriverGetVersion(&version) != cudaSuccess || version == 0) return "none";
  std::string release;
  std::ifstream("/sys/module/nvidia/version") >> release;
  return "NVIDIA" + (release.empty() ? "" : " " + release) + ", for CUDA up to " + cuda_version_text(version);
}

bool can_launch_early() {
  static const bool can = [] {
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(probe)));
    return attributes.ptxVersion >= 90;
  }();
  return can;
}

std::unique_ptr<Backend> make_cuda_backend() {
  return std::make_unique<CudaBackend>();
}

}  // namespace vergence
