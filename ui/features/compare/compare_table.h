#pragma once

#include <QTreeWidget>

#include "ui/features/compare/comparer.h"

namespace vergence {

/// Lists the scores of the snapshot and of the result, and the parameters in which they differ.
class CompareTable : public QTreeWidget {
  Q_OBJECT

 public:
  explicit CompareTable(Comparer& comparer);

 private:
  void show_picture(const SharedComparePicture& picture);
  void add_scores(const ComparePicture& picture);
  void add_parameters(const ComparePicture& picture);
  QTreeWidgetItem* add_row(const QStringList& cells, const QString& help);
  void add_line(const QString& text, bool is_heading = false);
};

}  // namespace vergence
