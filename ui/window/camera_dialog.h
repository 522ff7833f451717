#pragma once

#include <QDialog>

#include "ui/window/camera_form.h"

class QCheckBox;

namespace vergence {

/// Edits the calibration and the corrections to the views. It stays beside the window, and changes apply at
/// once.
class CameraDialog : public QDialog {
  Q_OBJECT

 public:
  CameraDialog(InputModel& input, QWidget& window);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QGroupBox* make_corrections();
  void refresh();
  void show_frame_corrections();

  InputModel& input_;
  CameraForm* camera_;
  QCheckBox* swap_;
  QCheckBox* vertical_;
  QCheckBox* check_;
  QComboBox* bayer_;
  QComboBox* rectify_;
  QLabel* rectification_;
  QDoubleSpinBox* shift_;
  QPushButton* undo_shift_;
};

}  // namespace vergence
