// Controls that edit one of the view's settings, and follow it when something else does, as a project may.
#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QSlider>

#include "ui/model/text.h"
#include "ui/model/workbench.h"

namespace vergence {

/// Calls `show` with the settings now, and after each change. The control's own signals are blocked
/// meanwhile.
void follow_view_settings(Workbench& workbench, QWidget& control,
                          const std::function<void(ViewSettings)>& show);

/// Hides the widget in every view but that one.
void show_only_with(Workbench& workbench, const View& view, QWidget& widget);

/// Picks one of the settings.
template <class Value>
using ViewField = std::function<Value&(ViewSettings&)>;

QCheckBox* make_view_switch(Workbench& workbench, const char* name, const QString& text,
                            const ViewField<bool>& field);
QSlider* make_percent_slider(Workbench& workbench, const char* name, const ViewField<float>& field,
                             int least = 0, int most = 100);

/// Makes a combo box for an enumeration. `entries` must be in the enumeration's order.
template <class Choice, class Entries>
QComboBox* make_view_menu(Workbench& workbench, const char* name, const Entries& entries,
                          const ViewField<Choice>& field) {
  auto* menu = new QComboBox;
  menu->setObjectName(name);
  for (const std::string_view entry : entries) menu->addItem(to_qt(entry));
  QObject::connect(menu, &QComboBox::activated, menu, [&workbench, field](int index) {
    workbench.edit_view_settings([&](ViewSettings& view) { field(view) = static_cast<Choice>(index); });
  });
  follow_view_settings(workbench, *menu, [menu, field](ViewSettings view) {
    menu->setCurrentIndex(static_cast<int>(field(view)));
  });
  return menu;
}

}  // namespace vergence
