#pragma once

#include <QWidget>

#include "ui/model/inspector.h"

namespace vergence {

/// A line for each finding of the input check, with its fix. A line's object name is the finding's id.
class FindingsStrip : public QWidget {
  Q_OBJECT

 public:
  explicit FindingsStrip(Inspector& inspector);

 private:
  void refresh();

  Inspector& inspector_;
};

}  // namespace vergence
