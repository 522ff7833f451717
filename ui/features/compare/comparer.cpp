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
  settings_ = settings;
  emit settings_changed();
  render();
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
