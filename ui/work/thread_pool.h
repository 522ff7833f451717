#pragma once

#include <QThreadPool>
#include <deque>
#include <functional>
#include <mutex>

namespace vergence {

/// Threads that start when they are needed. The tasks reach them through a mutex of our own, because the
/// thread sanitizer cannot see Qt's.
class ThreadPool : private QRunnable {
 public:
  /// It has one thread, which stays.
  ThreadPool() : ThreadPool(1, -1) {}

  /// The pool that the window's workers share. It grows rather than let a task wait, so a long export cannot
  /// hold up the painting, and tasks may wait for each other. Its threads end when they have been idle.
  static ThreadPool& shared();

  void start(std::function<void()> task);

 private:
  ThreadPool(int most_threads, int expiry_ms);
  void run() override;

  std::mutex mutex_;
  std::deque<std::function<void()>> tasks_;
  QThreadPool threads_;
};

}  // namespace vergence
