#pragma once

#include "ui/model/input_model.h"
#include "ui/panels/transport_button.h"

class QLabel;

namespace vergence {

/// Play, step, scrub and loop, with the frame's number and name. It hides for a single pair.
class Timeline : public QWidget {
  Q_OBJECT

 public:
  explicit Timeline(InputModel& input);

 private:
  void show_playhead();
  void show_frame();

  InputModel& input_;
  TransportButton* play_;
  QToolButton* loop_;
  QLabel* number_;
  QLabel* name_;
};

}  // namespace vergence
