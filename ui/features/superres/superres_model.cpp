#include "ui/features/superres/superres_model.h"

#include "ui/model/export_tally.h"
#include "ui/model/pixel_text.h"
#include "ui/model/text.h"

namespace vergence {

SuperresModel::SuperresModel(const View& view, Workbench& workbench)
    : ViewTask(view, &workbench), workbench_(workbench), input_(workbench.input()) {
  connect(&input_, &InputModel::opened, this, [this] {
    camera_ = Camera::Left;
    region_ = {};
    finished_.reset();
    live_pair_.reset();
    emit edited();
  });
  connect(&input_, &InputModel::frame_changed, this, [this] {
    const cv::Size size = input_.frame()->pair->size();
    if (!region_.intersects({0, 0, size.width, size.height})) set_region({});
  });
}

void SuperresModel::set_camera(Camera camera) {
  if (std::exchange(camera_, camera) != camera) emit edited();
}

void SuperresModel::set_region(const QRect& region) {
  if (std::exchange(region_, region) != region) emit edited();
}

SuperresRequest SuperresModel::request() const {
  const OpenFrame& frame = *input_.frame();
  const bool is_right =
      (camera_ == Camera::Right) != (frame.input->options().corrections.swap && !live_pair_);
  return {.source = live_pair_ ? live_pair_ : frame.input->source(),
          .camera = is_right ? Camera::Right : Camera::Left,
          .reference = frame.index,
          // Without the others, so that a change to the matching asks for nothing new.
          .parameters = with_values_of({}, workbench_.model().parameters(), &Parameter::is_for_superres),
          .region = {region_.x(), region_.y(), region_.width(), region_.height()}};
}

SharedSuperres SuperresModel::finished() const {
  return finished_ && input_.frame() && finished_->request == request() ? finished_ : nullptr;
}

void SuperresModel::start() {
  if (input_.is_live() && (!live_pair_ || live_pair_->read(0) != input_.frame()->pair))
    live_pair_ = open_input(input_.frame()->pair, {})->source();
  const SuperresRequest wanted = request();
  if (finished()) {
    workbench_.device().jobs().cancel();
    return render(wanted, finished_);
  }
  // Playback shows only finished frames, or it would pulse between soft and sharp.
  const bool shows_progress = !input_.playhead().is_playing() && !input_.is_live();
  if (shows_progress && !has_same_reference(wanted, rendered_)) render(wanted, nullptr);
  start_solving(wanted, shows_progress);
  if (!workbench_.model().is_dragging()) workbench_.device().jobs().cancel_superseded();
}

void SuperresModel::start_solving(const SuperresRequest& request, bool shows_progress) {
  DeviceThread& device = workbench_.device();
  device.jobs().start([this, &device, request, shows_progress](const LatestJob::Ticket& ticket) {
    // A solve that has been superseded goes on only until it has had something to show.
    const auto has_shown = std::make_shared<std::atomic<bool>>(false);
    auto& resolver = device.prepare<SuperResolver>(request.source, after_grace_period([ticket, has_shown] {
                                                     return ticket.is_cancelled() ||
                                                            (*has_shown && ticket.is_superseded());
                                                   }));
    const auto show_progress = [&](const SharedSuperres& result) {
      // The bicubic start would only flash between two sharp pictures. Iterations are left out while the UI
      // thread has yet to take the last one.
      if (!shows_progress || result->energies.size() < 2 || is_progress_queued_.exchange(true)) return;
      *has_shown = true;
      const auto take = [this, result] {
        is_progress_queued_ = false;
        adopt(result);
      };
      QMetaObject::invokeMethod(this, take, Qt::QueuedConnection);
    };
    return [this, result = resolver.resolve(request, show_progress)] { adopt(result); };
  });
}

void SuperresModel::start_export(ClipExport job) {
  if (!input_.frame() || (job.range && job.range->second >= input_.frame()->input->size())) return;
  job.parameters = workbench_.model().parameters();
  const auto work = [job, &device = workbench_.device(), present = request(),
                     solved = finished()](const FrameExporter::Progress& progress) -> FrameExporter::Outcome {
    const auto resolve = [&](const SuperresRequest& wanted) {
      if (progress.is_cancelled()) throw Cancelled();
      if (solved && solved->request == wanted) return solved;
      return device.run_and_wait<SuperResolver>(
          wanted.source, progress.is_cancelled,
          [&](SuperResolver& resolver) { return resolver.resolve(wanted); });
    };
    ExportTally tally(job.target);
    size_t done = 0;
    try {
      export_clip(job, present, resolve, [&](const ClipOutcome& outcome) {
        outcome.result ? tally.note_written() : tally.skip(to_qt(outcome.failure));
        progress.report(++done);
      });
    } catch (const Cancelled&) {
      return {tally.cancelled_text()};
    }
    return {tally.finished_text() + (present.region.empty() ? "" : " Only the selected region was written."),
            !tally.skipped_any()};
  };
  workbench_.frame_exporter().start(job.range ? job.range->second - job.range->first + 1 : 1, work);
}

QString SuperresModel::timing_text() const {
  if (shown_ && !workbench_.is_busy() && !is_up_to_date()) return "Not solved to the end; F5 solves again";
  if (!shown_ || !shown_->result) return {};
  const SuperresResult& result = *shown_->result;
  return to_qt(result.device) + " · motion " + milliseconds_text(result.motion_ms) + " · solve " +
         milliseconds_text(result.solve_ms);
}

void SuperresModel::adopt(const SharedSuperres& result) {
  if (finished() || !has_same_reference(result->request, request())) return;
  if (result->is_final) finished_ = result;
  workbench_.model().set_chosen(result->chosen);
  render(result->request, result);
}

void SuperresModel::render(const SuperresRequest& request, const SharedSuperres& result) {
  rendered_ = request;
  render_job_.start([this, frame = input_.frame(), request, result](const LatestJob::Ticket&) {
    return [this, picture = presenter_.present(frame, request, result)] {
      shown_ = picture;
      emit shown_changed();
      emit frame_shown(picture->frame, picture->is_final());
    };
  });
}

}  // namespace vergence
