#include "ui/window/actions.h"

#include <QDockWidget>

#include "ui/window/help.h"
#include "ui/window/main_window.h"
#include "ui/window/theme.h"

namespace vergence {
namespace {

Actions playback_actions(Playhead& playhead) {
  const auto has_frames = [&playhead] { return playhead.count() > 1; };
  return {
      {"&Playback", "&Play", keys("Space"), [&playhead] { playhead.set_playing(!playhead.is_playing()); },
       has_frames, [&playhead] { return playhead.is_playing(); }},
      {"&Playback", "&Loop", keys("L"), [&playhead] { playhead.set_looping(!playhead.is_looping()); },
       has_frames, [&playhead] { return playhead.is_looping(); }},
      {"&Playback", ""},
      {"&Playback", "P&revious Frame", {Qt::Key_Comma}, [&playhead] { playhead.step(true); }, has_frames},
      {"&Playback", "&Next Frame", {Qt::Key_Period}, [&playhead] { playhead.step(false); }, has_frames},
      {"&Playback", "&First Frame", keys("Ctrl+Home"), [&playhead] { playhead.seek(0); }, has_frames},
      {"&Playback", "La&st Frame", keys("Ctrl+End"), [&playhead] { playhead.seek(playhead.count() - 1); },
       has_frames},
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
  InputModel& input = workbench.input();
  const auto has_input = [&input] { return input.frame() != nullptr; };
  return {
      {"&Tools", "C&amera…", keys("Ctrl+K"), [&window] { window.show_camera_dialog(); }, has_input},
      {"&Tools", "&Swap Left and Right", {}, [&input] { input.swap_views(); }, has_input},
      {"&Tools", "Find &Range", keys("Ctrl+R"), [&input] { input.find_range(); }, has_input},
      {"&Tools", ""},
      {"&Tools", "&Match Again", keys("F5"), [&workbench] { workbench.match(); }},
      {"&Tools", "&Cancel Matching", keys("Esc"), [&workbench] { workbench.cancel(); },
       [&] { return workbench.is_busy() || input.playhead().is_playing(); }},
      {"&Help", "&Keys and Mouse", keys("F1"), [&window] { show_shortcuts(window, action_table(window)); }},
      {"&Help", "&About Vergence", {}, [&window] { show_about(window); }},
  };
}

}  // namespace

std::vector<Action> action_table(MainWindow& window) {
  Actions table;
  for (const Actions& part :
       {file_actions(window), edit_actions(window.workbench()), view_actions(window),
        playback_actions(window.workbench().input().playhead()), tool_actions(window)}) {
    table.insert(table.end(), part.begin(), part.end());
  }
  return table;
}

}  // namespace vergence
