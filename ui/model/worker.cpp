#include "ui/model/worker.h"

#include "app/core/failure.h"
#include "gpu/runtime/error.h"
#include "ui/model/text.h"

namespace vergence {

Worker::Worker() : thread_([this] { work(); }) {}

Worker::~Worker() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Worker::post(Job job) {
  {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(std::move(job));
  }
  wake_.notify_one();
  ++undelivered_;
  emit busy_changed();
}

void Worker::post_latest(Job job) {
  drop_waiting();
  post(std::move(job));
}

void Worker::drop_waiting() {
  const std::scoped_lock lock(mutex_);
  undelivered_ -= waiting_.size();
  waiting_.clear();
}

void Worker::run_errand(std::function<void()> errand) {
  std::unique_lock lock(mutex_);
  std::future<void> done = errands_.emplace_back(std::move(errand)).get_future();
  lock.unlock();
  wake_.notify_one();
  done.get();
}

void Worker::run_next_errand() {
  std::unique_lock lock(mutex_);
  if (errands_.empty()) return;
  std::packaged_task<void()> errand = std::move(errands_.front());
  errands_.pop_front();
  lock.unlock();
  errand();
}

void Worker::work() {
  while (true) {
    // Errands and jobs take turns, so that neither starves the other.
    run_next_errand();
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return closing_ || !waiting_.empty() || !errands_.empty(); });
    if (waiting_.empty() && !errands_.empty()) continue;
    if (waiting_.empty()) return;
    const Job job = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();

    const auto finish = [this, deliver = attempt(job)] {
      deliver();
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
    return [] {};
  } catch (const std::exception& failure) {
    return [this, sentence = to_qt(failure_text(failure))] { emit failed(sentence); };
  }
}

}  // namespace vergence
