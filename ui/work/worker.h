#pragma once

#include <QObject>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "gpu/runtime/error.h"

namespace vergence {

/// Runs jobs in order on a thread of its own. Everything else about it belongs to the UI thread.
class Worker : public QObject {
  Q_OBJECT

 public:
  /// What a job leaves for the UI thread to do with its result.
  using Delivery = std::function<void()>;
  using Job = std::function<Delivery()>;

  Worker();
  /// Finishes the waiting jobs, so that no export is lost, but delivers nothing more.
  ~Worker() override;

  void post(Job job);
  void drop_waiting();
  /// Runs `call` between two jobs, waits for it, and passes on what it throws. It is for the thread of
  /// another worker.
  void run_and_wait(std::function<void()> call);

  bool is_busy() const { return undelivered_ > 0; }
  /// Whether a job has been posted that the thread has not started yet.
  bool has_waiting_jobs() const;

 signals:
  void busy_changed();
  void failed(const QString& sentence, const vergence::Remedies& remedies = {});

 private:
  void work();
  void run_next_blocking_call();
  Delivery attempt(const Job& job);

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Job> waiting_;
  std::deque<std::packaged_task<void()>> blocking_calls_;
  bool closing_ = false;
  size_t undelivered_ = 0;
  std::thread thread_;
};

}  // namespace vergence
