#pragma once

#include <QGroupBox>

#include "ui/model/input_model.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QRadioButton;

namespace vergence {

/// Chooses where the focal length and the baseline come from: the data set, calibration files, or the
/// keyboard.
class CameraForm : public QGroupBox {
  Q_OBJECT

 public:
  explicit CameraForm(InputModel& input);

  /// Shows the input's options, in place of what was half typed.
  void refresh();

 private:
  void lay_out();
  void enable_fields();
  void choose_files();
  void apply();
  void show_geometry();

  InputModel& input_;
  std::vector<Path> files_;
  QRadioButton* from_data_set_;
  QRadioButton* from_files_;
  QRadioButton* typed_;
  QLabel* file_names_;
  QDoubleSpinBox* focal_;
  QDoubleSpinBox* baseline_;
  QComboBox* unit_;
  QLabel* geometry_;
};

}  // namespace vergence
