#pragma once

#include <QMenuBar>
#include <map>

#include "ui/window/actions.h"

namespace vergence {

/// The menu bar, made from the table of actions. An action's object name is its text without the mnemonic.
class Menus : public QMenuBar {
  Q_OBJECT

 public:
  explicit Menus(const std::vector<Action>& table);

  QMenu& menu(const QString& path);
  /// Enables and checks the actions as their rows say.
  void refresh();

 private:
  std::map<QString, QMenu*> menus_;
  std::vector<std::pair<QAction*, Action>> actions_;
};

}  // namespace vergence
