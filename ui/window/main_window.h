#pragma once

#include <QMainWindow>

#include "ui/model/workbench.h"
#include "ui/panels/banner.h"
#include "ui/views/pane_grid.h"
#include "ui/views/superres_pane.h"
#include "ui/window/actions.h"
#include "ui/window/camera_dialog.h"
#include "ui/window/open_commands.h"

class QBoxLayout;
class QStackedWidget;

namespace vergence {

/// Lays out the views and panels of a workbench, which outlives it.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(Workbench& workbench);

  /// Returns to the size, docks and view with which the window was last closed.
  void restore_layout();

  Workbench& workbench() { return workbench_; }
  OpenCommands& files() { return files_; }
  PaneGrid& panes() { return *panes_; }
  SuperresPane& superres_pane() { return *superres_pane_; }
  /// That of the view which is shown.
  Viewport& viewport();
  Banner& banner() { return *banner_; }
  void show_camera_dialog();
  /// For the title. The name is empty if no project is open.
  void show_project(const QString& name, bool has_changes);

  /// Shows `page` for that view, in place of the panes. Without a viewport, it shares theirs.
  void add_page(View view, QWidget* page, Viewport* viewport = nullptr);
  QDockWidget* add_dock(const QString& title, QWidget* content,
                        Qt::DockWidgetArea area = Qt::RightDockWidgetArea);
  /// In the order in which they were added.
  const std::vector<QDockWidget*>& docks() const { return docks_; }
  /// Whether it is one of those that make way for super-resolution, while that is shown.
  bool is_put_away(const QDockWidget* dock) const;
  /// Floats over the foot of the images, which keep their place as it comes and goes.
  void add_badge(QWidget* badge);
  const Actions& feature_actions() const { return feature_actions_; }

 signals:
  /// The user has closed the window.
  void closed();

 protected:
  bool event(QEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  void add_view_tabs();
  void add_scores();
  void add_menus();
  void connect_banner();
  void show_page(View view);
  void follow_view();
  void restore_docks();
  void show_result();
  void show_title();
  bool may_close();

  struct Page {
    QWidget* widget;
    Viewport* viewport;
  };

  Workbench& workbench_;
  std::map<View, Page> own_pages_;
  Actions feature_actions_;
  Viewport& superres_viewport_;
  PaneGrid* panes_;
  SuperresPane* superres_pane_;
  QStackedWidget* pages_;
  QWidget* stixel_sidebar_;
  QBoxLayout* badges_;
  QString project_name_;
  std::vector<QDockWidget*> docks_;             ///< The first has the parameters.
  std::vector<QDockWidget*> docks_to_restore_;  ///< Once super-resolution is left.
  Banner* banner_;
  CameraDialog* camera_;
  OpenCommands files_;
};

}  // namespace vergence
