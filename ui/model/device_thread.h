#pragma once

#include <any>

#include "app/source/source.h"
#include "gpu/runtime/device.h"
#include "ui/work/latest_job.h"

namespace vergence {

/// The one thread that owns the window's device, and the cache that its jobs keep there.
class DeviceThread : public QObject {
  Q_OBJECT

 public:
  explicit DeviceThread(DeviceOptions options);

  const DeviceOptions& options() const { return options_; }
  LatestJob& jobs() { return jobs_; }
  const Worker& worker() const { return jobs_.worker(); }

  /// Readies the device for a job, from that job. `Cache` is made from the device, as a Pipeline is, and is
  /// kept for as long as jobs ask for the same type and source. Once `should_stop` is true, the work throws
  /// Cancelled.
  template <class Cache>
  Cache& prepare(const SharedSource& source, std::function<bool()> should_stop) {
    device().set_cancel_check(std::move(should_stop));
    if (cache_.type() != typeid(std::shared_ptr<Cache>) || source != cached_source_.lock()) {
      // Each cache takes the device for its own, so one that is left behind could starve the next.
      cache_ = std::make_shared<Cache>(device());
      cached_source_ = source;
      device().memory().release_idle();
    }
    return *std::any_cast<std::shared_ptr<Cache>>(cache_);
  }

  /// Calls `work` with the cache between two jobs, and waits for its result. It is for threads other than the
  /// UI's, and throws what `work` throws.
  template <class Cache, class Work>
  auto run_and_wait(const SharedSource& source, const std::function<bool()>& should_stop, const Work& work) {
    std::invoke_result_t<Work, Cache&> result;
    jobs_.worker().run_and_wait([&] { result = work(prepare<Cache>(source, should_stop)); });
    return result;
  }

  /// Under a memory limit, gives up the cache for a device that was made from options(), and so shares that
  /// limit. It is for threads other than the UI's.
  void make_room();

  /// The device memory that is in use or kept for reuse. It waits for the job that is running.
  size_t held_bytes();

 signals:
  void device_opened(const QString& notice);

 private:
  Device& device();

  DeviceOptions options_;
  // Only the device's thread uses these three.
  std::unique_ptr<Device> device_;
  std::any cache_;
  std::weak_ptr<const Source> cached_source_;

  ThreadPool
      thread_;  ///< The device needs a thread of its own, because CUDA gives each thread its own stream.
  LatestJob jobs_{thread_};
};

/// Holds `should_stop` back for a job's first moments. Short work then always finishes, or else a held arrow
/// key would cancel every result.
std::function<bool()> after_grace_period(std::function<bool()> should_stop);

}  // namespace vergence
