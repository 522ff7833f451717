#include "ui/panels/view_tabs.h"

#include <QHBoxLayout>
#include <QTabBar>
#include <QToolButton>

namespace vergence {
namespace {

/// The view that is shown stays within reach, so that it can say what it lacks.
bool is_of_use(Workbench& workbench, const View* view) {
  if (view == workbench.view_settings().view) return true;
  if (view->need == ViewNeed::Truth && !workbench.truth()) return false;
  return workbench.can_show(view) && (view->need != ViewNeed::Frames || workbench.input().is_over_time() ||
                                      workbench.input().has_one_view());
}

void follow_views(Workbench& workbench, QWidget* widget, const std::function<void()>& follow) {
  follow();
  QObject::connect(&workbench, &Workbench::view_settings_changed, widget, follow);
  for (const auto signal : {&InputModel::frame_changed, &InputModel::truth_changed})
    QObject::connect(&workbench.input(), signal, widget, follow);
}

}  // namespace

QWidget* make_view_tabs(Workbench& workbench, const ViewList& views) {
  auto* tabs = new QTabBar;
  tabs->setObjectName("views");
  tabs->setAccessibleName("View");
  tabs->setDocumentMode(true);
  tabs->setDrawBase(false);
  tabs->setExpanding(false);
  tabs->setUsesScrollButtons(false);
  // Each tab returns to the view that it showed last.
  const auto last_views = std::make_shared<ViewList>();
  for (const View* view : views) {
    if (std::ranges::count(*last_views, QString(view->tab), &View::tab) > 0) continue;
    last_views->push_back(view);
    tabs->addTab(view->tab);
  }
  follow_views(workbench, tabs, [&workbench, views, tabs, last_views] {
    const QSignalBlocker quiet(tabs);
    const View* shown = workbench.view_settings().view;
    int current = 0;
    for (int index = 0; index < tabs->count(); ++index) {
      const auto serves = [&](const View* view) {
        return view->tab == tabs->tabText(index) && is_of_use(workbench, view);
      };
      const View*& last = last_views->at(index);
      const auto first = std::ranges::find_if(views, serves);
      if (serves(shown)) current = index;
      if (serves(shown) || (!serves(last) && first != views.end())) last = serves(shown) ? shown : *first;
      if (tabs->isTabVisible(index) != (first != views.end()))
        tabs->setTabVisible(index, first != views.end());
    }
    tabs->setCurrentIndex(current);
    tabs->setFixedWidth(tabs->sizeHint().width());
  });
  QObject::connect(tabs, &QTabBar::currentChanged, tabs,
                   [&workbench, last_views](int index) { workbench.show_view(*last_views->at(index)); });
  return tabs;
}

QWidget* make_view_choice(Workbench& workbench, const ViewList& views) {
  auto* choice = new QWidget;
  auto* line = new QHBoxLayout(choice);
  line->setContentsMargins({});
  line->setSpacing(2);
  std::vector<QToolButton*> buttons;
  for (const View* view : views) {
    auto* button = buttons.emplace_back(new QToolButton);
    button->setObjectName(QString("view_") + view->name);
    button->setText(view == &kDepthView ? "Metres" : view == &kInputView ? "Views" : view->title);
    button->setCheckable(true);
    button->setAutoExclusive(true);
    QObject::connect(button, &QToolButton::clicked, choice,
                     [&workbench, view] { workbench.show_view(*view); });
    line->addWidget(button);
  }
  follow_views(workbench, choice, [&workbench, views, choice, buttons] {
    const View* shown = workbench.view_settings().view;
    int count = 0;
    for (size_t i = 0; i < views.size(); ++i) {
      buttons[i]->setVisible(views[i]->tab == QString(shown->tab) && is_of_use(workbench, views[i]));
      if (views[i] == shown) buttons[i]->setChecked(true);
      count += buttons[i]->isHidden() ? 0 : 1;
    }
    if (choice->parentWidget() != nullptr) choice->setVisible(count > 1);
  });
  return choice;
}

}  // namespace vergence
