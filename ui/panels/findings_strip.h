#pragma once

#include <QWidget>

#include "ui/model/input_checker.h"

namespace vergence {

/// A line for each finding of the input check, with its fix. A line's object name is the finding's id.
class FindingsStrip : public QWidget {
  Q_OBJECT

 public:
  explicit FindingsStrip(InputChecker& checker);

 private:
  void refresh();

  InputChecker& checker_;
};

}  // namespace vergence
