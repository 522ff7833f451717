#include "ui/work/worker.h"

#include <QSignalSpy>
#include <future>

#include "tests/support/suite.h"
#include "ui/work/latest_job.h"

namespace vergence::test {

class WorkerTest : public QObject {
  Q_OBJECT

 private slots:
  void the_latest_job_replaces_those_that_wait() {
    LatestJob job;
    std::promise<void> started;
    std::promise<void> may_finish;
    std::vector<int> delivered;
    job.start([&](const LatestJob::Ticket&) {
      started.set_value();
      may_finish.get_future().wait();
      return [&] { delivered.push_back(0); };
    });
    started.get_future().wait();
    for (int i = 1; i <= 100; ++i)
      job.start([&, i](const LatestJob::Ticket&) { return [&, i] { delivered.push_back(i); }; });
    may_finish.set_value();
    QTRY_VERIFY(!job.worker().is_busy());
    QCOMPARE(delivered, (std::vector{0, 100}));
  }

  void a_cancelled_job_is_told_and_its_progress_is_dropped() {
    LatestJob job;
    std::promise<void> started;
    std::promise<void> may_finish;
    QStringList seen;
    job.start([&](const LatestJob::Ticket& ticket) {
      ticket.deliver([&] { seen << "progress"; });
      started.set_value();
      may_finish.get_future().wait();
      return
          [&, ticket] { seen << (ticket.is_cancelled() && ticket.is_superseded() ? "cancelled" : "wanted"); };
    });
    started.get_future().wait();
    job.start([&](const LatestJob::Ticket& ticket) {
      ticket.deliver([&] { seen << "latest"; });
      return Worker::Delivery();
    });
    job.cancel_superseded();
    may_finish.set_value();
    QTRY_VERIFY(!job.worker().is_busy());
    QCOMPARE(seen, (QStringList{"cancelled", "latest"}));
  }

  void failures_are_reported_and_cancellations_are_not() {
    Worker worker;
    const QSignalSpy failures(&worker, &Worker::failed);
    worker.post([]() -> Worker::Delivery { throw Cancelled(); });
    worker.post([]() -> Worker::Delivery { throw std::bad_alloc(); });
    QTRY_VERIFY(!worker.is_busy());
    QCOMPARE(failures.size(), 1);
    VERIFY_CONTAINS(failures[0][0].toString(), "too little memory");
  }
};

VERGENCE_SUITE(WorkerTest, "worker");

}  // namespace vergence::test

#include "worker_test.moc"
