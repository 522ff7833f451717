#pragma once

#include <QMainWindow>

#include "ui/model/workbench.h"
#include "ui/panels/display_bar.h"
#include "ui/views/pane_grid.h"
#include "ui/widgets/banner.h"
#include "ui/window/actions.h"
#include "ui/window/camera_dialog.h"
#include "ui/window/export_dialog.h"
#include "ui/window/open_commands.h"

class QBoxLayout;
class QStackedWidget;

namespace vergence {

class Menus;
class ParameterPanel;
class StatusLine;

/// Lays out the views and panels of a workbench, which outlives it.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  /// Returns to the size, docks and view with which the window was last closed.
  void restore_layout();

  Workbench& workbench() { return workbench_; }
  OpenCommands& files() { return files_; }
  PaneGrid& panes() { return *panes_; }
  const ViewList& views() const { return views_; }
  ParameterPanel& parameter_panel() { return *parameter_panel_; }
  /// The viewport of the view that is shown.
  Viewport& viewport();
  Banner& banner() { return *banner_; }
  void show_camera_dialog();
  /// Raises the Parameters dock, and gives the keyboard to the row with that key.
  void show_parameter(const QString& key);
  /// Puts the project's name in the title. The name is empty if no project is open.
  void show_project(const QString& name, bool has_changes);

  /// Shows `page` for that view, in place of the panes. Without a viewport, it shares theirs.
  void add_page(const View& view, QWidget* page, Viewport* viewport = nullptr);
  /// Shows `sidebar` beside the images in that view.
  void add_sidebar(const View& view, QWidget* sidebar);
  QDockWidget* add_dock(const QString& title, QWidget* content,
                        Qt::DockWidgetArea area = Qt::RightDockWidgetArea);
  /// The docks, in the order in which they were added.
  const std::vector<QDockWidget*>& docks() const { return docks_; }
  /// Whether the dock is hidden for now because it is about matching, and a task's view is shown.
  bool is_suspended(const QDockWidget* dock) const;
  DisplayBar& display_bar() { return *display_bar_; }
  /// A view with a page of its own gives the makers of its figures with this. Each takes the page as it then
  /// is.
  void set_figure_source(const View& view, std::function<FigureMaker()> source) {
    figure_sources_[&view] = std::move(source);
  }
  FigureMaker figure_maker(const View& view) const;
  void add_export(const ExportEntry& entry) { feature_exports_.push_back(entry); }
  const std::vector<ExportEntry>& feature_exports() const { return feature_exports_; }
  /// Adds a line of controls under the images.
  void add_strip(QWidget* strip);
  /// Adds a widget that floats over the foot of the images, so that they keep their place as it comes and
  /// goes.
  void add_badge(QWidget* badge);
  /// Likewise, but over their whole width.
  void add_notice(QWidget* notice);
  /// Adds a feature's rows to the table behind the menus.
  void add_actions(const Actions& rows) { feature_actions_ = joined({feature_actions_, rows}); }
  /// Enables and checks the menus' actions anew, after a change that the window cannot see for itself.
  void refresh_actions();
  const Actions& feature_actions() const { return feature_actions_; }

 signals:
  /// The user has closed the window.
  void closed();

 protected:
  /// A derived class adds its features, and then calls finish_setup().
  MainWindow(Workbench& workbench, ViewList views);
  void finish_setup();

  bool event(QEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  void add_view_tabs();
  void add_scores();
  void add_menus();
  void connect_banner();
  void add_toast();
  void show_page(const View* view);
  void follow_view();
  void restore_docks();
  void show_title();
  bool may_close();

  struct Page {
    QWidget* widget;
    Viewport* viewport;
  };

  Workbench& workbench_;
  ViewList views_;
  std::map<const View*, Page> own_pages_;
  std::map<const View*, QWidget*> sidebars_;
  std::map<const View*, std::function<FigureMaker()>> figure_sources_;
  std::vector<ExportEntry> feature_exports_;
  Actions feature_actions_;
  DisplayBar* display_bar_;
  PaneGrid* panes_;
  QStackedWidget* pages_;
  QBoxLayout* images_;
  QBoxLayout* badges_;
  ParameterPanel* parameter_panel_ = nullptr;
  StatusLine* status_ = nullptr;
  Menus* menus_ = nullptr;
  QString project_name_;
  std::vector<QDockWidget*> docks_;             ///< The first dock holds the parameters.
  std::vector<QDockWidget*> docks_to_restore_;  ///< These docks are shown again once matching resumes.
  Banner* banner_;
  CameraDialog* camera_;
  OpenCommands files_;
};

}  // namespace vergence
