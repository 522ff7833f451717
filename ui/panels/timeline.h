#pragma once

#include "ui/model/workbench.h"
#include "ui/widgets/transport_button.h"

class QCheckBox;
class QLabel;

namespace vergence {

/// Plays, steps, scrubs and loops, and shows the frame's number and name. It hides for a single pair.
class Timeline : public QWidget {
  Q_OBJECT

 public:
  explicit Timeline(Workbench& workbench);

 private:
  void show_playhead();
  void show_frame(const OpenFrame& frame);

  InputModel& input_;
  TransportButton* play_;
  QCheckBox* loop_;
  QLabel* number_;
  QLabel* name_;
};

}  // namespace vergence
