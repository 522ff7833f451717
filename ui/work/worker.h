#pragma once

#include <QObject>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>

#include "ui/work/thread_pool.h"

#include "gpu/runtime/error.h"

namespace vergence {

/// A serial queue: it runs jobs in order, one at a time, on a pool's threads. Everything else about it
/// belongs to the UI thread.
class Worker : public QObject {
  Q_OBJECT

 public:
  /// What a job leaves for the UI thread to do with its result.
  using Delivery = std::function<void()>;
  using Job = std::function<Delivery()>;

  explicit Worker(ThreadPool& pool = ThreadPool::shared()) : pool_(pool) {}
  /// Finishes the waiting jobs, so that no export is lost, but delivers nothing more.
  ~Worker() override;

  enum class Need { Always, IfLatest };

  void post(Job job, Need need = Need::Always);
  /// Drops the waiting jobs that were posted with this need.
  void drop_waiting(Need need = Need::Always);
  /// Runs `call` between two jobs, waits for it, and passes on what it throws. It is for the thread of
  /// another worker.
  void run_and_wait(std::function<void()> call);

  bool is_busy() const { return undelivered_ > 0; }
  /// Whether a job has been posted that has not started yet.
  bool has_waiting_jobs() const;

 signals:
  void busy_changed();
  void failed(const QString& sentence, const vergence::Remedies& remedies = {});

 private:
  /// The mutex must be held.
  void schedule();
  void work();
  void run_next_blocking_call();
  Delivery attempt(const Job& job);

  ThreadPool& pool_;
  mutable std::mutex mutex_;
  std::condition_variable gone_idle_;
  std::deque<std::pair<Job, Need>> waiting_;
  std::deque<std::packaged_task<void()>> blocking_calls_;
  bool is_scheduled_ = false;  ///< Whether the pool has been given work(), and that has not ended.
  size_t undelivered_ = 0;
};

}  // namespace vergence
