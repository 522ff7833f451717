#pragma once

#include <atomic>

#include "ui/work/worker.h"

namespace vergence {

/// Runs jobs of which only the latest matters. A new job replaces the one that is
/// waiting. The one that is running goes on, so that a drag shows results, and may ask its ticket whether to
/// stop early.
class LatestJob {
 public:
  /// A job's link to the LatestJob that runs it. It may be used from any thread.
  class Ticket {
   public:
    /// Whether a later job has been started.
    bool is_superseded() const { return number_ < owner_->latest_; }
    bool is_cancelled() const { return number_ < owner_->first_wanted_; }
    /// Runs `delivery` on the UI thread, unless the job has been cancelled by then. What a job returns is
    /// delivered in any case.
    void deliver(Worker::Delivery delivery) const;

   private:
    friend LatestJob;
    Ticket(LatestJob& owner, uint64_t number) : owner_(&owner), number_(number) {}

    LatestJob* owner_;
    uint64_t number_;
  };

  using Job = std::function<Worker::Delivery(const Ticket&)>;

  explicit LatestJob(ThreadPool& pool = ThreadPool::shared()) : worker_(pool) {}
  ~LatestJob() { cancel(); }

  void start(Job job);
  /// Cancels every job but the latest.
  void cancel_superseded() { first_wanted_ = std::max(first_wanted_, latest_).load(); }
  void cancel();

  /// What is posted to it directly is never replaced.
  Worker& worker() { return worker_; }
  const Worker& worker() const { return worker_; }

 private:
  // Jobs are numbered from 1, in the order in which they were started.
  std::atomic<uint64_t> latest_ = 0;
  std::atomic<uint64_t> first_wanted_ = 0;
  Worker worker_;
};

}  // namespace vergence
