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
  if (pipeline_) return;
  device_ = std::make_unique<Device>(options_);
  pipeline_ = std::make_unique<Pipeline>(*device_);
  QMetaObject::invokeMethod(
      this, [this, notice = to_qt(device_->notice())] { emit device_opened(notice); }, Qt::QueuedConnection);
}

void Matcher::request(const SharedFrame& frame, const Parameters& parameters, Extras extras) {
  worker_.post_latest([this, frame, parameters, extras, number = ++request_count_] {
    open_device();
    const auto grace_end = std::chrono::steady_clock::now() + kGracePeriod;
    device_->set_cancel_check([this, number, grace_end] {
      return number < oldest_wanted_ && std::chrono::steady_clock::now() > grace_end;
    });
    return [this, frame, result = pipeline_->match(frame->pair, parameters, extras)] {
      emit matched(frame, result);
    };
  });
}

SharedResult Matcher::match_and_wait(const SharedPair& pair, const Parameters& parameters, Extras extras,
                                     const std::atomic<bool>& is_cancelled) {
  SharedResult result;
  worker_.run_errand([&] {
    open_device();
    device_->set_cancel_check([&is_cancelled] { return is_cancelled.load(); });
    result = pipeline_->match(pair, parameters, extras);
  });
  return result;
}

void Matcher::cancel_all() {
  worker_.drop_waiting();
  oldest_wanted_ = request_count_ + 1;
}

}  // namespace vergence
