#include "ui/model/input_checker.h"

namespace vergence {

InputChecker::InputChecker(InputModel& input, ParameterModel& model) : input_(input), model_(model) {
  connect(&input, &InputModel::opened, this, [this] {
    dismissed_.clear();
    forget();
  });
  connect(&input, &InputModel::options_changed, this, &InputChecker::forget);
  connect(&input, &InputModel::frame_changed, this, [this] {
    if (!input_.frame()->input->source()->is_sequence) forget();
  });
}

void InputChecker::forget() {
  job_.cancel();
  checked_range_.reset();
  if (!std::exchange(report_, {}).findings.empty()) emit findings_changed();
}

void InputChecker::check_if_needed() {
  const DisparityRange range = model_.parameters().range();
  if (!input_.frame() || checked_range_ == range || model_.is_dragging()) return;
  const Playhead& playhead = input_.playhead();
  const bool frames_fly_by = playhead.is_playing() || playhead.is_scrubbing();
  if (frames_fly_by && !input_.frame()->input->source()->is_sequence) return;
  checked_range_ = range;
  job_.cancel();
  job_.start([this, frame = input_.frame(), range](const LatestJob::Ticket& ticket) {
    ticket.deliver([this, report = check_frame(*frame, range)] {
      report_ = report;
      emit findings_changed();
    });
    return Worker::Delivery();
  });
}

std::vector<PairFault> InputChecker::findings() const {
  std::vector<PairFault> findings = report_.findings;
  std::erase_if(findings, [this](const PairFault& finding) { return dismissed_.contains(finding.id); });
  return findings;
}

void InputChecker::dismiss(const std::string& id) {
  dismissed_.insert(id);
  emit findings_changed();
}

void InputChecker::fix(PairFault::Fix fix) {
  // The findings go at once, so that a second click cannot apply the fix twice.
  const InputReport report = report_;
  forget();
  switch (fix) {
    case PairFault::Fix::Swap:
      return input_.swap_views();
    case PairFault::Fix::Shift:
      return input_.edit_options([&](InputOptions& options) {
        // Rounded as the Camera dialog shows it, so that --shift can repeat it.
        const double shift = input_.frame()->pair->corrections.shift + report.vertical_offset_px.value_or(0);
        options.corrections.shift = std::round(shift * 100) / 100;
      });
    case PairFault::Fix::Rectify:
      return input_.edit_options([](InputOptions& options) {
        options.corrections.rectify = Rectify::Features;
        options.corrections.shift = 0;
      });
    case PairFault::Fix::Widen:
      return model_.set_range(report.estimate.range, "Widen Range");
    case PairFault::Fix::Vertical:
      return input_.edit_options([](InputOptions& options) { options.corrections.vertical = true; });
    case PairFault::Fix::None:
      return;
  }
}

}  // namespace vergence
