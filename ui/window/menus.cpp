#include "ui/window/menus.h"

namespace vergence {

Menus::Menus(const std::vector<Action>& table) {
  for (const Action& row : table) {
    QMenu& parent = menu(row.menu);
    if (row.text.isEmpty()) parent.addSeparator();
    if (!row.run) continue;
    QAction* action = parent.addAction(row.text, this, [this, run = row.run] {
      run();
      refresh();
    });
    action->setObjectName(QString(row.text).remove('&'));
    action->setShortcuts(row.keys);
    action->setCheckable(row.is_checked != nullptr);
    actions_.emplace_back(action, row);
  }
  refresh();
}

QMenu& Menus::menu(const QString& path) {
  QMenu*& found = menus_[path];
  if (found == nullptr) {
    const QString title = path.section('/', -1);
    found = path.contains('/') ? menus_.at(path.section('/', 0, -2))->addMenu(title) : addMenu(title);
    found->setToolTipsVisible(true);
    connect(found, &QMenu::aboutToShow, this, &Menus::refresh);
  }
  return *found;
}

void Menus::refresh() {
  for (const auto& [action, row] : actions_) {
    const QString obstacle = row.disabled_reason ? row.disabled_reason() : QString();
    action->setEnabled(obstacle.isEmpty() && (!row.is_enabled || row.is_enabled()));
    action->setToolTip(obstacle);
    if (row.is_checked) action->setChecked(row.is_checked());
  }
}

}  // namespace vergence
