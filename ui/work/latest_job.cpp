#include "ui/work/latest_job.h"

namespace vergence {

void LatestJob::Ticket::deliver(Worker::Delivery delivery) const {
  const auto unless_cancelled = [ticket = *this, delivery = std::move(delivery)] {
    if (!ticket.is_cancelled()) delivery();
  };
  QMetaObject::invokeMethod(&owner_->worker_, unless_cancelled, Qt::QueuedConnection);
}

void LatestJob::start(Job job) {
  worker_.drop_waiting(Worker::Need::IfLatest);
  worker_.post([job = std::move(job), ticket = Ticket(*this, ++latest_)] { return job(ticket); },
               Worker::Need::IfLatest);
}

void LatestJob::cancel() {
  worker_.drop_waiting(Worker::Need::IfLatest);
  first_wanted_ = latest_ + 1;
}

}  // namespace vergence
