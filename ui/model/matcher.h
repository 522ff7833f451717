#pragma once

#include <atomic>

#include "app/pipeline/preview.h"
#include "app/superres/super_resolver.h"
#include "ui/model/opening.h"
#include "ui/model/worker.h"

namespace vergence {

/// Runs the pipeline and super-resolution on the one thread that owns the device. The latest request wins.
class Matcher : public QObject {
  Q_OBJECT

 public:
  explicit Matcher(const DeviceOptions& options);
  ~Matcher() override;

  /// Replaces a request that is waiting. The one that is running goes on, so that a drag shows results.
  void request(const SharedFrame& frame, const Parameters& parameters, const Extras& extras);
  /// Likewise, but it cancels a full run at once.
  void request_preview(const SharedFrame& frame, const Parameters& parameters, const Extras& extras,
                       int reduction);
  /// Likewise, but a solve that has been replaced goes on only until it has had something to show.
  void request(const SuperresRequest& request, bool reports_progress);
  /// Cancels a running request that has been replaced, unless it is done in a moment.
  void cancel_outdated() { oldest_wanted_ = request_count_.load(); }
  void cancel_all();

  /// For a thread other than the UI's, and takes turns with the requests. Throws Error or Cancelled.
  SharedResult match_and_wait(const OpenFrame& frame, const Parameters& parameters, Extras extras,
                              const std::atomic<bool>& is_cancelled);
  SharedSuperres resolve_and_wait(const SuperresRequest& request, const std::atomic<bool>& is_cancelled);

  /// The device memory that is in use or kept for reuse. Waits for the request that is running.
  size_t held_bytes();
  const DeviceOptions& options() const { return options_; }
  const Worker& worker() const { return worker_; }

 signals:
  void device_opened(const QString& notice);
  void matched(const vergence::SharedFrame& frame, const vergence::SharedResult& result,
               const vergence::Extras& extras);
  /// On the way and at the end. Those that the UI thread is too late for are left out.
  void resolved(const vergence::SharedSuperres& result);

 private:
  enum class Work { Matching, Solving };

  void open_device();
  void turn_to(Work work, const SharedSource& source);
  std::function<bool()> outdated_check(uint64_t number, std::function<bool()> yields = {});
  void run_errand(const std::atomic<bool>& is_cancelled, const std::function<void()>& errand);
  void hand_over(const SharedSuperres& result);

  DeviceOptions options_;
  std::atomic<uint64_t> request_count_ = 0;
  std::atomic<uint64_t> oldest_wanted_ = 0;
  std::atomic<uint64_t> latest_preview_ = 0;
  std::unique_ptr<Device> device_;             // On the worker's thread only.
  std::unique_ptr<Pipeline> pipeline_;         // Likewise.
  std::unique_ptr<PreviewPipeline> previews_;  // Likewise.
  std::unique_ptr<SuperResolver> resolver_;    // Likewise.
  Work cached_work_ = Work::Matching;          // Likewise.
  std::weak_ptr<const Source> cached_source_;  // Likewise.
  std::atomic<bool> has_iterated_ = false;
  std::mutex handover_mutex_;
  SharedSuperres handed_over_;
  Worker worker_;
};

}  // namespace vergence
