#pragma once

#include <QLabel>

#include "ui/features/probe/patch_view.h"
#include "ui/widgets/line_plot.h"

namespace vergence {

/// Shows all about one probed pixel: the verdict, its values, the cost curves, the patches and its row.
class ProbeDetails : public QWidget {
  Q_OBJECT

 public:
  ProbeDetails();

  void show_reading(const Reading& reading, const Presentation& shown);

 signals:
  /// The user has followed the advice to this parameter.
  void parameter_wanted(const QString& key);

 private:
  void show_costs(const Reading& reading);
  void show_row(const Reading& reading, const Presentation& shown);

  QLabel* verdict_;
  QLabel* values_;
  LinePlot* raw_;
  LinePlot* optimised_;
  PatchView* patches_;
  LinePlot* row_;
};

}  // namespace vergence
