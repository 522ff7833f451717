#include "ui/work/worker.h"

#include <QSignalSpy>
#include <filesystem>
#include <future>
#include <latch>
#include <numeric>
#include <thread>
#include <unordered_set>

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

  void what_is_posted_between_the_latest_jobs_is_not_replaced() {
    LatestJob job;
    std::promise<void> may_finish;
    std::vector<int> delivered;
    job.worker().post([&] {
      may_finish.get_future().wait();
      return Worker::Delivery();
    });
    for (int i = 1; i <= 3; ++i) {
      job.worker().post([&, i] { return [&, i] { delivered.push_back(i); }; });
      job.start([&, i](const LatestJob::Ticket&) { return [&, i] { delivered.push_back(-i); }; });
    }
    may_finish.set_value();
    QTRY_VERIFY(!job.worker().is_busy());
    QCOMPARE(delivered, (std::vector{1, 2, 3, -3}));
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

  void an_idle_worker_has_no_thread() {
    const auto threads = [] {
      return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
    };
    const auto before = threads();
    const std::vector<Worker> workers(50);
    QVERIFY(threads() <= before);
  }

  void jobs_run_in_order_and_none_is_lost_at_the_end() {
    std::vector<int> order;
    {
      Worker worker;
      for (int i = 0; i < 1000; ++i) {
        worker.post([&order, i] {
          order.push_back(i);
          return Worker::Delivery();
        });
      }
    }
    std::vector<int> expected(1000);
    std::iota(expected.begin(), expected.end(), 0);
    QCOMPARE(order, expected);
  }

  void more_jobs_than_cores_may_wait_for_each_other() {
    const int count = QThread::idealThreadCount() + 20;
    std::latch all_started(count);
    int calls = 0;
    Worker called;
    {
      std::vector<Worker> callers(count);
      for (Worker& caller : callers) {
        caller.post([&] {
          all_started.arrive_and_wait();
          called.run_and_wait([&] { ++calls; });
          return Worker::Delivery();
        });
      }
    }
    QCOMPARE(calls, count);
  }

  void a_pool_of_its_own_keeps_a_worker_on_one_thread() {
    ThreadPool own;
    Worker worker(own);
    std::unordered_set<std::thread::id> threads;
    for (int i = 0; i < 200; ++i) worker.run_and_wait([&] { threads.insert(std::this_thread::get_id()); });
    QCOMPARE(threads.size(), 1U);
    QVERIFY(!threads.contains(std::this_thread::get_id()));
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
