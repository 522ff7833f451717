#pragma once

#include <QKeySequence>
#include <QList>
#include <functional>
#include <vector>

namespace vergence {

class MainWindow;
class Workbench;
struct View;

/// One row of the table behind the menus, the shortcuts and the help.
struct Action {
  QString menu;  ///< "&File", or "&File/&Export" for a submenu.
  QString text;  ///< Empty for a separator; a row with no `run` only places its submenu.
  QList<QKeySequence> keys{};
  std::function<void()> run{};
  std::function<bool()> is_enabled{};
  std::function<bool()> is_checked{};
  std::function<QString()> disabled_reason{};  ///< Disables it too, with this reason, unless that is empty.
};

using Actions = std::vector<Action>;

inline QList<QKeySequence> shortcuts(const QString& list) {
  return QKeySequence::listFromString(list);
}

/// Returns the rows, each disabled with a reason unless a view of stereo matching is shown.
Actions for_matching_views(Workbench& workbench, Actions rows);

/// Returns the rows, each disabled with a reason unless that view is shown.
Actions for_view(const Workbench& workbench, const View& view, Actions rows);
Actions joined(std::initializer_list<Actions> parts);

/// The File menu's part of the table.
Actions file_actions(MainWindow& window);
Actions action_table(MainWindow& window);

}  // namespace vergence
