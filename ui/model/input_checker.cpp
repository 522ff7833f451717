#include "ui/model/input_checker.h"

#include "app/core/numbers.h"
#include "app/jobs/safeguards.h"

namespace vergence {

InputChecker::InputChecker(InputModel& input, ParameterModel& model) : input_(input), model_(model) {
  connect(&input, &InputModel::opened, this, [this] {
    dismissed_.clear();
    forget();
  });
  connect(&input, &InputModel::options_changed, this, &InputChecker::forget);
  connect(&input, &InputModel::frame_changed, this, [this, checked_rig = SharedRig()]() mutable {
    if (std::exchange(checked_rig, input_.frame()->rig) != input_.frame()->rig) forget();
  });
}

void InputChecker::forget() {
  job_.cancel();
  checked_range_.reset();
  if (!std::exchange(findings_, {}).empty()) emit findings_changed();
}

void InputChecker::check_if_needed() {
  const DisparityRange range = model_.parameters().range();
  if (!input_.frame() || model_.is_dragging()) return;
  if (checked_range_ == range) return check_range_of_frame();
  const Playhead& playhead = input_.playhead();
  const bool frames_fly_by = playhead.is_playing() || playhead.is_scrubbing();
  if (frames_fly_by && !input_.frame()->input->source()->is_sequence) return;
  checked_range_ = range;
  checked_pair_ = input_.frame()->pair->id;

  job_.cancel();
  job_.start([this, frame = input_.frame(), range](const LatestJob::Ticket& ticket) {
    ticket.deliver([this, report = check_frame(*frame, range)] {
      findings_ = report.findings;
      emit findings_changed();
    });
    return Worker::Delivery();
  });
}

void InputChecker::check_range_of_frame() {
  if (std::exchange(checked_pair_, input_.frame()->pair->id) == input_.frame()->pair->id) return;
  if (job_.worker().is_busy() && (input_.is_live() || input_.playhead().is_playing())) return;
  job_.start(
      [this, frame = input_.frame(), parameters = model_.parameters()](const LatestJob::Ticket& ticket) {
        ticket.deliver([this, outgrown = find_range_outgrown(*frame, parameters)] {
          // While it holds, the line stays as it is, so that its button can be hit.
          const auto shown = std::ranges::find(findings_, "range_too_small", &Finding::id);
          if (outgrown.has_value() == (shown != findings_.end())) return;
          outgrown ? findings_.insert(shown, *outgrown) : findings_.erase(shown);
          emit findings_changed();
        });
        return Worker::Delivery();
      });
}

Findings InputChecker::findings() const {
  Findings findings = findings_;
  std::erase_if(findings, [this](const Finding& finding) { return dismissed_.contains(finding.id); });
  return findings;
}

void InputChecker::dismiss(const std::string& id) {
  dismissed_.insert(id);
  emit findings_changed();
}

void InputChecker::apply(const Remedy& remedy) {
  // The findings go at once, so that a second click cannot apply the remedy twice.
  forget();
  if (remedy.setting == "swap" || remedy.setting == "no-swap") return input_.swap_views();
  if (remedy.setting == "disparities")
    return model_.set_range(parse_disparity_range(remedy.values.at(0)), "Widen Range");
  input_.edit_options([&](InputOptions& options) {
    Corrections& corrections = options.corrections;
    corrections.vertical |= remedy.setting == "vertical";
    if (remedy.setting == "shift") corrections.shift = parse_number(remedy.values.at(0)).value_or(0);
    if (remedy.setting != "rectify") return;
    corrections.rectify = choice_named<Rectify>(kRectifyNames, remedy.values.at(0)).value_or(Rectify::Auto);
    corrections.shift = 0;
  });
}

}  // namespace vergence
