#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "gpu/runtime/backend.h"
#include "gpu/runtime/host_memory.h"
#include "gpu/runtime/shared_pool.h"

namespace vergence {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kCacheLine = 64;

void* allocate_aligned(size_t bytes) {
  const bool large = bytes >= kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? kHugePage : kCacheLine, bytes) != 0) return nullptr;
  if (large) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

class CpuBackend final : public Backend {
 public:
  std::string name() const override { return "CPU"; }
  const GpuHandle* gpu() const override { return nullptr; }

  size_t free_bytes() const override { return host_free_bytes(); }

  void* allocate(size_t bytes) override { return allocate_aligned(bytes); }

  void release(void* memory) noexcept override { std::free(memory); }

  std::shared_ptr<void> allocate_shared(size_t bytes) override { return shared_->allocate_shared(bytes); }
  std::shared_ptr<void> allocate_pinned(size_t /*bytes*/) override { return nullptr; }
  bool holds(const void* /*memory*/) const override { return true; }

  void start_copy(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void clear(void* memory, size_t bytes) override { std::memset(memory, 0, bytes); }
  void run_on(StreamHandle /*stream*/, const std::function<void()>& work) override { work(); }

  void mark_time(size_t slot) override {
    marks_.resize(std::max(marks_.size(), slot + 1));
    marks_[slot] = std::chrono::steady_clock::now();
  }

  double milliseconds_between(size_t earlier_slot, size_t later_slot) override {
    return std::chrono::duration<double, std::milli>(marks_[later_slot] - marks_[earlier_slot]).count();
  }

 private:
  void synchronize() override {}

  std::vector<std::chrono::steady_clock::time_point> marks_;
  /// The system would clear fresh pages for every frame.
  std::shared_ptr<SharedPool> shared_ = std::make_shared<SharedPool>(
      allocate_aligned, [](void* memory) { std::free(memory); }, SIZE_MAX / 2);
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() {
  return std::make_unique<CpuBackend>();
}

}  // namespace vergence
