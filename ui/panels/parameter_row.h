#pragma once

#include <QWidget>

#include "ui/model/parameter_model.h"

class QBoxLayout;
class QToolButton;

namespace vergence {

/// The controls of one parameter, made from its row in the table. Its object name is the key.
class ParameterRow : public QWidget {
  Q_OBJECT

 public:
  /// A reset goes to `baseline`, which outlives the row.
  ParameterRow(const Parameter& parameter, ParameterModel& model, const Parameters& baseline);

  const Parameter& parameter() const { return parameter_; }
  bool is_changed() const { return !model_.parameters().agrees_on(parameter_, baseline_); }

  /// Shows the model's value.
  void refresh();
  /// Gives the keyboard to the row's first control.
  void focus_control() { control_->setFocus(Qt::TabFocusReason); }

 private:
  void add_label(QBoxLayout& layout, QWidget* control);
  void add_switch(QBoxLayout& layout);
  void add_file_chooser(QBoxLayout& layout);
  void add_menu(QBoxLayout& layout);
  void add_slider(QBoxLayout& layout);
  void add_number_box(QBoxLayout& layout);

  const Parameter& parameter_;
  ParameterModel& model_;
  const Parameters& baseline_;
  QWidget* label_ = nullptr;
  QWidget* control_ = nullptr;
  QToolButton* reset_;
  std::vector<std::function<void(double)>> displays_;
};

}  // namespace vergence
