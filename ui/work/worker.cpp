#include "ui/work/worker.h"

#include <utility>

#include "app/core/failure.h"
#include "gpu/runtime/error.h"

namespace vergence {

Worker::~Worker() {
  std::unique_lock lock(mutex_);
  gone_idle_.wait(lock, [this] { return !is_scheduled_; });
}

void Worker::schedule() {
  if (!std::exchange(is_scheduled_, true)) pool_.start([this] { work(); });
}

void Worker::post(Job job, Need need) {
  {
    const std::scoped_lock lock(mutex_);
    waiting_.emplace_back(std::move(job), need);
    schedule();
  }
  ++undelivered_;
  emit busy_changed();
}

bool Worker::has_waiting_jobs() const {
  const std::scoped_lock lock(mutex_);
  return !waiting_.empty();
}

void Worker::drop_waiting(Need need) {
  const std::scoped_lock lock(mutex_);
  undelivered_ -= std::erase_if(waiting_, [need](const auto& job) { return job.second == need; });
}

void Worker::run_and_wait(std::function<void()> call) {
  std::unique_lock lock(mutex_);
  std::future<void> done = blocking_calls_.emplace_back(std::move(call)).get_future();
  schedule();
  lock.unlock();
  done.get();
}

void Worker::run_next_blocking_call() {
  std::unique_lock lock(mutex_);
  if (blocking_calls_.empty()) return;
  std::packaged_task<void()> call = std::move(blocking_calls_.front());
  blocking_calls_.pop_front();
  lock.unlock();
  call();
}

void Worker::work() {
  while (true) {
    // Blocking calls and jobs take turns, so that neither starves the other.
    run_next_blocking_call();
    std::unique_lock lock(mutex_);
    if (waiting_.empty() && !blocking_calls_.empty()) continue;
    if (waiting_.empty()) {
      is_scheduled_ = false;
      return gone_idle_.notify_one();  // Once the lock is released, the worker may be gone.
    }
    const Job job = std::move(waiting_.front().first);
    waiting_.pop_front();
    lock.unlock();

    const auto finish = [this, deliver = attempt(job)] {
      if (deliver) deliver();
      --undelivered_;
      emit busy_changed();
    };
    QMetaObject::invokeMethod(this, finish, Qt::QueuedConnection);
  }
}

Worker::Delivery Worker::attempt(const Job& job) {
  try {
    return job();
  } catch (const Cancelled&) {
    return {};
  } catch (const std::exception& failure) {
    return [this, fault = finding_of(failure)] {
      emit failed(QString::fromStdString(fault.message), fault.remedies);
    };
  }
}

}  // namespace vergence
