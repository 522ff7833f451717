#include "ui/features/compare/comparer.h"

namespace vergence {

const View kCompareView{
    .name = "compare", .title = "Compare", .render = render_disparity_view, .has_own_page = true};

Comparer::Comparer(Workbench& workbench, QObject* parent)
    : QObject(parent),
      workbench_(workbench),
      snapshots_(*new Snapshots(workbench, this)),
      presenter_(rematch()) {
  workbench.watch(job_.worker());
  connect(&workbench.input(), &InputModel::opened, this, [this] { is_rule_chosen_ = false; });
  connect(&workbench, &Workbench::shown_changed, this, &Comparer::suit_rule_to_truth);
  connect(&workbench, &Workbench::shown_changed, this, &Comparer::render);
  connect(&snapshots_, &Snapshots::changed, this, &Comparer::render);
  connect(&workbench, &Workbench::view_settings_changed, this, [this] {
    // The frame may be another when the view returns.
    if (!is_in_view() && std::exchange(shown_, nullptr)) emit shown_changed();
  });
}

ComparePresenter::Rematch Comparer::rematch() {
  return [&workbench = workbench_](const OpenFrame& frame, const Parameters& parameters) {
    return workbench
        .match_aside(frame, frame.with_own_range(parameters),
                     frame.range ? RangePolicy::Default : RangePolicy::Fixed)
        ->disparity;
  };
}

void Comparer::set_settings(CompareSettings settings) {
  is_rule_chosen_ = true;
  settings_.rule = settings.rule;
  set_mode(settings.mode);
}

void Comparer::set_mode(CompareMode mode) {
  settings_.mode = mode;
  emit settings_changed();
  render();
}

void Comparer::suit_rule_to_truth() {
  const SharedPresentation& shown = workbench_.shown();
  if (is_rule_chosen_ || !shown || !shown->evaluation) return;
  const size_t usual = &usual_metric(*shown->evaluation) - kMetrics.data();
  if (std::exchange(settings_.rule, usual) != usual) emit settings_changed();
}

void Comparer::render() {
  if (!is_in_view() || !workbench_.shown()) return;
  job_.start([this, live = workbench_.shown(), frame = workbench_.shown_frame(),
              snapshot = snapshots_.chosen(), settings = settings_](const LatestJob::Ticket&) {
    return [this, picture = presenter_.present(live, *frame, snapshot, settings)] {
      if (!is_in_view()) return;
      shown_ = picture;
      emit shown_changed();
    };
  });
}

}  // namespace vergence
