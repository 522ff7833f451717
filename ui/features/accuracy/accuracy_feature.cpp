#include "ui/features/accuracy/accuracy_feature.h"

#include <QDockWidget>

#include "ui/features/accuracy/accuracy_panel.h"

namespace vergence {

void add_accuracy(MainWindow& window) {
  Workbench& workbench = window.workbench();
  Viewport& viewport = window.panes().viewport();
  QDockWidget* dock = window.add_dock("Accuracy", new AccuracyPanel(workbench), Qt::LeftDockWidgetArea);
  dock->hide();
  const auto reveal = [dock] {
    dock->show();
    dock->raise();
  };
  QObject::connect(&viewport, &Viewport::region_changed, dock, [&] {
    const QRect region = viewport.region();
    workbench.set_flat_region({region.x(), region.y(), region.width(), region.height()});
  });
  // The dock would move the picture under the pointer, so it waits for the end of the drag.
  QObject::connect(&viewport, &Viewport::outlined, dock, reveal);

  const auto measure_middle = [&viewport, reveal] {
    QRectF middle({}, viewport.image_size() / std::max(5.0, 5 * viewport.zoom() / viewport.fitting_zoom()));
    middle.moveCenter(viewport.centre());
    viewport.set_region(middle.toRect());
    reveal();
  };
  window.add_actions(for_matching_views(
      workbench,
      {{"&Tools", "M&easure Flat Surface", shortcuts("M"), measure_middle,
        [&workbench] { return workbench.shown() != nullptr; }},
       {"&Tools", "Clear Flat S&urface", shortcuts("Shift+M"), [&viewport] { viewport.set_region({}); },
        [&viewport] { return !viewport.region().isEmpty(); }},
       {"&Tools", ""}}));
  QObject::connect(&viewport, &Viewport::region_changed, &window, &MainWindow::refresh_actions);
}

}  // namespace vergence
