#include "ui/compare/comparer.h"

namespace vergence {

Comparer::Comparer(Workbench& workbench, QObject* parent)
    : QObject(parent), workbench_(workbench), snapshots_(*new Snapshots(workbench, this)) {
  workbench.watch(painter_);
  connect(&workbench, &Workbench::shown_changed, this, &Comparer::paint);
  connect(&snapshots_, &Snapshots::changed, this, &Comparer::paint);
  connect(&workbench, &Workbench::view_settings_changed, this, [this] {
    // The frame may be another when the view returns.
    if (!is_in_view() && std::exchange(shown_, nullptr)) emit shown_changed();
  });
}

void Comparer::set_settings(CompareSettings settings) {
  settings_ = settings;
  emit settings_changed();
  paint();
}

void Comparer::paint() {
  if (!is_in_view() || !workbench_.shown()) return;
  painter_.post_latest(
      [this, live = workbench_.shown(), snapshot = snapshots_.chosen(), settings = settings_] {
        return [this, picture = presenter_.present(live, snapshot, settings)] {
          if (!is_in_view()) return;
          shown_ = picture;
          emit shown_changed();
        };
      });
}

}  // namespace vergence
