#pragma once

#include <QKeySequence>
#include <QList>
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
  std::function<QString()> obstacle{};  ///< Disables it too, with this reason, unless that is empty.
};

using Actions = std::vector<Action>;

inline QList<QKeySequence> shortcuts(const QString& list) {
  return QKeySequence::listFromString(list);
}

/// The rows, each disabled with a reason while the input has one view.
Actions needing_two_views(MainWindow& window, Actions rows);
/// The rows, each disabled with a reason unless the window shows super-resolution, or unless it does not.
Actions needing_superres(MainWindow& window, bool is_needed, Actions rows);
Actions joined(std::initializer_list<Actions> parts);

/// The File menu's part of the table.
Actions file_actions(MainWindow& window);
Actions action_table(MainWindow& window);

}  // namespace vergence
