#pragma once

#include <cstddef>
#include <vector>

#include <atomic>
#include <memory>
#include "gpu/runtime/backend.h"
#include "gpu/runtime/error.h"

namespace vergence {

class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// Counts the bytes that several pools hold together, so that they can keep to one limit.
using SharedUsage = std::shared_ptr<std::atomic<size_t>>;

/// Hands out a backend's memory and keeps what comes back, so that repeated work allocates nothing.
class MemoryPool {
 public:
  /// A `limit` of 0 means whatever the backend has free.
  MemoryPool(Backend& backend, size_t limit, SharedUsage usage = nullptr)
      : backend_(backend),
        limit_(limit),
        usage_(usage ? std::move(usage) : std::make_shared<std::atomic<size_t>>(0)) {}
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool();

  /// Throws OutOfMemory when there is no room.
  void* take(size_t bytes);
  void give_back(void* memory) noexcept;

  /// Starts a round of work. Blocks that sat idle through a whole round make way for new ones.
  void next_round() { ++round_; }

  void release_idle() { release_idle_before(round_ + 1); }

  void set_limit(size_t limit) { limit_ = limit; }
  /// What the pool could hold now, its own blocks included.
  size_t capacity() const;
  bool can_hold(size_t bytes) const;
  size_t held_bytes() const { return held_; }
  size_t peak_bytes() const { return peak_; }
  size_t allocation_count() const { return allocation_count_; }

 private:
  struct Block {
    void* memory;
    size_t bytes;
    bool in_use;
    size_t last_round;
  };

  void release_idle_before(size_t round);
  void* allocate(size_t bytes);

  Backend& backend_;
  size_t limit_;
  SharedUsage usage_;
  std::vector<Block> blocks_;
  size_t round_ = 1;
  size_t held_ = 0;
  size_t peak_ = 0;
  size_t allocation_count_ = 0;
};

}  // namespace vergence
