#pragma once

#include <QMenu>

#include "ui/model/workbench.h"
#include "ui/widgets/banner.h"

namespace vergence {

/// Gets inputs from the user, through dialogs, drops and the list of recent ones.
class OpenCommands : public QObject {
  Q_OBJECT

 public:
  OpenCommands(Workbench& workbench, QWidget& window, Banner& banner);

  void ask_to_open();
  void ask_to_open_folder();
  void ask_to_open_truth();
  void ask_to_open_mask();

  /// Takes views, folders and videos, together with or after their calibration, ground truth and parameters.
  /// A plain image waits for its partner. A project comes alone.
  void take(QStringList files);
  void fill_recent_menu(QMenu& menu);

 signals:
  void project_chosen(const vergence::Path& file);

 private:
  void take_views(OpenRequest request);
  void wait_for_right_view(const LayoutQuestion& question);
  void ask_for_right_view();

  Workbench& workbench_;
  InputModel& input_;
  QWidget& window_;
  Banner& banner_;
  std::optional<OpenRequest> waiting_left_view_;
  /// A parameter file that was dropped with views waits for them, or their range would replace its own.
  Path waiting_parameters_;
};

}  // namespace vergence
