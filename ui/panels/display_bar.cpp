#include "ui/panels/display_bar.h"

#include <QDoubleSpinBox>
#include <QEvent>
#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "app/render/depth_picture.h"
#include "gpu/runtime/limits.h"
#include "ui/panels/view_controls.h"
#include "ui/panels/view_tabs.h"
#include "ui/widgets/flow_layout.h"

namespace vergence {

DisplayBar::DisplayBar(Workbench& workbench, const ViewList& views)
    : workbench_(workbench),
      lock_(new QCheckBox("Lock range")),
      low_(new QDoubleSpinBox),
      high_(new QDoubleSpinBox) {
  setObjectName("display_bar");
  auto* flow = new FlowLayout(this);
  flow->setContentsMargins(18, 3, 6, 2);
  flow->setSpacing(14);
  flow->addWidget(make_view_choice(workbench, views));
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

void DisplayBar::add_to_panes(QWidget* control) {
  static_cast<QBoxLayout*>(panes_->layout())->addSpacing(10);
  panes_->layout()->addWidget(control);
}

bool DisplayBar::event(QEvent* event) {
  // A tool bar does not ask for the height that goes with a width.
  if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest)
    setFixedHeight(heightForWidth(width()));
  return QWidget::event(event);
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
    box->setRange(-kMaxSide - kMaxDisparityCount, kMaxSide + kMaxDisparityCount);

    box->setKeyboardTracking(false);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setAlignment(Qt::AlignRight);
    box->setFixedWidth(fontMetrics().horizontalAdvance("88.88 m") + 10);
    connect(box, &QDoubleSpinBox::valueChanged, this, [this] {
      lock_->setChecked(true);
      apply_range();
    });
  }
  connect(lock_, &QCheckBox::clicked, this, &DisplayBar::apply_range);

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
           use.opacity || layer->style_use.opacity, use.in_metres || layer->style_use.in_metres};
  show_controls(use);
}

void DisplayBar::offer(const View& view, StyleUse use) {
  if (&view == view_) show_controls(use);
}

void DisplayBar::show_controls(StyleUse use) {
  colors_->setVisible(use.colors);
  range_->setVisible(use.range);
  opacity_->setVisible(use.opacity);
  is_in_metres_ = use.in_metres;
  if (workbench_.shown()) show_range();
}

std::optional<Geometry> DisplayBar::range_camera() const {
  return is_in_metres_ ? workbench_.shown()->result->pair->geometry : std::nullopt;
}

void DisplayBar::show_range() {
  const std::optional<ValueRange>& locked = workbench_.view_settings().style.locked_range;
  lock_->setChecked(locked.has_value());
  const std::optional<Geometry> camera = range_camera();
  const ValueRange pixels = locked.value_or(workbench_.shown()->color_range);
  const ValueRange range = camera ? depth_range(*camera, pixels) : pixels;
  for (const auto& [box, value] : {std::pair(low_, range.low), std::pair(high_, range.high)}) {
    const QSignalBlocker quiet(box);
    const int decimals = !camera ? 0 : range.high < 1 ? 3 : range.high < 100 ? 2 : 1;
    if (box->decimals() != decimals) box->setDecimals(decimals);
    if (const QString unit = camera ? " m" : " px"; box->suffix() != unit) box->setSuffix(unit);
    // Setting it anew would wipe out what is being typed.
    if (std::abs(box->value() - value) > 0.5 * std::pow(0.1, decimals)) box->setValue(value);
  }
}

void DisplayBar::apply_range() {
  const QSignalBlocker quiet(high_);
  high_->setValue(std::max(high_->value(), low_->value() + std::pow(0.1, high_->decimals())));
  ValueRange range{static_cast<float>(low_->value()), static_cast<float>(high_->value())};
  if (const std::optional<Geometry> camera = workbench_.shown() ? range_camera() : std::nullopt) {
    const auto disparity_at = [&](double metres) {
      return static_cast<float>(std::min<double>(
          camera->focal_times_baseline() / std::max(metres, 1e-3) - camera->doffs, kMaxSide));
    };
    range = {std::min(disparity_at(range.high), kMaxSide - 1.0F), disparity_at(range.low)};
    range.high = std::max(range.high, range.low + 0.01F);
  }
  workbench_.edit_view_settings([&](ViewSettings& view) {
    view.style.locked_range = lock_->isChecked() ? std::optional(range) : std::nullopt;
  });
}

}  // namespace vergence
