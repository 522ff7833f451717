#pragma once

#include <QObject>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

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
  /// Takes the place of the jobs that are waiting.
  void post_latest(Job job);
  void drop_waiting();
  /// For another worker's thread: has `errand` run between two jobs, waits, and passes on what it throws.
  void run_errand(std::function<void()> errand);

  bool is_busy() const { return undelivered_ > 0; }

 signals:
  void busy_changed();
  void failed(const QString& sentence);

 private:
  void work();
  void run_next_errand();
  Delivery attempt(const Job& job);

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Job> waiting_;
  std::deque<std::packaged_task<void()>> errands_;
  bool closing_ = false;
  size_t undelivered_ = 0;
  std::thread thread_;
};

}  // namespace vergence
