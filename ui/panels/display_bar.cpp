#include "ui/panels/display_bar.h"

#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "gpu/runtime/limits.h"
#include "ui/panels/view_controls.h"
#include "ui/widgets/flow_layout.h"

namespace vergence {

DisplayBar::DisplayBar(Workbench& workbench)
    : workbench_(workbench),
      lock_(new QCheckBox("Lock range")),
      low_(new QDoubleSpinBox),
      high_(new QDoubleSpinBox) {
  setObjectName("display_bar");
  auto* flow = new FlowLayout(this);
  flow->setContentsMargins(10, 3, 6, 1);
  flow->setSpacing(14);
  panes_ = add_pane_buttons();
  add_comparison();

  QComboBox* maps = make_view_menu<ColorMap>(
      workbench_, "color_map", kColorMapNames, [](ViewSettings & view) -> auto& { return view.style.map; });
  maps->setAccessibleName("Colour map");
  colors_ = add_group({maps});
  range_ = add_range();
  QSlider* opacity = make_percent_slider(
      workbench_, "opacity", [](ViewSettings & view) -> auto& { return view.style.opacity; });
  opacity->setAccessibleName("Opacity");
  opacity->setToolTip("Lower lets the left image show through");
  opacity_ = add_group({new QLabel("Opacity"), opacity});

  connect(&workbench, &Workbench::view_settings_changed, this, &DisplayBar::follow_view);
  connect(&workbench, &Workbench::shown_changed, this, &DisplayBar::follow_panes);
  follow_view();
}

QWidget* DisplayBar::add_group(std::initializer_list<QWidget*> controls) {
  auto* group = new QWidget;
  auto* line = new QHBoxLayout(group);
  line->setContentsMargins({});
  line->setSpacing(4);
  for (QWidget* control : controls) line->addWidget(control);
  layout()->addWidget(group);
  return group;
}

QWidget* DisplayBar::add_group(const View& view, std::initializer_list<QWidget*> controls) {
  QWidget* group = add_group(controls);
  show_only_with(workbench_, view, *group);
  // The controls that come and go stay last, so that the others keep their places.
  for (QWidget* shared : {colors_, range_, opacity_}) {
    if (shared == nullptr) continue;
    layout()->removeWidget(shared);
    layout()->addWidget(shared);
  }
  return group;
}

QWidget* DisplayBar::add_pane_buttons() {
  const auto button_for = [this](int count) {
    auto* button = new QToolButton;
    button->setText(QString::number(count));
    button->setAccessibleName(QString("%1 panes").arg(count));
    button->setCheckable(true);
    button->setAutoExclusive(true);
    button->setAutoRaise(true);
    connect(button, &QToolButton::clicked, this, [this, count] {
      workbench_.edit_view_settings([count](ViewSettings& view) { view.pane_count = count; });
    });
    follow_view_settings(workbench_, *button, [button, count](const ViewSettings& view) {
      button->setChecked(view.pane_count == count);
    });
    return button;
  };
  return add_group({new QLabel("Panes"), button_for(1), button_for(2), button_for(4)});
}

void DisplayBar::add_comparison() {
  QCheckBox* guides = make_view_switch(workbench_, "row_guides", "Row guides", &ViewSettings::row_guides);
  guides->setToolTip("In a rectified pair, a point lies on the same line in both views");
  QComboBox* comparison =
      make_view_menu<Comparison>(workbench_, "comparison", kComparisonNames, &ViewSettings::comparison);
  comparison->setAccessibleName("Comparison of the views");
  comparison->setToolTip("In an anaglyph or a flicker, points must move only sideways");
  add_group(kInputView, {comparison, guides});
}

QWidget* DisplayBar::add_range() {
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
    box->setFixedWidth(fontMetrics().horizontalAdvance("-888 px") + 8);
    connect(box, &QDoubleSpinBox::valueChanged, this, [this] {
      lock_->setChecked(true);
      apply_range();
    });
  }
  connect(lock_, &QCheckBox::clicked, this, &DisplayBar::apply_range);
  connect(&workbench_, &Workbench::shown_changed, this, &DisplayBar::show_range);
  return add_group({lock_, low_, high_});
}

void DisplayBar::follow_view() {
  const View* view = workbench_.view_settings().view;
  if (std::exchange(view_, view) == view) return;
  panes_->setHidden(view->has_own_page);
  if (view->has_own_page) show_controls({});
}

void DisplayBar::follow_panes() {
  if (view_->has_own_page) return;
  StyleUse use;
  for (const SharedLayer& layer : workbench_.shown()->layers)
    use = {use.colors || layer->style_use.colors, use.range || layer->style_use.range,
           use.opacity || layer->style_use.opacity};
  show_controls(use);
}

void DisplayBar::offer(const View& view, StyleUse use) {
  if (&view == view_) show_controls(use);
}

void DisplayBar::show_controls(StyleUse use) {
  colors_->setVisible(use.colors);
  range_->setVisible(use.range);
  opacity_->setVisible(use.opacity);
}

void DisplayBar::show_range() {
  const std::optional<ValueRange>& locked = workbench_.view_settings().style.locked_range;
  lock_->setChecked(locked.has_value());
  const ValueRange range = locked.value_or(workbench_.shown()->color_range);
  for (const auto& [box, value] : {std::pair(low_, range.low), std::pair(high_, range.high)}) {
    const QSignalBlocker quiet(box);
    if (box->value() != value) box->setValue(value);  // Setting it anew would wipe out what is being typed.
  }
}

void DisplayBar::apply_range() {
  const QSignalBlocker quiet(high_);
  high_->setValue(std::max(high_->value(), low_->value() + 1));
  const ValueRange range{static_cast<float>(low_->value()), static_cast<float>(high_->value())};
  workbench_.edit_view_settings([&](ViewSettings& view) {
    view.style.locked_range = lock_->isChecked() ? std::optional(range) : std::nullopt;
  });
}

}  // namespace vergence
