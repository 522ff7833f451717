#pragma once

#include <QWidget>

#include "ui/window/actions.h"

namespace vergence {

void show_shortcuts(QWidget& window, const std::vector<Action>& table);
void show_about(QWidget& window);

}  // namespace vergence
