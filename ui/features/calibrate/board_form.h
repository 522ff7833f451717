#pragma once

#include <QComboBox>
#include <QSpinBox>

#include "app/calibrate/rig_fit.h"

class QLabel;

namespace vergence {

/// The board and the lens model, as the user last gave them.
class BoardForm : public QWidget {
  Q_OBJECT

 public:
  BoardForm();

  Board board() const;
  /// It is empty for the automatic choice.
  std::optional<LensKind> lens() const;

 signals:
  void changed();

 private:
  void follow_edit();

  QComboBox* kind_ = new QComboBox;
  QLabel* size_label_;
  QSpinBox* columns_ = new QSpinBox;
  QSpinBox* rows_ = new QSpinBox;
  QDoubleSpinBox* square_ = new QDoubleSpinBox;
  QDoubleSpinBox* marker_ = new QDoubleSpinBox;
  QComboBox* lens_ = new QComboBox;
};

}  // namespace vergence
