#pragma once

#include <QWidget>

#include "ui/features/compare/comparer.h"

class QBoxLayout;
class QPushButton;
class QTreeWidget;

namespace vergence {

/// The list of snapshots, with the buttons that add to it and act on it.
class SnapshotPanel : public QWidget {
  Q_OBJECT

 public:
  explicit SnapshotPanel(Comparer& comparer);

 signals:
  void file_wanted();
  void folder_wanted();
  void sgbm_wanted();
  void deletion_wanted();

 private:
  QPushButton* add_button(QBoxLayout& line, const char* name, const QString& text, const QString& help,
                          const std::function<void()>& run);
  void set_up_list();
  void show_list();
  void show_state();

  Comparer& comparer_;
  Snapshots& snapshots_;
  QTreeWidget* list_;
  std::vector<QPushButton*> adding_;
  std::vector<QPushButton*> editing_;
  QPushButton* go_back_;
};

}  // namespace vergence
