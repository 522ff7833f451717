#include "ui/features/tune/axis_form.h"

#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>

#include "ui/features/tune/conditions.h"
#include "ui/features/tune/controls.h"
#include "ui/model/text.h"

namespace vergence {

AxisForm::AxisForm(QFormLayout& form, const QString& name, const QString& label, bool is_optional)
    : QObject(&form),
      form_(form),
      is_optional_(is_optional),
      menu_(make_narrow_menu(name, label + " parameter")),
      range_(new QWidget),
      from_(new QDoubleSpinBox),
      to_(new QDoubleSpinBox),
      count_(new QSpinBox) {
  auto* line = new QHBoxLayout(range_);
  line->setContentsMargins({});
  line->setSpacing(4);
  const auto add = [&](QAbstractSpinBox* box, const QString& part, const QString& word_after) {
    box->setObjectName(name + "_" + part);
    box->setAccessibleName(label + " " + part);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setAlignment(Qt::AlignRight);
    box->setMinimumWidth(box->fontMetrics().horizontalAdvance(box == count_ ? "0000" : "000.00"));
    line->addWidget(box, box == count_ ? 0 : 1);
    line->addWidget(new QLabel(word_after));
  };
  add(from_, "from", "to");
  add(to_, "to", "in");
  add(count_, "count", "points");
  count_->setRange(2, 64);
  form.addRow(label, menu_);
  form.addRow("", range_);
  form.setRowVisible(range_, false);
  connect(menu_, &QComboBox::activated, this, [this](int index) {
    choose(offered_.at(index));
    emit parameter_chosen();
  });
}

void AxisForm::offer(const Parameters& parameters, const Parameter* taken) {
  std::vector<const Parameter*> offered;
  if (is_optional_) offered.push_back(nullptr);
  for (const Parameter& parameter : parameter_table()) {
    if (parameter.is_for_matching() && !parameter.is_file() && parameters.applies(parameter) &&
        &parameter != taken)
      offered.push_back(&parameter);
  }
  if (offered == offered_) return;
  offered_ = offered;
  menu_->clear();
  for (const Parameter* parameter : offered_) {
    menu_->addItem(parameter != nullptr ? full_label(*parameter) : "nothing");
    if (parameter != nullptr)
      menu_->setItemData(menu_->count() - 1, tooltip_of(to_qt(parameter->help)), Qt::ToolTipRole);
  }
  // What was chosen, or else none, or else the one that matters most.
  const std::array<const Parameter*, 5> wishes = {parameter_, nullptr, &parameter_named(keys::kSgmP2.name),
                                                  &parameter_named(keys::kBpJumpCap.name), offered_.back()};
  choose(*std::ranges::find_first_of(wishes, offered_));
}

void AxisForm::choose(const Parameter* parameter) {
  menu_->setCurrentIndex(static_cast<int>(std::ranges::find(offered_, parameter) - offered_.begin()));
  if (std::exchange(parameter_, parameter) == parameter) return;
  form_.setRowVisible(range_, parameter != nullptr && SweepAxis{parameter, {}}.is_numeric());
  if (parameter == nullptr) return;
  const Domain& domain = parameter->domain;
  for (QDoubleSpinBox* box : {from_, to_}) {
    box->setDecimals(domain.kind == Domain::Kind::Real ? 2 : 0);
    box->setRange(domain.min, domain.max);
    box->setSingleStep(domain.step);
  }
  from_->setValue(domain.slider_min);
  to_->setValue(domain.slider_max);
}

void AxisForm::set_count(int count) {
  count_->setValue(count);
}

SweepAxis AxisForm::axis(const Parameters& present) const {
  return sweep_axis(*parameter_, from_->value(), to_->value(), count_->value(), present.value(*parameter_));
}

}  // namespace vergence
