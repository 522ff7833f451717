#include "ui/panels/display_section.h"

#include <QCoreApplication>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QScrollArea>
#include <QTimer>

#include "gpu/runtime/limits.h"
#include "ui/panels/view_controls.h"

namespace vergence {

DisplaySection::DisplaySection(Workbench& workbench)
    : Section("Display"),
      workbench_(workbench),
      lock_(new QCheckBox("Lock range")),
      low_(new QDoubleSpinBox),
      high_(new QDoubleSpinBox) {
  add_comparison();
  add_color_map();
  add_range();
  add_opacity();
}

QWidget* DisplaySection::add_row(QWidget* label, std::initializer_list<QWidget*> controls) {
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins(0, 0, QToolButton().sizeHint().width() + 4, 0);
  layout->setSpacing(4);
  label->setFixedWidth(label_column_width(*this));
  layout->addWidget(label);
  for (QWidget* control : controls) {
    ignore_wheel_until_focused(control);
    layout->addWidget(control, 1);
  }
  add(row);
  return row;
}

void DisplaySection::add_comparison() {
  QCheckBox* guides = make_view_switch(workbench_, "row_guides", "Row guides", &ViewSettings::row_guides);
  guides->setToolTip("In a rectified pair, a point lies on the same line in both views");
  QComboBox* comparison =
      make_view_menu<Comparison>(workbench_, "comparison", kComparisonNames, &ViewSettings::comparison);
  comparison->setAccessibleName("Comparison of the views");
  comparison->setToolTip("In an anaglyph or a flicker, points must move only sideways");
  QWidget* row = add_row(guides, {comparison});
  row->hide();
  follow_view_settings(workbench_, *row, [this, row](const ViewSettings& settings) {
    if (settings.view != &kInputView) return row->hide();
    if (row->isHidden()) reveal(row);
  });
}

void DisplaySection::reveal(QWidget* row) {
  row->show();
  // This section is the panel's last, so it is often out of sight. The layout has to settle first.
  QTimer::singleShot(0, row, [row] {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    for (QWidget* outer = row; outer != nullptr; outer = outer->parentWidget()) {
      if (auto* scroll = qobject_cast<QScrollArea*>(outer)) scroll->ensureWidgetVisible(row, 0);
    }
  });
}

void DisplaySection::hide_unless_disparity_shows(QWidget* row) {
  // Only four panes show the disparity beside a view that has colours of its own.
  follow_view_settings(workbench_, *row, [row](const ViewSettings& settings) {
    row->setHidden(settings.view->has_own_colors && settings.pane_count < 4);
  });
}

void DisplaySection::add_color_map() {
  QComboBox* maps = make_view_menu<ColorMap>(
      workbench_, "color_map", kColorMapNames, [](ViewSettings & view) -> auto& { return view.style.map; });
  maps->setAccessibleName("Colour map");
  hide_unless_disparity_shows(add_row(new QLabel("Colours"), {maps}));
}

void DisplaySection::add_range() {
  lock_->setObjectName("lock_range");
  lock_->setToolTip("Keep the colours' range while the result changes");
  low_->setAccessibleName("Lowest colour");
  high_->setAccessibleName("Highest colour");
  high_->setObjectName("highest_color");
  for (QDoubleSpinBox* box : {low_, high_}) {
    box->setDecimals(0);
    box->setRange(-kMaxSide - kMaxDisparityCount, kMaxSide + kMaxDisparityCount);
    box->setSuffix(" px");
    box->setKeyboardTracking(false);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setAlignment(Qt::AlignRight);
    box->setMinimumWidth(40);
    connect(box, &QDoubleSpinBox::valueChanged, this, [this] {
      lock_->setChecked(true);
      apply_range();
    });
  }
  connect(lock_, &QCheckBox::clicked, this, &DisplaySection::apply_range);
  connect(&workbench_, &Workbench::shown_changed, this, &DisplaySection::show_range);
  add_row(lock_, {low_, high_});
}

void DisplaySection::add_opacity() {
  QSlider* opacity = make_opacity_slider(
      workbench_, "opacity", [](ViewSettings & view) -> auto& { return view.style.opacity; });
  opacity->setAccessibleName("Opacity");
  opacity->setToolTip("Lower lets the left image show through the disparity");
  hide_unless_disparity_shows(add_row(new QLabel("Opacity"), {opacity}));
}

void DisplaySection::show_range() {
  const std::optional<ValueRange>& locked = workbench_.view_settings().style.locked_range;
  lock_->setChecked(locked.has_value());
  const ValueRange range = locked.value_or(workbench_.shown()->color_range);
  for (const auto& [box, value] : {std::pair(low_, range.low), std::pair(high_, range.high)}) {
    const QSignalBlocker quiet(box);
    if (box->value() != value) box->setValue(value);  // Setting it anew would wipe out what is being typed.
  }
}

void DisplaySection::apply_range() {
  const QSignalBlocker quiet(high_);
  high_->setValue(std::max(high_->value(), low_->value() + 1));
  const ValueRange range{static_cast<float>(low_->value()), static_cast<float>(high_->value())};
  workbench_.edit_view_settings([&](ViewSettings& view) {
    view.style.locked_range = lock_->isChecked() ? std::optional(range) : std::nullopt;
  });
}

}  // namespace vergence
