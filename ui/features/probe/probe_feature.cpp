#include "ui/features/probe/probe_feature.h"

#include <QDockWidget>

#include "ui/features/probe/probe_panel.h"
#include "ui/features/probe/stage_choice.h"
#include "ui/features/probe/stage_panel.h"

namespace vergence {
namespace {

std::vector<Marker> markers_of(const Probes& probes, const SharedPresentation& shown) {
  std::vector<Marker> markers;
  if (!probes.is_active() || !shown) return markers;
  for (const Probe& probe : probes.all()) {
    Marker& marker =
        markers.emplace_back(Marker{probe.pixel, probe.color(), probe.label(), &probe == probes.current()});
    const std::optional<Reading> reading = read_probe(*shown, probe.pixel);
    marker.searched = reading ? reading->searched() : QLine(probe.pixel, probe.pixel);
    if (!reading) continue;
    marker.disparity = shown->pictured->disparity(reading->probe.pixel);
    marker.truth = reading->truth;
    if (reading->probe.is_region_used) marker.outline = reading->outline();
  }
  return markers;
}

/// Probes what is under the pointer, or else the middle of the panes.
void probe_at_cursor(MainWindow& window, Probes& probes, QDockWidget& dock) {
  const Presentation& shown = *window.workbench().shown();
  const Viewport& viewport = window.panes().viewport();
  const QSize size = viewport.image_size();
  const QPoint middle(std::min(static_cast<int>(viewport.centre().x()), size.width() - 1),
                      std::min(static_cast<int>(viewport.centre().y()), size.height() - 1));
  QPoint pixel = viewport.cursor().value_or(middle);
  if (viewport.cursor() && viewport.cursor_is_in_right_view()) pixel = left_pixel_of(*shown.result, pixel);
  // Nobody can aim at the dots of a laser's truth while they are a screen pixel wide.
  const auto pixels_in = [&](double distance) { return static_cast<int>(distance / viewport.zoom()); };
  if (shown.evaluation) pixel = nearest_with_truth(shown.evaluation->truth->disparity, pixel, pixels_in(3));
  probes.probe(pixel, pixels_in(7));
  dock.show();
  dock.raise();
}

Actions add_probe_dock(MainWindow& window) {
  Workbench& workbench = window.workbench();
  auto* probes = new Probes(workbench, &window);
  auto* panel = new ProbePanel(workbench, *probes);
  QDockWidget* dock = window.add_dock("Probe", panel, Qt::LeftDockWidgetArea);
  dock->hide();
  Viewport& viewport = window.panes().viewport();
  const auto mark = [probes, &workbench, &viewport] {
    viewport.set_markers(markers_of(*probes, workbench.shown()));
  };
  const auto probe = [&window, probes, dock] { probe_at_cursor(window, *probes, *dock); };

  QObject::connect(dock, &QDockWidget::visibilityChanged, probes,
                   [=] { probes->set_active(!dock->isHidden()); });
  QObject::connect(&workbench, &Workbench::shown_changed, probes, mark);
  QObject::connect(probes, &Probes::changed, probes, [mark, &window] {
    mark();
    window.refresh_actions();
  });
  QObject::connect(&viewport, &Viewport::clicked, probes, [=](Qt::KeyboardModifiers modifiers) {
    probe();
    if (modifiers.testFlag(Qt::ControlModifier)) probes->toggle_pin();
  });
  QObject::connect(&panel->details(), &ProbeDetails::parameter_wanted, &window, &MainWindow::show_parameter);
  return {
      {"&Tools", "&Probe Pixel", shortcuts("P"), probe,
       [&workbench] { return workbench.shown() != nullptr; }},
      {"&Tools", "Pi&n Probe", shortcuts("Shift+P"), [probes] { probes->toggle_pin(); },
       [probes] { return probes->is_active() && probes->can_toggle_pin(); },
       [probes] { return probes->current() != nullptr && probes->current()->pin != 0; }},
      {"&Tools",
       "Clear Pro&bes",
       {},
       [probes] { probes->clear(); },
       [probes] { return !probes->all().empty(); }},
  };
}

Actions add_stage_dock(MainWindow& window) {
  Workbench& workbench = window.workbench();
  QDockWidget* dock = window.add_dock("Stages", new StagePanel(workbench), Qt::LeftDockWidgetArea);
  dock->hide();
  window.add_badge(make_stage_badge(workbench));
  const auto step = [&workbench](const QString& text, Qt::Key key, int steps) {
    return Action{"&Tools/S&tage",
                  text,
                  {key},
                  [&workbench, steps] { show_stage(workbench, stage_beside(workbench, steps)); },
                  [&workbench, steps] { return !stage_beside(workbench, steps).empty(); }};
  };
  return {step("&Earlier Stage", Qt::Key_BracketLeft, -1),
          step("&Later Stage", Qt::Key_BracketRight, 1),
          {"&Tools/S&tage",
           "&Final Map",
           {},
           [&workbench] { show_stage(workbench, {}); },
           [&workbench] { return !workbench.view_settings().stage.empty(); }},
          {"&Tools/S&tage", "Stage &Times", {}, [dock] {
             dock->show();
             dock->raise();
           }}};
}

}  // namespace

void add_probing(MainWindow& window) {
  window.add_actions(for_matching_views(
      window.workbench(), joined({add_probe_dock(window), add_stage_dock(window), {{"&Tools", ""}}})));
}

}  // namespace vergence
