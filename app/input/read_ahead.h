#pragma once

#include <condition_variable>
#include <future>
#include <map>
#include <thread>

#include "app/input/input.h"

namespace vergence {

/// Decodes the frames that are wanted next on threads of its own, and holds no others.
class ReadAhead {
 public:
  ReadAhead(SharedInput input, int threads);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  /// Waits for the frame, or throws its Error. Meanwhile and afterwards, `upcoming` is decoded in its order.
  Frame get(size_t index, const std::vector<size_t>& upcoming);

 private:
  struct Slot {
    std::packaged_task<Frame()> task;  ///< It is empty once a thread has taken it.
    std::shared_future<Frame> frame;
  };

  void work();

  SharedInput input_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::map<size_t, Slot> slots_;
  std::vector<size_t> order_;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace vergence
