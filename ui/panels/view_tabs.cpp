#include "ui/panels/view_tabs.h"

#include <QTabBar>

namespace vergence {

QWidget* make_view_tabs(Workbench& workbench, const ViewList& views) {
  auto* tabs = new QTabBar;
  tabs->setObjectName("views");
  tabs->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  tabs->setAccessibleName("View");
  tabs->setDocumentMode(true);
  tabs->setExpanding(false);
  for (const View* view : views) tabs->addTab(view->title);
  const auto follow = [&workbench, views, tabs] {
    const QSignalBlocker quiet(tabs);
    for (int index = 0; index < tabs->count(); ++index) {
      tabs->setTabEnabled(index, workbench.can_show(views[index]));
      tabs->setTabToolTip(index, tabs->isTabEnabled(index) ? "" : kNeedsTwoViews);
    }
    tabs->setCurrentIndex(
        static_cast<int>(std::ranges::find(views, workbench.view_settings().view) - views.begin()));
  };
  follow();
  QObject::connect(&workbench, &Workbench::view_settings_changed, tabs, follow);
  QObject::connect(&workbench.input(), &InputModel::frame_changed, tabs, follow);
  QObject::connect(tabs, &QTabBar::currentChanged, tabs,
                   [&workbench, views](int index) { workbench.show_view(*views.at(index)); });
  return tabs;
}

}  // namespace vergence
