#include "ui/features/cloud/cloud_controls.h"

#include <QDoubleSpinBox>
#include <QLabel>
#include <QToolButton>
#include <numbers>

#include "ui/panels/view_controls.h"

namespace vergence {
namespace {

/// A distance of 0 in the box stands for `unlimited`.
QWidget* make_distance_box(Workbench& workbench, const char* name, double CloudFilter::*limit,
                           double unlimited) {
  auto* box = new QDoubleSpinBox;
  box->setObjectName(name);
  box->setAccessibleName(unlimited == 0 ? "Nearest point" : "Farthest point");
  box->setRange(0, 9999);
  box->setSuffix(" m");
  box->setSpecialValueText("any");
  box->setKeyboardTracking(false);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  box->setAlignment(Qt::AlignRight);
  box->setFixedWidth(box->fontMetrics().horizontalAdvance("999.00 m") + 8);
  QObject::connect(box, &QDoubleSpinBox::valueChanged, box, [=, &workbench](double metres) {
    workbench.edit_view_settings(
        [&](ViewSettings& view) { view.cloud.filter.*limit = metres > 0 ? metres : unlimited; });
  });
  follow_view_settings(workbench, *box, [=](const ViewSettings& view) {
    const double metres = std::isfinite(view.cloud.filter.*limit) ? view.cloud.filter.*limit : 0;
    if (box->value() != metres) box->setValue(metres);
  });
  return box;
}

QWidget* make_viewpoint_button(CloudPane& pane, const QString& text, float yaw, float pitch, double zoom) {
  auto* button = new QToolButton;
  button->setObjectName("cloud_" + text.toLower());
  button->setText(text);
  QObject::connect(button, &QToolButton::clicked, &pane, [=, &pane] { pane.look_from(yaw, pitch, zoom); });
  return button;
}

}  // namespace

void add_cloud_controls(DisplayBar& bar, const View& view, Workbench& workbench, CloudPane& pane) {
  constexpr float kQuarterTurn = std::numbers::pi_v<float> / 2;
  bar.add_group(view, {make_viewpoint_button(pane, "Front", 0, 0, 1),
                       make_viewpoint_button(pane, "Top", 0, kQuarterTurn, 0.25),
                       make_viewpoint_button(pane, "Side", kQuarterTurn, 0, 0.4)});

  QComboBox* coloring = make_view_menu<CloudColoring>(
      workbench, "cloud_coloring", kCloudColoringNames,
      [](ViewSettings & shown) -> auto& { return shown.cloud.coloring; });
  coloring->setAccessibleName("Colour of the points");
  bar.add_group(view, {coloring});
  QSlider* size = make_percent_slider(
      workbench, "point_size", [](ViewSettings & shown) -> auto& { return shown.cloud.point_size; }, 20, 300);
  size->setAccessibleName("Point size");
  bar.add_group(view, {new QLabel("Size"), size});
  QCheckBox* clean = make_view_switch(
      workbench, "cloud_clean", "Clean",
      [](ViewSettings & shown) -> auto& { return shown.cloud.filter.is_clean; });
  clean->setToolTip("Drop the pixels that were filled in, and the points that fly between two surfaces");
  bar.add_group(view, {clean});

  QCheckBox* drive = make_view_switch(
      workbench, "cloud_drive", "Drive",
      [](ViewSettings & shown) -> auto& { return shown.cloud.shows_drive; });
  drive->setToolTip("Fuse the frames into one scene as they play, and show the camera's path");
  QObject::connect(&workbench.input(), &InputModel::frame_changed, drive,
                   [drive, &workbench] { drive->setVisible(workbench.input().is_over_time()); });
  QCheckBox* grid = make_view_switch(
      workbench, "cloud_grid", "Grid", [](ViewSettings & shown) -> auto& { return shown.cloud.has_grid; });
  const std::array metric = {
      bar.add_group(view, {grid, drive}),
      bar.add_group(
          view,
          {new QLabel("From"), make_distance_box(workbench, "cloud_near", &CloudFilter::nearest_m, 0),
           new QLabel("to"), make_distance_box(workbench, "cloud_far", &CloudFilter::farthest_m, INFINITY)})};
  QObject::connect(&pane, &CloudPane::changed, &bar, [metric, &bar, &view, &pane] {
    if (!pane.picture()) return;
    const CloudRequest& drawn = pane.picture()->request;
    for (QWidget* group : metric) {
      group->setEnabled(drawn.result->pair->geometry.has_value());
      group->setToolTip(group->isEnabled() ? "" : "This needs a calibration.");
    }
    bar.offer(view, {.colors = drawn.look.coloring == CloudColoring::Depth ||
                               drawn.look.coloring == CloudColoring::Height,
                     .range = drawn.look.coloring == CloudColoring::Depth,
                     .in_metres = true});
  });
}

}  // namespace vergence
