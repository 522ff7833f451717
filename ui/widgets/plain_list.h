#pragma once

#include <QTreeWidget>

namespace vergence {

/// Rows of columns, with neither a header nor branches.
inline void set_up_plain_list(QTreeWidget& list, const char* name, const QString& title, int columns) {
  list.setObjectName(name);
  list.setAccessibleName(title);
  list.setColumnCount(columns);
  list.setHeaderHidden(true);
  list.setRootIsDecorated(false);
  list.setAllColumnsShowFocus(true);
}

/// Keeps the rows that it can, since one of them may be what the user has just clicked or edited.
inline void set_row_count(QTreeWidget& list, int count) {
  while (list.topLevelItemCount() > count) delete list.takeTopLevelItem(count);
  while (list.topLevelItemCount() < count) list.addTopLevelItem(new QTreeWidgetItem);
}

}  // namespace vergence
