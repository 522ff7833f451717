#include "ui/model/matcher.h"

#include <chrono>

#include "ui/model/text.h"

namespace vergence {
namespace {

/// Work this short always finishes, or a held arrow key would cancel every result.
constexpr std::chrono::milliseconds kGracePeriod(200);

}  // namespace

Matcher::Matcher(const DeviceOptions& options) : options_(options) {
  // A GPU takes a moment to wake, which it can spend while the pair is read.
  worker_.post([this] {
    open_device();
    return [] {};
  });
}

Matcher::~Matcher() {
  cancel_all();
}

void Matcher::open_device() {
  if (device_) return;
  device_ = std::make_unique<Device>(options_);
  QMetaObject::invokeMethod(
      this, [this, notice = to_qt(device_->notice())] { emit device_opened(notice); }, Qt::QueuedConnection);
}

void Matcher::turn_to(Work work, const SharedSource& source) {
  open_device();
  if (work == cached_work_ && source == cached_source_.lock()) return;
  // Each cache takes the device for its own, so one that is left behind could starve the other.
  pipeline_ = std::make_unique<Pipeline>(*device_);
  previews_ = std::make_unique<PreviewPipeline>(*device_);
  resolver_ = std::make_unique<SuperResolver>(*device_);
  device_->memory().release_idle();
  cached_work_ = work;
  cached_source_ = source;
}

std::function<bool()> Matcher::outdated_check(uint64_t number, std::function<bool()> yields) {
  const auto grace_end = std::chrono::steady_clock::now() + kGracePeriod;
  return [this, number, grace_end, yields = std::move(yields)] {
    return (number < oldest_wanted_ || (yields && yields())) && std::chrono::steady_clock::now() > grace_end;
  };
}

void Matcher::request(const SharedFrame& frame, const Parameters& parameters, const Extras& extras) {
  worker_.post_latest([this, frame, parameters, extras, number = ++request_count_] {
    turn_to(Work::Matching, frame->input->source());
    device_->set_cancel_check([this, number, is_outdated = outdated_check(number)] {
      return number < latest_preview_ || is_outdated();
    });
    return [this, frame, extras, result = pipeline_->match(frame->pair, parameters, extras)] {
      emit matched(frame, result, extras);
    };
  });
}

void Matcher::request_preview(const SharedFrame& frame, const Parameters& parameters, const Extras& extras,
                              int reduction) {
  latest_preview_ = ++request_count_;
  worker_.post_latest([this, frame, parameters, extras, reduction, number = latest_preview_.load()] {
    turn_to(Work::Matching, frame->input->source());
    device_->set_cancel_check(outdated_check(number));
    return [this, frame, extras, result = previews_->match(frame->pair, parameters, extras, reduction)] {
      emit matched(frame, result, extras);
    };
  });
}

void Matcher::request(const SuperresRequest& request, bool reports_progress) {
  worker_.post_latest([this, request, reports_progress, number = ++request_count_] {
    turn_to(Work::Solving, request.source);
    has_iterated_ = false;
    device_->set_cancel_check(
        outdated_check(number, [this, number] { return has_iterated_ && number < request_count_; }));
    hand_over(resolver_->resolve(request, [&](const SharedSuperres& result) {
      // The bicubic start would only flash between two sharp pictures.
      if (!reports_progress || result->energies.size() < 2) return;
      has_iterated_ = true;
      hand_over(result);
    }));
    return [] {};
  });
}

void Matcher::hand_over(const SharedSuperres& result) {
  const std::scoped_lock lock(handover_mutex_);
  if (std::exchange(handed_over_, result)) return;  // The UI thread is on its way already.
  const auto take = [this] {
    std::unique_lock taking(handover_mutex_);
    const SharedSuperres latest = std::exchange(handed_over_, nullptr);
    taking.unlock();
    emit resolved(latest);
  };
  QMetaObject::invokeMethod(this, take, Qt::QueuedConnection);
}

void Matcher::run_errand(const std::atomic<bool>& is_cancelled, const std::function<void()>& errand) {
  worker_.run_errand([&] {
    open_device();
    device_->set_cancel_check([&is_cancelled] { return is_cancelled.load(); });
    errand();
  });
}

SharedResult Matcher::match_and_wait(const OpenFrame& frame, const Parameters& parameters, Extras extras,
                                     const std::atomic<bool>& is_cancelled) {
  SharedResult result;
  run_errand(is_cancelled, [&] {
    turn_to(Work::Matching, frame.input->source());
    result = pipeline_->match(frame.pair, parameters, extras);
  });
  return result;
}

SharedSuperres Matcher::resolve_and_wait(const SuperresRequest& request,
                                         const std::atomic<bool>& is_cancelled) {
  SharedSuperres result;
  run_errand(is_cancelled, [&] {
    turn_to(Work::Solving, request.source);
    result = resolver_->resolve(request);
  });
  return result;
}

size_t Matcher::held_bytes() {
  size_t bytes = 0;
  worker_.run_errand([&] { bytes = device_ ? device_->memory().held_bytes() : 0; });
  return bytes;
}

void Matcher::cancel_all() {
  worker_.drop_waiting();
  oldest_wanted_ = request_count_ + 1;
}

}  // namespace vergence
