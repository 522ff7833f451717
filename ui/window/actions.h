#pragma once

#include <QKeySequence>
#include <functional>
#include <vector>

namespace vergence {

class MainWindow;

/// One row of the table behind the menus, the shortcuts and the help.
struct Action {
  QString menu;  ///< "&File", or "&File/&Export" for a submenu.
  QString text;  ///< Empty for a separator; a row with no `run` only places its submenu.
  QList<QKeySequence> keys{};
  std::function<void()> run{};
  std::function<bool()> is_enabled{};
  std::function<bool()> is_checked{};
};

using Actions = std::vector<Action>;

inline QList<QKeySequence> keys(const QString& list) {
  return QKeySequence::listFromString(list);
}

/// The File menu's part of the table.
Actions file_actions(MainWindow& window);
Actions action_table(MainWindow& window);

}  // namespace vergence
