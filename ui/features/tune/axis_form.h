#pragma once

#include <QObject>

#include "app/tune/sweep.h"

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QSpinBox;

namespace vergence {

/// Two rows of a form, for one axis of a sweep: the parameter, and its range.
class AxisForm : public QObject {
  Q_OBJECT

 public:
  AxisForm(QFormLayout& form, const QString& name, const QString& label, bool is_optional);

  /// Lists the parameters that apply, except `taken`.
  void offer(const Parameters& parameters, const Parameter* taken);
  /// The chosen parameter, or null if there is none.
  const Parameter* parameter() const { return parameter_; }
  /// Chooses a parameter and sets the range to its slider's, unless it is chosen already.
  void choose(const Parameter* parameter);
  void set_count(int count);
  /// The axis that the form describes. A parameter must be chosen.
  SweepAxis axis(const Parameters& present) const;

 signals:
  /// The user has chosen another parameter.
  void parameter_chosen();

 private:
  QFormLayout& form_;
  bool is_optional_;
  QComboBox* menu_;
  QWidget* range_;
  QDoubleSpinBox* from_;
  QDoubleSpinBox* to_;
  QSpinBox* count_;
  std::vector<const Parameter*> offered_;
  const Parameter* parameter_ = nullptr;
};

}  // namespace vergence
