#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

namespace vergence {

/// Memory that is slow to allocate, for results that leave the device's thread. Unlike a MemoryPool's, a
/// block may be dropped on any thread, and after the device has gone.
class SharedPool : public std::enable_shared_from_this<SharedPool> {
 public:
  using Allocate = std::function<void*(size_t bytes)>;
  using Release = std::function<void(void* memory)>;

  /// `allocate` returns null when there is no room. The pool never holds more than `limit` bytes.
  SharedPool(Allocate allocate, Release release, size_t limit)
      : allocate_(std::move(allocate)), release_(std::move(release)), limit_(limit) {}
  SharedPool(const SharedPool&) = delete;
  SharedPool& operator=(const SharedPool&) = delete;
  ~SharedPool();

  /// Returns null when there is no room.
  std::shared_ptr<void> allocate_shared(size_t bytes);

 private:
  struct Block {
    void* memory;
    size_t bytes;
  };

  void* take(size_t bytes);
  void take_back(const Block& block);
  void release_oldest();

  Allocate allocate_;
  Release release_;
  size_t limit_;
  std::mutex mutex_;
  std::deque<Block> idle_;  ///< The one that came back last is at the end.
  size_t held_ = 0;
};

}  // namespace vergence
