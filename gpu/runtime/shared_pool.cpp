#include "gpu/runtime/shared_pool.h"

#include <algorithm>

namespace vergence {

SharedPool::~SharedPool() {
  while (!idle_.empty()) release_oldest();
}

std::shared_ptr<void> SharedPool::allocate_shared(size_t bytes) {
  void* const memory = take(bytes);
  if (memory == nullptr) return nullptr;
  return {memory, [pool = shared_from_this(), bytes](void* block) { pool->take_back({block, bytes}); }};
}

void* SharedPool::take(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  // The latest block is the likeliest to be in the cache.
  const auto fitting = std::ranges::find(idle_.rbegin(), idle_.rend(), bytes, &Block::bytes);
  if (fitting != idle_.rend()) {
    void* const memory = fitting->memory;
    idle_.erase(std::next(fitting).base());
    return memory;
  }
  while (held_ + bytes > limit_ && !idle_.empty()) release_oldest();
  void* const memory = held_ + bytes <= limit_ ? allocate_(bytes) : nullptr;
  if (memory != nullptr) held_ += bytes;
  return memory;
}

void SharedPool::take_back(const Block& block) {
  // This is enough for a loop over frames, and keeps sizes that no longer occur from piling up.
  constexpr size_t kMostIdle = 32;
  const std::scoped_lock lock(mutex_);
  idle_.push_back(block);
  if (idle_.size() > kMostIdle) release_oldest();
}

void SharedPool::release_oldest() {
  release_(idle_.front().memory);
  held_ -= idle_.front().bytes;
  idle_.pop_front();
}

}  // namespace vergence
