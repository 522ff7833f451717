#pragma once

#include <QSpinBox>
#include <QToolButton>
#include <QTreeWidget>

#include "ui/features/probe/probe_details.h"
#include "ui/features/probe/probes.h"

namespace vergence {

/// The Probe dock: where the current probe is, a list of all once one is pinned, and the details.
class ProbePanel : public QWidget {
  Q_OBJECT

 public:
  ProbePanel(Workbench& workbench, Probes& probes);

  ProbeDetails& details() { return *details_; }

 protected:
  void changeEvent(QEvent* event) override;

 private:
  QLayout* make_place_line();
  void refresh();
  void show_place(const Presentation& shown);
  void show_list(const Presentation& shown);

  Workbench& workbench_;
  Probes& probes_;
  QSpinBox* x_;
  QSpinBox* y_;
  QToolButton* pin_;
  QToolButton* remove_;
  QTreeWidget* list_;
  QLabel* hint_;
  ProbeDetails* details_;
};

}  // namespace vergence
