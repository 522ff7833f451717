#pragma once

#include <QWidget>

#include "ui/model/input_checker.h"

namespace vergence {

/// A line for each finding of the input check, with its remedies. A line's object name is the finding's id.
class FindingsStrip : public QWidget {
  Q_OBJECT

 public:
  FindingsStrip(InputChecker& checker, std::function<void()> show_camera_dialog);

 private:
  void refresh();

  InputChecker& checker_;
  std::function<void()> show_camera_dialog_;
};

}  // namespace vergence
