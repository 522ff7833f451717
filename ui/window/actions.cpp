#include "ui/window/actions.h"

#include <QDockWidget>

#include "ui/window/help.h"
#include "ui/window/main_window.h"
#include "ui/window/theme.h"

namespace vergence {
namespace {

using Actions = std::vector<Action>;

QList<QKeySequence> keys(const QString& list) {
  return QKeySequence::listFromString(list);
}

Actions file_actions(MainWindow& window) {
  Workbench& workbench = window.workbench();
  FileCommands& files = window.files();
  const auto has_result = [&workbench] { return workbench.shown() != nullptr; };
  const auto has_truth = [&workbench] { return workbench.truth() != nullptr; };
  const auto has_scores = [&workbench] { return workbench.shown() && workbench.shown()->evaluation; };
  const auto exporter = [&files](ExportKind kind) { return [&files, kind] { files.ask_to_export(kind); }; };
  return {
      {"&File", "&Open Pair…", keys("Ctrl+O"), [&files] { files.ask_to_open(); }},
      {"&File/Open &Recent", "Open &Recent"},
      {"&File", "Open Sa&mple", {}, [&workbench] { workbench.open_sample(); }},
      {"&File", ""},
      {"&File", "Open &Ground Truth…", keys("Ctrl+G"), [&files] { files.ask_to_open_truth(); }, has_result},
      {"&File", "Open Mas&k…", {}, [&files] { files.ask_to_open_mask(); }, has_truth},
      {"&File", "Close Ground &Truth", {}, [&workbench] { workbench.close_truth(); }, has_truth},
      {"&File", ""},
      {"&File", "&Load Parameters…", keys("Ctrl+L"), [&files] { files.ask_to_load_parameters(); }},
      {"&File", "&Save Parameters…", keys("Ctrl+S"), [&files] { files.ask_to_save_parameters(); }},
      {"&File", ""},
      {"&File", "&Export Disparity…", keys("Ctrl+E"), exporter(ExportKind::Disparity), has_result},
      {"&File", "Export &Colour Picture…", keys("Ctrl+Shift+E"), exporter(ExportKind::Color), has_result},
      {"&File", "Export O&utlier Map…", {}, exporter(ExportKind::Outliers), has_result},
      {"&File",
       "Export Con&fidence…",
       {},
       exporter(ExportKind::Confidence),
       [&workbench] { return workbench.shown() && !workbench.shown()->result->confidence.empty(); }},
      {"&File", "Export Error &Picture…", {}, exporter(ExportKind::ErrorPicture), has_scores},
      {"&File", ""},
      {"&File", "&Quit", keys("Ctrl+Q"), [&window] { window.close(); }},
  };
}

Actions edit_actions(Workbench& workbench) {
  ParameterModel& model = workbench.model();
  QUndoStack& history = model.history();
  const auto reset = [&model] {
    Parameters defaults;
    defaults.set_range(model.parameters().range());
    model.replace(defaults, "Reset");
  };
  return {
      {"&Edit", "&Undo", keys("Ctrl+Z"), [&history] { history.undo(); },
       [&history] { return history.canUndo(); }},
      {"&Edit", "&Redo", keys("Ctrl+Shift+Z; Ctrl+Y"), [&history] { history.redo(); },
       [&history] { return history.canRedo(); }},
      {"&Edit", ""},
      {"&Edit", "Reset &Parameters", {}, reset},
  };
}

Actions view_actions(MainWindow& window) {
  Workbench& workbench = window.workbench();
  Viewport& viewport = window.panes().viewport();
  const auto choice = [&workbench](const QString& text, const QString& shortcut, auto member, auto value) {
    return Action{
        "&View",
        text,
        keys(shortcut),
        [=, &workbench] { workbench.edit_view_settings([&](ViewSettings& view) { view.*member = value; }); },
        {},
        [=, &workbench] { return workbench.view_settings().*member == value; }};
  };
  const auto theme = [](const QString& text, Theme value) {
    return Action{"&View/&Theme",
                  text,
                  {},
                  [value] { set_theme(value); },
                  {},
                  [value] { return remembered_theme() == value; }};
  };
  const auto zoom_by = [&viewport](double factor) {
    return [&viewport, factor] { viewport.zoom_about_centre(viewport.zoom() * factor); };
  };

  Actions actions;
  for (const ViewName& name : kViewNames) {
    actions.push_back(
        choice(name.title, QString::number(actions.size() + 1), &ViewSettings::view, name.view));
  }
  actions.insert(actions.end(), {{"&View", ""},
                                 choice("&One Pane", "Ctrl+1", &ViewSettings::pane_count, 1),
                                 choice("T&wo Panes", "Ctrl+2", &ViewSettings::pane_count, 2),
                                 choice("Fou&r Panes", "Ctrl+4", &ViewSettings::pane_count, 4),
                                 {"&View", ""},
                                 {"&View", "&Fit", keys("F"), [&viewport] { viewport.fit(); }},
                                 {"&View", "&Actual Size", keys("Ctrl+0"),
                                  [&] { viewport.zoom_about_centre(1 / window.devicePixelRatioF()); }},
                                 {"&View", "Zoom &In", keys("Ctrl++; Ctrl+="), zoom_by(2)},
                                 {"&View", "&Zoom Out", keys("Ctrl+-"), zoom_by(0.5)},
                                 {"&View", ""}});
  for (QDockWidget* dock : window.findChildren<QDockWidget*>()) {
    actions.push_back({"&View",
                       dock->windowTitle(),
                       {},
                       [dock] { dock->setVisible(dock->isHidden()); },
                       {},
                       [dock] { return !dock->isHidden(); }});
  }
  actions.insert(actions.end(), {theme("&System", Theme::System), theme("&Light", Theme::Light),
                                 theme("&Dark", Theme::Dark)});
  return actions;
}

Actions tool_actions(MainWindow& window) {
  Workbench& workbench = window.workbench();
  return {
      {"&Tools", "&Swap Left and Right", {}, [&workbench] { workbench.swap_views(); }},
      {"&Tools", "&Match Again", keys("F5"), [&workbench] { workbench.match(); }},
      {"&Tools", "&Cancel Matching", keys("Esc"), [&workbench] { workbench.cancel(); },
       [&workbench] { return workbench.is_busy(); }},
      {"&Help", "&Keys and Mouse", keys("F1"), [&window] { show_shortcuts(window, action_table(window)); }},
      {"&Help", "&About Vergence", {}, [&window] { show_about(window); }},
  };
}

}  // namespace

std::vector<Action> action_table(MainWindow& window) {
  Actions table;
  for (const Actions& part :
       {file_actions(window), edit_actions(window.workbench()), view_actions(window), tool_actions(window)}) {
    table.insert(table.end(), part.begin(), part.end());
  }
  return table;
}

}  // namespace vergence
