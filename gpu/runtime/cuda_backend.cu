#include <fstream>
#include <utility>
#include <vector>

#include "gpu/runtime/backend.h"
#include "gpu/runtime/host_memory.h"
#include "gpu/runtime/launch.cuh"
#include "gpu/runtime/shared_pool.h"

namespace vergence {
namespace {

/// Loading this kernel shows whether the build has code for the GPU.
__global__ void probe() {}

/// Pinned memory cannot be swapped out, and a program may keep any number of results.
constexpr size_t kMostPinnedBytes = size_t{256} << 20;

int count_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) throw Error("the NVIDIA driver is missing or too old");
  if (status == cudaErrorSystemDriverMismatch)
    throw Error(
        "the NVIDIA driver and its libraries have different versions; a restart fixes that after an update");
  if (status != cudaSuccess && status != cudaErrorNoDevice)
    throw Error(std::string("CUDA cannot start: ") + cudaGetErrorString(status));
  if (count == 0) throw Error("no NVIDIA GPU was found");
  return count;
}

int choose_gpu(std::optional<int> wanted) {
  const int count = count_gpus();
  int number = wanted.value_or(0);
  if (!wanted) check_cuda(cudaGetDevice(&number));
  if (number >= 0 && number < count) return number;
  throw Error("there is no cuda:" + std::to_string(number) + ", but only cuda:0" +
              (count > 1 ? " to cuda:" + std::to_string(count - 1) : ""));
}

GpuHandle open_context(int number, const std::string& name) {
  GpuHandle gpu{number};
  // The driver and the runtime give their errors the same numbers.
  auto status = static_cast<cudaError_t>(retain_primary_context(number, gpu.context));
  cudaFuncAttributes attributes{};
  if (status == cudaSuccess) {
    const GpuScope scope(gpu);
    status = cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(probe));
  }
  if (status == cudaErrorMemoryAllocation)
    throw Error("other programs have filled the memory of the " + name);
  if (status != cudaSuccess)
    throw Error("this build cannot run on the " + name + " (" + cudaGetErrorString(status) + ")");
  gpu.can_launch_early = attributes.ptxVersion >= 90;
  return gpu;
}

void* allocate_on_gpu(size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) return nullptr;
  check_cuda(status);
  return memory;
}

void* allocate_on_host(size_t bytes) {
  void* memory = nullptr;
  return cudaMallocHost(&memory, bytes) == cudaSuccess ? memory : nullptr;
}

/// The pool keeps its own handle, since its blocks may outlive the backend.
std::shared_ptr<SharedPool> make_pool(const GpuHandle& gpu, void* (*allocate)(size_t),
                                      cudaError_t (*release)(void*), size_t limit) {
  return std::make_shared<SharedPool>(
      [gpu, allocate](size_t bytes) {
        const GpuScope scope(gpu);
        return allocate(bytes);
      },
      [gpu, release](void* memory) {
        const GpuScope scope(gpu);
        release(memory);
      },
      limit);
}

class StreamScope {
 public:
  explicit StreamScope(cudaStream_t stream) : outer_(std::exchange(current_stream, stream)) {}
  StreamScope(const StreamScope&) = delete;
  StreamScope& operator=(const StreamScope&) = delete;
  ~StreamScope() { current_stream = outer_; }

 private:
  cudaStream_t outer_;
};

class CudaBackend final : public Backend {
 public:
  CudaBackend(int number, const cudaDeviceProp& properties)
      : name_(properties.name),
        shares_host_memory_(properties.integrated != 0),
        gpu_(open_context(number, name_)) {}
  CudaBackend(const CudaBackend&) = delete;
  CudaBackend& operator=(const CudaBackend&) = delete;

  ~CudaBackend() override {
    const GpuScope scope(gpu_);
    for (cudaEvent_t mark : marks_) cudaEventDestroy(mark);
  }

  std::string name() const override { return name_; }
  const GpuHandle* gpu() const override { return &gpu_; }

  size_t free_bytes() const override {
    // On a Jetson, CUDA counts the cached files as memory in use.
    if (shares_host_memory_) return host_free_bytes();
    const GpuScope scope(gpu_);
    size_t free = 0;
    size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total));
    return free;
  }

  void* allocate(size_t bytes) override {
    const GpuScope scope(gpu_);
    return allocate_on_gpu(bytes);
  }

  // A failure here is an earlier kernel's, and the next checked call reports it.
  void release(void* memory) noexcept override {
    const GpuScope scope(gpu_);
    cudaFree(memory);
  }

  std::shared_ptr<void> allocate_shared(size_t bytes) override { return shared_->allocate_shared(bytes); }
  std::shared_ptr<void> allocate_pinned(size_t bytes) override { return pinned_->allocate_shared(bytes); }

  bool holds(const void* memory) const override {
    const GpuScope scope(gpu_);
    cudaPointerAttributes attributes{};
    check_cuda(cudaPointerGetAttributes(&attributes, memory));
    return attributes.type == cudaMemoryTypeManaged ||
           (attributes.type == cudaMemoryTypeDevice && attributes.device == gpu_.number);
  }

  void start_copy(void* to, const void* from, size_t bytes) override {
    const GpuScope scope(gpu_);
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, current_stream));
  }

  void clear(void* memory, size_t bytes) override {
    const GpuScope scope(gpu_);
    check_cuda(cudaMemsetAsync(memory, 0, bytes, current_stream));
  }

  void run_on(StreamHandle stream, const std::function<void()>& work) override {
    const GpuScope scope(gpu_);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): DLPack hands streams over as integers.
    const StreamScope stream_scope(reinterpret_cast<cudaStream_t>(stream));
    // Memory is reused in the order of one stream, and the last one may be gone, so nothing can wait for it.
    if (std::exchange(last_stream_, stream) != stream) check_cuda(cudaDeviceSynchronize());
    work();
  }

  void mark_time(size_t slot) override {
    const GpuScope scope(gpu_);
    while (marks_.size() <= slot) {
      cudaEvent_t mark = nullptr;
      check_cuda(cudaEventCreate(&mark));
      marks_.push_back(mark);
    }
    check_cuda(cudaEventRecord(marks_[slot], current_stream));
  }

  double milliseconds_between(size_t earlier_slot, size_t later_slot) override {
    const GpuScope scope(gpu_);
    float milliseconds = 0;
    check_cuda(cudaEventSynchronize(marks_[later_slot]));
    check_cuda(cudaEventElapsedTime(&milliseconds, marks_[earlier_slot], marks_[later_slot]));
    return milliseconds;
  }

 private:
  void synchronize() override {
    const GpuScope scope(gpu_);
    check_cuda(cudaStreamSynchronize(current_stream));
  }

  std::string name_;
  bool shares_host_memory_;
  GpuHandle gpu_;
  std::vector<cudaEvent_t> marks_;
  StreamHandle last_stream_ = kOwnStream;
  std::shared_ptr<SharedPool> shared_ = make_pool(gpu_, allocate_on_gpu, cudaFree, SIZE_MAX / 2);
  std::shared_ptr<SharedPool> pinned_ = make_pool(gpu_, allocate_on_host, cudaFreeHost, kMostPinnedBytes);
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

std::unique_ptr<Backend> make_cuda_backend(std::optional<int> number) {
  const int chosen = choose_gpu(number);
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, chosen));
  return std::make_unique<CudaBackend>(chosen, properties);
}

}  // namespace vergence
