#include "ui/features/live/live_model.h"

#include <QApplication>

#include "app/core/failure.h"
#include "ui/model/text.h"

namespace vergence {

LiveModel::LiveModel(Workbench& workbench, QObject* parent) : QObject(parent), workbench_(workbench) {
  workbench.watch(closer_);
  poll_timer_.setTimerType(Qt::PreciseTimer);
  poll_timer_.setInterval(4);
  rate_timer_.setInterval(1000);
  connect(&poll_timer_, &QTimer::timeout, this, &LiveModel::poll);
  connect(&rate_timer_, &QTimer::timeout, this, &LiveModel::count_rate);
  connect(&workbench.input(), &InputModel::frame_changed, this,
          [this, last = std::weak_ptr<const Source>()]() mutable {
            const SharedSource& source = workbench_.input().frame()->input->source();
            if (std::exchange(last, source).lock() == source) return;
            if (!source->is_live) release_cameras();
            emit changed();
          });
}

LiveModel::~LiveModel() {
  if (cameras_) cameras_->close();
}

void LiveModel::connect_to(const LiveRequest& request, const InputOptions& options) {
  std::shared_ptr<LiveSource> cameras;
  const std::string failure = failure_of([&] { cameras = std::make_shared<LiveSource>(request); });
  if (!cameras) return emit workbench_.failed(to_qt(failure));
  release_cameras();
  cameras_ = cameras;
  options_ = options;
  pairs_when_read_ = pairs_when_counted_ = pairs_per_second_ = 0;
  poll_timer_.start();
  rate_timer_.start();
  emit changed();
}

void LiveModel::release_cameras() {
  if (!cameras_) return;
  stop_recording();
  poll_timer_.stop();
  rate_timer_.stop();
  cameras_->set_frozen(true);
  closer_.post([cameras = std::exchange(cameras_, nullptr)] {
    cameras->close();
    return Worker::Delivery();
  });
  is_frozen_ = false;
  trouble_.clear();
  emit changed();
}

bool LiveModel::is_shown() const {
  const SharedFrame& frame = workbench_.input().frame();
  return frame && frame->input->source() == cameras_;
}

void LiveModel::set_frozen(bool is_frozen) {
  if (!is_shown()) return;
  cameras_->set_frozen(is_frozen_ = is_frozen);
  // The search for a board may have read a later pair than the one in sight.
  if (is_frozen) workbench_.input().refresh_frame();
  emit changed();
}

void LiveModel::start_recording(const Path& folder) {
  if (!cameras_ || recorder_) return;
  const std::string failure = failure_of([&] { recorder_ = std::make_shared<Recorder>(folder); });
  if (!recorder_) return emit workbench_.failed(to_qt(failure));
  recording_folder_ = folder;
  cameras_->set_tap([recorder = recorder_](const LivePair& pair) { recorder->add(pair); });
  emit changed();
}

void LiveModel::stop_recording() {
  if (!recorder_) return;
  cameras_->set_tap({});
  closer_.post([this, recorder = std::exchange(recorder_, nullptr), folder = recording_folder_] {
    return [this, folder, tally = recorder->finish()] {
      if (tally.failure.empty()) return emit workbench_.noticed(to_qt(tally.text(folder)));
      emit workbench_.failed(to_qt(tally.failure + " " + tally.text(folder)));
    };
  });
  emit changed();
}

QString LiveModel::status() const {
  if (!cameras_) return {};
  QStringList parts = {to_qt(cameras_->layout)};
  const LiveSource::State state = cameras_->state();
  for (const std::string& mode : state.modes) {
    if (!mode.empty()) parts << to_qt(mode);
  }
  if (state.lost > 0) parts << QString("%1 lost").arg(state.lost);
  parts << (!is_shown() ? "connecting…" : is_frozen_ ? "frozen" : QString("%1 Hz").arg(pairs_per_second_));
  if (recorder_) parts << QString("%1 recorded").arg(recorder_->tally().frames);
  return parts.join("   ·   ");
}

void LiveModel::poll() {
  const LiveSource::State state = cameras_->state();
  if (std::exchange(trouble_, to_qt(state.trouble)) != trouble_) emit changed();
  // A dialog, such as that of an export, is about the pair that was in sight when it opened.
  if (is_frozen_ || QApplication::activeModalWidget() != nullptr) return;
  InputModel& input = workbench_.input();
  if (is_shown() && input.next_frame() != nullptr) {
    if (!workbench_.is_busy()) input.refresh_frame();
    return;
  }
  // A pair may be matched while the one before is drawn. To start it any earlier would only make it older.
  const bool must_wait = is_shown() && workbench_.is_matching()
                             ? input.worker().is_busy() || workbench_.device().worker().is_busy()
                             : workbench_.is_busy();
  if (state.pairs == pairs_when_read_ || must_wait) return;
  pairs_when_read_ = state.pairs;
  if (!is_shown()) return input.open_live(cameras_, options_);
  workbench_.is_busy() ? input.read_next_live_frame() : input.refresh_frame();
}

void LiveModel::count_rate() {
  const uint64_t pairs = cameras_->state().pairs;
  pairs_per_second_ = pairs - std::exchange(pairs_when_counted_, pairs);
  if (recorder_ && !recorder_->tally().failure.empty()) stop_recording();
  emit changed();
}

}  // namespace vergence
