#include "ui/panels/parameter_row.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <cmath>

#include "ui/model/text.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/section.h"

namespace vergence {
namespace {

int decimals_of(const Parameter& parameter) {
  if (parameter.domain.kind != Domain::Kind::Real) return 0;
  if (parameter.domain.step < 0.01) return 3;
  return parameter.unit == "levels" ? 1 : 2;  // The box has no room for more beside that unit.
}

int position_of(const Domain& domain, double value) {
  return static_cast<int>(std::lround((value - domain.min) / domain.step));
}

/// Rounded, so that steps of 0.1 give 0.3 and not 0.30000000000000004.
double value_at(const Domain& domain, int position) {
  return std::min(domain.max, std::round((domain.min + position * domain.step) * 1e6) / 1e6);
}

}  // namespace

ParameterRow::ParameterRow(const Parameter& parameter, ParameterModel& model, const Parameters& baseline)
    : parameter_(parameter), model_(model), baseline_(baseline), reset_(new QToolButton) {
  setObjectName(to_qt(parameter.key));
  setToolTip(
      tooltip_of(to_qt(parameter.help + "\n\n" + parameter.key + ", " + parameter.domain.description())));
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(4);

  const Domain& domain = parameter.domain;
  if (domain.kind == Domain::Kind::Switch) {
    add_switch(*layout);
  } else if (parameter.is_file()) {
    add_file_chooser(*layout);
  } else if (domain.kind == Domain::Kind::Choice || position_of(domain, domain.max) == 1) {
    add_menu(*layout);
  } else {
    add_slider(*layout);
    add_number_box(*layout);
  }
  for (QWidget* control : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
    control->setAccessibleName(to_qt(parameter.label));
    control->setAccessibleDescription(to_qt(parameter.help));
  }

  reset_->setText("↺");
  reset_->setAutoRaise(true);
  reset_->setFixedWidth(fontMetrics().height() + 4);
  reset_->setAccessibleName(to_qt("Reset " + parameter.label));
  QSizePolicy keeps_its_place = reset_->sizePolicy();
  keeps_its_place.setRetainSizeWhenHidden(true);
  reset_->setSizePolicy(keeps_its_place);
  connect(reset_, &QToolButton::clicked, this, [this] {
    if (parameter_.is_file()) return model_.reset(parameter_);
    model_.set(parameter_, baseline_.value(parameter_));
  });
  layout->addWidget(reset_);
  if (domain.may_be_automatic) connect(&model, &ParameterModel::chosen_changed, this, &ParameterRow::refresh);
}

void ParameterRow::refresh() {
  for (const auto& display : displays_) display(model_.parameters().value(parameter_));
  if (label_->font().bold() != is_changed()) {
    QFont font = label_->font();
    font.setBold(is_changed());
    label_->setFont(font);
  }
  reset_->setVisible(is_changed());
  reset_->setToolTip(parameter_.is_file() ? "Reset" : to_qt("Reset to " + baseline_.text(parameter_)));
}

void ParameterRow::add_label(QBoxLayout& layout, QWidget* control) {
  control_ = control;
  label_ = new QLabel(to_qt(parameter_.label));
  label_->setFixedWidth(label_column_width(*this));
  layout.addWidget(label_);
  layout.addWidget(control, 1);
  ignore_wheel_until_focused(control);
}

void ParameterRow::add_switch(QBoxLayout& layout) {
  auto* box = new QCheckBox(to_qt(parameter_.label));
  label_ = control_ = box;
  layout.addWidget(box, 1);
  connect(box, &QCheckBox::clicked, this, [this](bool on) { model_.set(parameter_, on ? 1 : 0); });
  displays_.emplace_back([box](double value) { box->setChecked(value != 0); });
}

void ParameterRow::add_file_chooser(QBoxLayout& layout) {
  auto* button = new QPushButton;
  button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);  // A long name must not widen the panel.
  add_label(layout, button);
  connect(button, &QPushButton::clicked, this, [this] {
    const QString file = ask_for_file(*window(), to_qt(parameter_.label), "All files (*)");
    if (!file.isEmpty()) model_.set_file(parameter_, file);
  });
  displays_.emplace_back([this, button](double /*value*/) {
    const QString path = to_qt(model_.parameters().text(parameter_));
    const QString name =
        fontMetrics().elidedText(path.section('/', -1), Qt::ElideMiddle, 3 * label_->width() / 2);
    const bool is_bundled = parameter_.key.ends_with(".weights");
    button->setText(path.isEmpty() ? (is_bundled ? "Bundled" : "Choose…") : without_mnemonic(name));
    button->setToolTip(path.isEmpty() ? "" : tooltip_of(path));
  });
}

void ParameterRow::add_menu(QBoxLayout& layout) {
  const Domain& domain = parameter_.domain;
  auto* menu = new QComboBox;
  menu->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  for (int i = 0; i <= position_of(domain, domain.max); ++i)
    menu->addItem(to_qt(domain.text_of(value_at(domain, i))));
  add_label(layout, menu);
  connect(menu, &QComboBox::activated, this,
          [this, &domain](int i) { model_.set(parameter_, value_at(domain, i)); });
  displays_.emplace_back(
      [menu, &domain](double value) { menu->setCurrentIndex(position_of(domain, value)); });
}

void ParameterRow::add_slider(QBoxLayout& layout) {
  const Domain& domain = parameter_.domain;
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setRange(position_of(domain, domain.slider_min), position_of(domain, domain.slider_max));
  slider->setPageStep(std::max(1, (slider->maximum() - slider->minimum()) / 10));
  slider->setMinimumWidth(84);
  add_label(layout, slider);
  connect(slider, &QSlider::sliderPressed, &model_, &ParameterModel::begin_drag);
  connect(slider, &QSlider::sliderReleased, &model_, &ParameterModel::end_drag);
  connect(slider, &QSlider::valueChanged, this,
          [this, &domain](int i) { model_.set(parameter_, value_at(domain, i)); });
  displays_.emplace_back([this, slider, &domain](double value) {
    const QSignalBlocker quiet(slider);
    slider->setValue(
        position_of(domain, domain.is_automatic(value) ? model_.chosen().value(parameter_) : value));
  });
}

void ParameterRow::add_number_box(QBoxLayout& layout) {
  const Domain& domain = parameter_.domain;
  const bool is_real = domain.kind == Domain::Kind::Real;
  auto* box = new QDoubleSpinBox;
  box->setDecimals(decimals_of(parameter_));
  // A box shows its special text at its minimum, so "auto" is one step below the numbers.
  box->setRange(domain.min - (domain.may_be_automatic ? domain.step : 0), domain.max);
  if (domain.may_be_automatic) box->setSpecialValueText("auto");
  if (parameter_.key.starts_with("depth.")) box->setSpecialValueText("any");
  box->setSingleStep(domain.step);
  box->setKeyboardTracking(false);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  box->setAlignment(Qt::AlignRight);
  if (!parameter_.unit.empty()) box->setSuffix(to_qt(" " + parameter_.unit));
  box->setFixedWidth(fontMetrics().horizontalAdvance("255 levels") + 12);
  ignore_wheel_until_focused(box);
  layout.addWidget(box);
  connect(box, &QDoubleSpinBox::valueChanged, this, [this, &domain, is_real](double value) {
    const double number = is_real ? value : value_at(domain, position_of(domain, value));
    model_.set(parameter_, domain.may_be_automatic && value < domain.min ? kAutomatic : number);
    refresh();
  });
  displays_.emplace_back([box](double value) {
    const QSignalBlocker quiet(box);
    if (box->value() != value) box->setValue(value);
  });
}

}  // namespace vergence
