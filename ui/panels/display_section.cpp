#include "ui/panels/display_section.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QScrollArea>
#include <QSlider>
#include <QTimer>

#include "gpu/runtime/limits.h"
#include "ui/model/text.h"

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
  auto* guides = new QCheckBox("Row guides");
  guides->setObjectName("row_guides");
  guides->setToolTip("In a rectified pair, a point lies on the same line in both views");
  connect(guides, &QCheckBox::clicked, this, [this](bool checked) {
    workbench_.edit_view_settings([&](ViewSettings& view) { view.row_guides = checked; });
  });
  auto* comparison = new QComboBox;
  comparison->setObjectName("comparison");
  comparison->setAccessibleName("Comparison of the views");
  comparison->setToolTip("In an anaglyph or a flicker, points must move only sideways");
  for (const char* name : kComparisonNames) comparison->addItem(name);
  connect(comparison, &QComboBox::activated, this, [this](int index) {
    workbench_.edit_view_settings(
        [&](ViewSettings& view) { view.comparison = static_cast<Comparison>(index); });
  });

  QWidget* row = add_row(guides, {comparison});
  row->hide();
  const auto follow = [this, row, guides, comparison] {
    const ViewSettings& settings = workbench_.view_settings();
    guides->setChecked(settings.row_guides);
    comparison->setCurrentIndex(static_cast<int>(settings.comparison));
    if (settings.view != View::Input) return row->hide();
    if (row->isHidden()) reveal(row);
  };
  follow();
  connect(&workbench_, &Workbench::view_settings_changed, this, follow);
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

void DisplaySection::hide_beside_stixels(QWidget* row) {
  // Stixels have their own colours and opacity, and only four panes show the disparity with them.
  const auto follow = [this, row] {
    const ViewSettings& settings = workbench_.view_settings();
    row->setHidden(settings.view == View::Stixels && settings.pane_count < 4);
  };
  follow();
  connect(&workbench_, &Workbench::view_settings_changed, this, follow);
}

void DisplaySection::add_color_map() {
  auto* maps = new QComboBox;
  maps->setObjectName("color_map");
  maps->setAccessibleName("Colour map");
  for (const std::string_view name : kColorMapNames) maps->addItem(to_qt(name));
  connect(maps, &QComboBox::activated, this, [this](int index) {
    workbench_.edit_view_settings([&](ViewSettings& view) { view.style.map = static_cast<ColorMap>(index); });
  });
  connect(&workbench_, &Workbench::view_settings_changed, maps,
          [this, maps] { maps->setCurrentIndex(static_cast<int>(workbench_.view_settings().style.map)); });
  hide_beside_stixels(add_row(new QLabel("Colours"), {maps}));
}

void DisplaySection::add_range() {
  lock_->setObjectName("lock_range");
  lock_->setToolTip("Keep the colours' range while the result changes");
  low_->setAccessibleName("Lowest colour");
  high_->setAccessibleName("Highest colour");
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
  connect(&workbench_, &Workbench::shown_changed, this, &DisplaySection::show_automatic_range);
  add_row(lock_, {low_, high_});
}

void DisplaySection::add_opacity() {
  auto* opacity = new QSlider(Qt::Horizontal);
  opacity->setObjectName("opacity");
  opacity->setAccessibleName("Opacity");
  opacity->setToolTip("Lower lets the left image show through the disparity");
  opacity->setRange(0, 100);
  opacity->setValue(100);
  connect(opacity, &QSlider::valueChanged, this, [this](int percent) {
    workbench_.edit_view_settings(
        [&](ViewSettings& view) { view.style.opacity = static_cast<float>(percent) / 100; });
  });
  hide_beside_stixels(add_row(new QLabel("Opacity"), {opacity}));
}

void DisplaySection::show_automatic_range() {
  if (lock_->isChecked()) return;
  const QSignalBlocker quiet_low(low_);
  const QSignalBlocker quiet_high(high_);
  low_->setValue(workbench_.shown()->color_range.low);
  high_->setValue(workbench_.shown()->color_range.high);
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
