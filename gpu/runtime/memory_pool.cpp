#include "gpu/runtime/memory_pool.h"

#include <algorithm>
#include <string>

#include "gpu/runtime/error.h"

namespace vergence {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20;

}  // namespace

MemoryPool::~MemoryPool() {
  for (const Block& block : blocks_) backend_.release(block.memory);
  *usage_ -= held_;
}

void* MemoryPool::take(size_t bytes) {
  const auto fits = [&](const Block& block) { return !block.in_use && block.bytes == bytes; };
  if (const auto idle = std::ranges::find_if(blocks_, fits); idle != blocks_.end()) {
    idle->in_use = true;
    return idle->memory;
  }

  release_idle_before(round_ - 1);
  void* memory = allocate(bytes);
  if (memory == nullptr) {
    release_idle();
    memory = allocate(bytes);
  }
  if (memory == nullptr) {
    throw OutOfMemory("There is too little memory on the " + backend_.name() + ": this pair needs at least " +
                      std::to_string((held_ + bytes + kMebibyte - 1) / kMebibyte) + " MiB and " +
                      std::to_string(capacity() / kMebibyte) +
                      " MiB is available, so use fewer disparities or smaller images.");
  }
  blocks_.push_back({memory, bytes, true, round_});
  held_ += bytes;
  *usage_ += bytes;
  peak_ = std::max(peak_, held_);
  ++allocation_count_;
  return memory;
}

void MemoryPool::give_back(void* memory) noexcept {
  const auto block = std::ranges::find(blocks_, memory, &Block::memory);
  block->in_use = false;
  block->last_round = round_;
}

size_t MemoryPool::capacity() const {
  const size_t possible = held_ + backend_.free_bytes();
  const size_t held_by_others = std::min(*usage_ - held_, limit_);
  return limit_ == 0 ? possible : std::min(std::max(held_, limit_ - held_by_others), possible);
}

/// Asking the system what is free takes longer than matching a small pair, so a little is taken on trust.
bool MemoryPool::can_hold(size_t bytes) const {
  constexpr size_t kTrustedBytes = 32 * kMebibyte;
  return (limit_ == 0 && bytes <= kTrustedBytes) || bytes <= capacity();
}

void MemoryPool::release_idle_before(size_t round) {
  std::erase_if(blocks_, [&](const Block& block) {
    if (block.in_use || block.last_round >= round) return false;
    backend_.release(block.memory);
    held_ -= block.bytes;
    *usage_ -= block.bytes;
    return true;
  });
}

void* MemoryPool::allocate(size_t bytes) {
  return can_hold(held_ + bytes) ? backend_.allocate(bytes) : nullptr;
}

}  // namespace vergence
