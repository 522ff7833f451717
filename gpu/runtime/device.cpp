#include "gpu/runtime/device.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cstring>

#include "gpu/runtime/error.h"
#include "gpu/runtime/portable.h"

namespace vergence {
namespace {

std::unique_ptr<Backend> open_gpu() {
  if constexpr (kBuiltWithCuda) return make_cuda_backend();
  throw Error("this build was made without CUDA");
}

}  // namespace

DeviceChoice device_choice_named(const std::string& name) {
  if (name == "auto") return DeviceChoice::Auto;
  if (name == "cuda") return DeviceChoice::Cuda;
  if (name == "cpu") return DeviceChoice::Cpu;
  throw Error("The device is auto, cuda or cpu, and not '" + name + "'.");
}

struct Device::Threads {
  explicit Threads(int count) : arena(count) {}
  tbb::task_arena arena;
};

Device::Device(const DeviceOptions& options) {
  if (options.choice != DeviceChoice::Cpu) {
    try {
      backend_ = open_gpu();
      is_cuda_ = true;
    } catch (const Error& reason) {
      if (options.choice == DeviceChoice::Cuda) {
        throw Error(std::string("Cannot use the GPU because ") + reason.what() + "; try --device cpu.");
      }
      notice_ = std::string("Running on the CPU because ") + reason.what() + ".";
    }
  }
  if (!backend_) backend_ = make_cpu_backend();
  memory_ = std::make_unique<MemoryPool>(*backend_, options.memory_limit, options.shared_usage);
  const int cores = tbb::info::default_concurrency();
  threads_ = std::make_unique<Threads>(options.threads > 0 ? std::min(options.threads, cores) : cores);
}

Device::~Device() = default;

int Device::threads() const {
  return threads_->arena.max_concurrency();
}

std::shared_ptr<void> Device::lend(size_t bytes) {
  std::shared_ptr<void> memory = backend_->lend(bytes);
  if (!memory) throw OutOfMemory("There is too little memory on the " + name() + "; keep fewer results.");
  return memory;
}

/// The driver would do the same, but copies to its pinned memory with one thread.
void Device::upload(void* to, const void* from, size_t bytes) {
  constexpr size_t kPieceBytes = size_t{128} << 10;
  constexpr size_t kMostUploading = 8;
  if (uploading_.size() == kMostUploading && bytes >= kPieceBytes) wait();
  const std::shared_ptr<void> pinned = bytes >= kPieceBytes ? backend_->lend_pinned(bytes) : nullptr;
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
