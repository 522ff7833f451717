#include "gpu/runtime/device.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <charconv>
#include <cstring>

#include "gpu/runtime/error.h"
#include "gpu/runtime/portable.h"

namespace vergence {
namespace {

std::unique_ptr<Backend> open_gpu([[maybe_unused]] std::optional<int> number) {
  if constexpr (kBuiltWithCuda) return make_cuda_backend(number);
  throw Error("this build was made without CUDA");
}

}  // namespace

int usable_threads() {
  const size_t limit = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return static_cast<int>(std::min<size_t>(tbb::info::default_concurrency(), limit));
}

DeviceOptions device_named(const std::string& name, DeviceOptions options) {
  constexpr std::string_view kPrefix = "cuda:";
  options.choice = name == "auto"  ? DeviceChoice::Auto
                   : name == "cpu" ? DeviceChoice::Cpu
                                   : DeviceChoice::Cuda;
  options.gpu.reset();
  if (options.choice != DeviceChoice::Cuda || name == "cuda") return options;
  if (name.starts_with(kPrefix)) {
    const char* const end = name.data() + name.size();
    int number = -1;
    if (std::from_chars(name.data() + kPrefix.size(), end, number).ptr == end && number >= 0) {
      options.gpu = number;
      return options;
    }
  }
  throw Error("The device is auto, cuda or cpu, or a GPU such as cuda:1, and not '" + name + "'.");
}

struct Device::Threads {
  explicit Threads(int count) : arena(count) {}
  tbb::task_arena arena;
};

Device::Device(const DeviceOptions& options) : options_(options) {
  if (options.choice != DeviceChoice::Cpu) {
    try {
      backend_ = open_gpu(options.gpu);
      is_cuda_ = true;
    } catch (const Error& reason) {
      if (options.choice == DeviceChoice::Cuda) {
        throw Error(std::string("Cannot use the GPU because ") + reason.what() + ".", {{"device", {"cpu"}}});
      }
      notice_ = std::string("Running on the CPU because ") + reason.what() + ".";
    }
  }
  if (!backend_) backend_ = make_cpu_backend();
  options_.choice = is_cuda_ ? DeviceChoice::Cuda : DeviceChoice::Cpu;
  options_.gpu = gpu_number();
  memory_ = std::make_unique<MemoryPool>(*backend_, options.memory_limit, options.shared_usage);
  const int cores = usable_threads();
  threads_ = std::make_unique<Threads>(options.threads > 0 ? std::min(options.threads, cores) : cores);
}

Device::~Device() = default;

std::optional<int> Device::gpu_number() const {
  return is_cuda_ ? std::optional(backend_->gpu()->number) : std::nullopt;
}

int Device::threads() const {
  return threads_->arena.max_concurrency();
}

std::shared_ptr<void> Device::allocate_shared(size_t bytes) {
  std::shared_ptr<void> memory = backend_->allocate_shared(bytes);
  if (!memory) throw OutOfMemory("There is too little memory on the " + name() + "; keep fewer results.");
  return memory;
}

/// The driver would do the same, but copies to its pinned memory with one thread.
void Device::upload(void* to, const void* from, size_t bytes) {
  constexpr size_t kPieceBytes = size_t{128} << 10;
  constexpr size_t kMostUploading = 8;
  const std::shared_ptr<void> pinned =
      bytes >= kPieceBytes && uploading_.size() < kMostUploading ? backend_->allocate_pinned(bytes) : nullptr;
  if (!pinned) return backend_->start_copy(to, from, bytes);
  parallel_for(static_cast<int>((bytes + kPieceBytes - 1) / kPieceBytes), [&](int begin, int end) {
    const size_t first = begin * kPieceBytes;
    std::memcpy(static_cast<std::byte*>(pinned.get()) + first, static_cast<const std::byte*>(from) + first,
                std::min(end * kPieceBytes, bytes) - first);
  });
  uploading_.push_back(pinned);
  backend_->start_copy(to, pinned.get(), bytes);
}

void Device::wait() {
  backend_->wait();
  uploading_.clear();
}

void Device::parallel_for(int count, const std::function<void(int, int)>& body) {
  // Enough pieces to balance the load and to notice a cancellation; few enough to share set-up costs.
  const int piece_size = std::max(1, count / (threads() * 16));
  threads_->arena.execute([&] {
    tbb::parallel_for(0, count, piece_size, [&](int begin) {
      throw_if_cancelled();
      body(begin, std::min(count, begin + piece_size));
    });
  });
}

void Device::throw_if_cancelled() const {
  if (is_cancelled_ && is_cancelled_()) throw Cancelled();
}

}  // namespace vergence
