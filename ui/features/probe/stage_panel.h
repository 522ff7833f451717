#pragma once

#include <QLabel>
#include <QTreeWidget>

#include "ui/model/workbench.h"

namespace vergence {

/// The Stages dock: each stage's time as a bar. Choosing one that leaves a map shows that map.
class StagePanel : public QWidget {
  Q_OBJECT

 public:
  enum Column { kName, kBar, kTime };

  explicit StagePanel(Workbench& workbench);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void note_times();
  void refresh();
  void fill_row(QTreeWidgetItem& item, const StageTime& stage, double longest);

  Workbench& workbench_;
  QTreeWidget* list_;
  QLabel* total_;
  std::map<std::string, double> last_times_;  ///< The milliseconds that each stage took when it last ran.
};

}  // namespace vergence
