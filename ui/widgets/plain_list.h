#pragma once

#include <QTreeWidget>

namespace vergence {

/// Sets up a tree widget as a plain list of rows, with neither a header nor branches.
inline void set_up_plain_list(QTreeWidget& list, const char* name, const QString& title, int columns) {
  list.setObjectName(name);
  list.setAccessibleName(title);
  list.setColumnCount(columns);
  list.setHeaderHidden(true);
  list.setRootIsDecorated(false);
  list.setAllColumnsShowFocus(true);
}

/// Adds or removes rows at the end. The others are kept, since the user may just have clicked or edited one.
inline void set_row_count(QTreeWidget& list, int count) {
  while (list.topLevelItemCount() > count) delete list.takeTopLevelItem(count);
  while (list.topLevelItemCount() < count) list.addTopLevelItem(new QTreeWidgetItem);
}

}  // namespace vergence
