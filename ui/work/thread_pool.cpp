#include "ui/work/thread_pool.h"

#include <QCoreApplication>

namespace vergence {

ThreadPool::ThreadPool(int most_threads, int expiry_ms) {
  setAutoDelete(false);
  threads_.setMaxThreadCount(most_threads);
  threads_.setExpiryTimeout(expiry_ms);
}

ThreadPool& ThreadPool::shared() {
  // A worker has one task at a time, so the number of busy workers is the real limit.
  static ThreadPool pool(std::numeric_limits<int>::max(), 30'000);
  // Threads that have drawn text hold fonts, so they must end while the application still exists.
  static std::once_flag once;
  std::call_once(once, [] { qAddPostRoutine([] { pool.threads_.waitForDone(); }); });
  return pool;
}

void ThreadPool::start(std::function<void()> task) {
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  threads_.start(this);
}

void ThreadPool::run() {
  std::unique_lock lock(mutex_);
  const std::function<void()> task = std::move(tasks_.front());
  tasks_.pop_front();
  lock.unlock();
  task();
}

}  // namespace vergence
