#pragma once

#include <QDialog>
#include <QPushButton>
#include <QTreeWidget>

#include "ui/features/calibrate/board_form.h"
#include "ui/features/calibrate/board_picture.h"
#include "ui/features/calibrate/calibration_model.h"
#include "ui/widgets/banner.h"

namespace vergence {

/// Leads from a board to a calibration. It is not modal, so the window shows the result beside it.
class CalibrateDialog : public QDialog {
  Q_OBJECT

 public:
  CalibrateDialog(Workbench& workbench, QWidget& window);

 protected:
  void hideEvent(QHideEvent* event) override;

 private:
  QPushButton* make_button(const QString& name, const QString& text, const std::function<void()>& run);
  void lay_out();
  void list_pairs();
  void show_state();
  QString guidance() const;
  void ask_to_save_board();
  void ask_to_save_rig();
  void ask_to_save_for_ros();

  CalibrationModel& model_;
  BoardForm* form_ = new BoardForm;
  BoardPicture* picture_ = new BoardPicture;
  QTreeWidget* pairs_ = new QTreeWidget;
  Banner* banner_ = new Banner;
  QLabel* guidance_;
  QPushButton* collect_;
  QPushButton* start_;
  QPushButton* start_over_;
  QPushButton* save_;
  QPushButton* save_for_ros_;
};

}  // namespace vergence
