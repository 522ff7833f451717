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
  QString menu;  ///< The path of its menu, such as "&File", or "&File/&Export" for a submenu.
  /// An empty text makes a separator. A row with a text and no `run` only places its submenu.
  QString text;
  QList<QKeySequence> keys{};
  std::function<void()> run{};
  std::function<bool()> is_enabled{};
  std::function<bool()> is_checked{};
  /// If this returns a text, the action is disabled and shows the text as its tooltip.
  std::function<QString()> disabled_reason{};
};

using Actions = std::vector<Action>;

inline QList<QKeySequence> shortcuts(const QString& list) {
  return list.isEmpty() ? QList<QKeySequence>() : QKeySequence::listFromString(list);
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
