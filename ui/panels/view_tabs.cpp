#include "ui/panels/view_tabs.h"

#include <QTabBar>

namespace vergence {

QWidget* make_view_tabs(Workbench& workbench) {
  auto* tabs = new QTabBar;
  tabs->setObjectName("views");
  tabs->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  tabs->setAccessibleName("View");
  tabs->setDocumentMode(true);
  tabs->setExpanding(false);
  for (const ViewName& name : kViewNames) tabs->addTab(name.title);
  const auto follow = [&workbench, tabs] {
    const QSignalBlocker quiet(tabs);
    for (const ViewName& name : kViewNames) {
      const bool is_barred = name.view != View::Superres && workbench.input().has_one_view();
      tabs->setTabEnabled(static_cast<int>(name.view), !is_barred);
      tabs->setTabToolTip(static_cast<int>(name.view), is_barred ? kNeedsTwoViews : "");
    }
    tabs->setCurrentIndex(static_cast<int>(workbench.view_settings().view));
  };
  follow();
  QObject::connect(&workbench, &Workbench::view_settings_changed, tabs, follow);
  QObject::connect(&workbench.input(), &InputModel::frame_changed, tabs, follow);
  QObject::connect(tabs, &QTabBar::currentChanged, tabs, [&workbench](int index) {
    workbench.edit_view_settings([&](ViewSettings& settings) { settings.view = kViewNames.at(index).view; });
  });
  return tabs;
}

}  // namespace vergence
