#include "ui/window/main_window.h"

#include <QAbstractButton>
#include <QDockWidget>
#include <QDropEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QToolBar>
#include <QVBoxLayout>

#include "ui/model/text.h"
#include "ui/panels/findings_strip.h"
#include "ui/panels/parameter_panel.h"
#include "ui/panels/preview_badge.h"
#include "ui/panels/remedy_buttons.h"
#include "ui/panels/score_panel.h"
#include "ui/panels/stale_veil.h"
#include "ui/panels/status_line.h"
#include "ui/panels/timeline.h"
#include "ui/panels/unit_question.h"
#include "ui/panels/view_tabs.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/window/menus.h"
#include "ui/window/recent_inputs.h"
#include "ui/window/setting_guard.h"

namespace vergence {
namespace {

QStringList local_files(const QMimeData& data) {
  QStringList files;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) files << url.toLocalFile();
  }
  return files;
}

}  // namespace

MainWindow::MainWindow(Workbench& workbench, ViewList views)
    : workbench_(workbench),
      views_(std::move(views)),
      display_bar_(new DisplayBar(workbench, views_)),
      panes_(new PaneGrid),
      pages_(new QStackedWidget),
      images_(new QHBoxLayout),
      badges_(new QVBoxLayout),
      banner_(new Banner),
      camera_(new CameraDialog(workbench.input(), *this)),
      files_(workbench, *this, *banner_) {
  add_view_tabs();
  auto* centre = new QWidget;
  auto* layout = new QVBoxLayout(centre);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  pages_->setObjectName("pages");
  pages_->addWidget(panes_);
  auto* stack = new QGridLayout;
  stack->addWidget(pages_, 0, 0);
  stack->addWidget(make_stale_veil(workbench), 0, 0);
  stack->addLayout(badges_, 0, 0);
  badges_->setSpacing(0);
  badges_->addStretch();
  images_->addLayout(stack, 3);
  layout->addLayout(images_, 1);
  layout->addWidget(new Timeline(workbench));
  setCentralWidget(centre);
  add_notice(make_unit_question(workbench.input()));
  add_notice(new FindingsStrip(workbench.input_checker(), [this] { show_camera_dialog(); }));
  add_notice(banner_);
  add_badge(make_preview_badge(workbench));

  // First, so that the viewport has the new image's size before anything reads a pixel through it.
  connect(&workbench, &Workbench::shown_changed, this, [this] { panes_->present(*workbench_.shown()); });
  add_dock("Parameters", parameter_panel_ = new ParameterPanel(workbench));
  add_scores();
  setStatusBar(status_ = new StatusLine(workbench, panes_->viewport()));
  connect(&workbench, &Workbench::frame_shown, this, &MainWindow::show_title);
  connect(&workbench, &Workbench::view_settings_changed, this, &MainWindow::follow_view);
  connect(&workbench.input(), &InputModel::frame_changed, this, [this] {
    if (workbench_.input().has_one_view()) camera_->hide();
  });
  connect_banner();
  add_toast();
  keep_settings_from_leaking(workbench, *banner_);
  setAcceptDrops(true);
  resize(1340, 720);
}

void MainWindow::finish_setup() {
  add_menus();
  follow_view();
  pages_->currentWidget()->setFocus();
}

QDockWidget* MainWindow::add_dock(const QString& title, QWidget* content, Qt::DockWidgetArea area) {
  auto* dock = new QDockWidget(title);
  dock->setObjectName(title);
  dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
  dock->setWidget(content);
  addDockWidget(area, dock);
  // As tabs, since on a small screen each needs the whole height.
  const auto neighbour =
      std::ranges::find(docks_, area, [this](QDockWidget* other) { return dockWidgetArea(other); });
  if (neighbour != docks_.end()) tabifyDockWidget(*neighbour, dock);
  return docks_.emplace_back(dock);
}

bool MainWindow::is_suspended(const QDockWidget* dock) const {
  return !workbench_.is_matching() && dock != docks_.front();
}

void MainWindow::add_strip(QWidget* strip) {
  centralWidget()->layout()->addWidget(strip);
}

void MainWindow::add_badge(QWidget* badge) {
  badges_->insertWidget(1, badge, 0, Qt::AlignHCenter);
}

void MainWindow::add_notice(QWidget* notice) {
  badges_->insertWidget(1, notice);
}

void MainWindow::add_sidebar(const View& view, QWidget* sidebar) {
  images_->addWidget(sidebar, 1);
  sidebars_[&view] = sidebar;
}

void MainWindow::show_parameter(const QString& key) {
  docks_.front()->show();
  docks_.front()->raise();
  parameter_panel_->reveal(key);
}

void MainWindow::refresh_actions() {
  if (menus_ != nullptr) menus_->refresh();
}

void MainWindow::add_page(const View& view, QWidget* page, Viewport* viewport) {
  page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  pages_->addWidget(page);
  own_pages_[&view] = {page, viewport != nullptr ? viewport : &panes_->viewport()};
}

Viewport& MainWindow::viewport() {
  const auto page = own_pages_.find(workbench_.view_settings().view);
  return page != own_pages_.end() ? *page->second.viewport : panes_->viewport();
}

void MainWindow::add_view_tabs() {
  // Above the docks, so that no dock moves a button as it opens.
  QToolBar* bar = addToolBar("Views");
  bar->setObjectName("view_bar");
  bar->setMovable(false);
  bar->layout()->setContentsMargins({});
  bar->toggleViewAction()->setVisible(false);
  auto* line = new QWidget;
  auto* layout = new QHBoxLayout(line);
  layout->setContentsMargins({});
  layout->addWidget(make_view_tabs(workbench_, views_), 0, Qt::AlignTop);
  layout->addWidget(display_bar_, 1, Qt::AlignTop);
  bar->addWidget(line);
  line->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void MainWindow::add_scores() {
  // A strip under the images, so that the parameters keep the window's whole height.
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  auto* scores = new ScorePanel(workbench_);
  QDockWidget* dock = add_dock("Scores", scores, Qt::BottomDockWidgetArea);
  dock->setAllowedAreas(Qt::TopDockWidgetArea | Qt::BottomDockWidgetArea);
  // Without a layout, an empty title bar would ask for a negative height.
  auto* no_title = new QWidget;
  (new QHBoxLayout(no_title))->setContentsMargins({});
  dock->setTitleBarWidget(no_title);
}

void MainWindow::add_menus() {
  menus_ = new Menus(action_table(*this));
  setMenuBar(menus_);
  connect(&workbench_, &Workbench::shown_changed, menus_, &Menus::refresh);
  QMenu& recent = menus_->menu("&File/Open &Recent");
  connect(&recent, &QMenu::aboutToShow, this, [this, &recent] { files_.fill_recent_menu(recent); });
  connect(&workbench_, &Workbench::busy_changed, menus_, &Menus::refresh);
  connect(&workbench_, &Workbench::view_settings_changed, menus_, &Menus::refresh);
  connect(&workbench_.model().history(), &QUndoStack::indexChanged, menus_, &Menus::refresh);
}

void MainWindow::add_toast() {
  QLabel* toast = make_plain_label("toast");
  toast->setStyleSheet(
      "background: rgba(20, 20, 24, 225); color: white; border-radius: 5px; margin: 6px; padding: 5px 10px");
  toast->setAttribute(Qt::WA_TransparentForMouseEvents);
  toast->setMinimumWidth(1);
  toast->hide();
  add_badge(toast);
  connect(status_, &QStatusBar::messageChanged, toast, [this, toast](const QString& message) {
    toast->setText(fontMetrics().elidedText(message, Qt::ElideMiddle, pages_->width() - 40));
    toast->setHidden(message.isEmpty());
  });
}

FigureMaker MainWindow::figure_maker(const View& view) const {
  return figure_sources_.contains(&view) ? figure_sources_.at(&view)() : figure_of_pane;
}

void MainWindow::connect_banner() {
  for (const auto& [signal, say] : {std::pair(&Workbench::failed, &Banner::show_error),
                                    std::pair(&Workbench::noticed, &Banner::show_hint)}) {
    connect(
        &workbench_, signal, banner_, [this, say = say](const QString& message, const Remedies& remedies) {
          (banner_->*say)(message);
          if (std::ranges::count(remedies, "rate", &Remedy::setting) > 0)
            banner_->offer("Frame Rate…", [this] { show_parameter(keys::kObjectsRate.name); });
          const InputModel& input = workbench_.input();
          if (input.frame() && !input.has_one_view())
            offer_remedies(*banner_, remedies, workbench_.input_checker(), [this] { show_camera_dialog(); });
        });
  }
  // A message stands until the user does something that may have answered it.
  connect(&workbench_.input(), &InputModel::opened, banner_, &QWidget::hide);
  connect(&workbench_.input(), &InputModel::options_changed, banner_, &QWidget::hide);
  connect(&workbench_.input(), &InputModel::truth_changed, banner_, &QWidget::hide);
  connect(&workbench_, &Workbench::saved, banner_, &QWidget::hide);
  connect(&workbench_.model(), &ParameterModel::changed, banner_, &QWidget::hide);
  connect(&workbench_, &Workbench::task_edited, banner_, &QWidget::hide);
}

void MainWindow::show_page(const View* view) {
  // A stack is as large as its largest page. Only the one in sight claims room, and only when the
  // last has let go, since a window that has grown does not shrink again.
  const auto page = own_pages_.find(view);
  QWidget* next = page != own_pages_.end() ? page->second.widget : panes_;
  if (next != pages_->currentWidget())
    pages_->currentWidget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  pages_->setCurrentWidget(next);
  for (const auto& [owner, sidebar] : sidebars_) sidebar->setVisible(owner == view);
  next->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
}

void MainWindow::follow_view() {
  const View* view = workbench_.view_settings().view;
  show_page(view);
  // A view without pixels of its own points at those of the panes.
  status_->set_viewport(view->shows_image ? viewport() : panes_->viewport());
  if (workbench_.is_matching()) return restore_docks();
  for (QDockWidget* dock : docks_) {
    if (is_suspended(dock) && !dock->isHidden()) docks_to_restore_.emplace_back(dock)->hide();
  }
}

void MainWindow::restore_docks() {
  for (QDockWidget* dock : std::exchange(docks_to_restore_, {})) dock->show();
}

void MainWindow::show_project(const QString& name, bool has_changes) {
  if (std::exchange(project_name_, name) != name) show_title();
  setWindowModified(has_changes);
}

void MainWindow::show_title() {
  // Doubled, the placeholder for unsaved changes stays text.
  const auto as_text = [](QString text) { return text.replace("[*]", "[*][*]"); };
  const QString project = project_name_.isEmpty() ? "" : as_text(project_name_) + "[*] — ";
  const InputModel& input = workbench_.input();
  setWindowTitle(project + as_text(input.is_live() ? to_qt(input.frame()->input->source()->layout)
                                                   : input_title(input.request().paths)));
}

void MainWindow::show_camera_dialog() {
  if (camera_->isHidden()) {
    // Over the parameters, so that the images stay in sight.
    camera_->adjustSize();
    camera_->move(geometry().topRight() + QPoint(-camera_->width() - 4, menuBar()->height()));
  }
  camera_->show();
  camera_->raise();
  camera_->activateWindow();
}

bool MainWindow::event(QEvent* event) {
  // Space plays, except for someone who has come to a button or a check box with Tab.
  if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Space &&
      testAttribute(Qt::WA_KeyboardFocusChange) && qobject_cast<QAbstractButton*>(focusWidget()) != nullptr) {
    event->accept();
    return true;
  }
  return QMainWindow::event(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!local_files(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  files_.take(local_files(*event->mimeData()));
}

void MainWindow::restore_layout() {
  const QSettings settings;
  if (!restoreGeometry(settings.value("window/geometry").toByteArray())) {
    // A small screen is filled, and a large one keeps a margin.
    const QSize room = screen()->availableSize();
    resize(size().expandedTo(room * 0.8).boundedTo(room - QSize(0, 32)));
  }
  restoreState(settings.value("window/docks").toByteArray());
  workbench_.edit_view_settings([&](ViewSettings& view) {
    const int panes = settings.value("window/panes").toInt();
    if (panes == 1 || panes == 4) view.pane_count = panes;
    view.style.map = static_cast<ColorMap>(settings.value("window/colors").toUInt() % kColorMapNames.size());
  });
}

bool MainWindow::may_close() {
  return !workbench_.frame_exporter().worker().is_busy() ||
         QMessageBox::question(this, "Quit", "Frames are being exported. Cancel that, and quit?") ==
             QMessageBox::Yes;
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!may_close()) return event->ignore();
  QSettings settings;
  settings.setValue("window/geometry", saveGeometry());
  restore_docks();
  settings.setValue("window/docks", saveState());
  settings.setValue("window/panes", workbench_.view_settings().pane_count);
  settings.setValue("window/colors", static_cast<int>(workbench_.view_settings().style.map));
  emit closed();
  QMainWindow::closeEvent(event);
}

}  // namespace vergence
