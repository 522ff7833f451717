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
      {"&Playback", "&Play", shortcuts("Space"),
       [&playhead] { playhead.set_playing(!playhead.is_playing()); }, has_frames,
       [&playhead] { return playhead.is_playing(); }},
      {"&Playback", "&Loop", shortcuts("L"), [&playhead] { playhead.set_looping(!playhead.is_looping()); },
       has_frames, [&playhead] { return playhead.is_looping(); }},
      {"&Playback", ""},
      {"&Playback", "P&revious Frame", {Qt::Key_Comma}, [&playhead] { playhead.step(true); }, has_frames},
      {"&Playback", "&Next Frame", {Qt::Key_Period}, [&playhead] { playhead.step(false); }, has_frames},
      {"&Playback", "&First Frame", shortcuts("Ctrl+Home"), [&playhead] { playhead.seek(0); }, has_frames},
      {"&Playback", "La&st Frame", shortcuts("Ctrl+End"),
       [&playhead] { playhead.seek(playhead.count() - 1); }, has_frames},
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
      {"&Edit", "&Undo", shortcuts("Ctrl+Z"), [&history] { history.undo(); },
       [&history] { return history.canUndo(); }},
      {"&Edit", "&Redo", shortcuts("Ctrl+Shift+Z; Ctrl+Y"), [&history] { history.redo(); },
       [&history] { return history.canRedo(); }},
      {"&Edit", ""},
      {"&Edit", "Reset &Parameters", {}, reset},
  };
}

Actions dock_actions(MainWindow& window) {
  Actions actions;
  for (QDockWidget* dock : window.docks()) {
    const auto toggle = [dock] {
      dock->setVisible(dock->isHidden());
      dock->raise();
    };
    actions.push_back({"&View/&Panels",
                       dock->windowTitle(),
                       {},
                       toggle,
                       [dock, &window] { return !window.is_suspended(dock); },
                       [dock] { return !dock->isHidden(); }});
  }
  return actions;
}

Actions disabled_when(const std::function<QString()>& reason, Actions rows) {
  for (Action& row : rows) row.disabled_reason = reason;
  return rows;
}

Actions needing_two_views(const InputModel& input, Actions rows) {
  return disabled_when([&input] { return input.has_one_view() ? kNeedsTwoViews : ""; }, std::move(rows));
}

Actions needing_panes(const Workbench& workbench, Actions rows) {
  return disabled_when(
      [&workbench] { return workbench.view_settings().view->has_own_page ? "This view has no panes." : ""; },
      std::move(rows));
}

Actions view_actions(MainWindow& window) {
  Workbench& workbench = window.workbench();

  const auto choice = [&workbench](const QString& text, const QString& shortcut, auto member, auto value) {
    return Action{
        "&View",
        text,
        shortcuts(shortcut),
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
  const auto zoom_by = [&window](double factor) {
    return [&window, factor] { window.viewport().zoom_about_centre(window.viewport().zoom() * factor); };
  };

  Actions actions;
  for (const View* view : window.views()) {
    // The first ten views have the digits, in the keyboard's order, and the truth has its letter.
    const QString digit = QString("1234567890T").mid(std::ssize(actions), 1);
    actions.push_back(choice(view->title, digit, &ViewSettings::view, view));
    actions.back().disabled_reason = [&workbench, view] {
      return workbench.can_show(view) ? "" : kNeedsTwoViews;
    };
  }
  actions = joined({actions,
                    needing_panes(workbench, {{"&View", ""},
                                              choice("&One Pane", "Ctrl+1", &ViewSettings::pane_count, 1),
                                              choice("T&wo Panes", "Ctrl+2", &ViewSettings::pane_count, 2),
                                              choice("Fou&r Panes", "Ctrl+4", &ViewSettings::pane_count, 4)}),
                    {{"&View", ""},
                     {"&View", "&Fit", shortcuts("F"), [&window] { window.viewport().fit(); }},
                     {"&View", "&Actual Size", shortcuts("Ctrl+0"),
                      [&window] { window.viewport().zoom_about_centre(1 / window.devicePixelRatioF()); },
                      [&workbench] { return workbench.view_settings().view->shows_image; }},
                     {"&View", "Zoom &In", shortcuts("Ctrl++; Ctrl+="), zoom_by(2)},
                     {"&View", "&Zoom Out", shortcuts("Ctrl+-"), zoom_by(0.5)},
                     {"&View", ""}},
                    dock_actions(window)});
  actions.insert(actions.end(), {theme("&System", Theme::System), theme("&Light", Theme::Light),
                                 theme("&Dark", Theme::Dark)});
  return actions;
}

Actions pair_actions(MainWindow& window) {
  InputModel& input = window.workbench().input();
  const auto has_input = [&input] { return input.frame() != nullptr; };
  return {
      {"&Tools", "C&amera…", shortcuts("Ctrl+K"), [&window] { window.show_camera_dialog(); }, has_input},
      {"&Tools", "&Swap Left and Right", {}, [&input] { input.swap_views(); }, has_input},
      {"&Tools", "Find &Range", shortcuts("Ctrl+R"), [&input] { input.find_range(); }, has_input},
      {"&Tools", ""},
  };
}

Actions tool_actions(MainWindow& window) {
  Workbench& workbench = window.workbench();
  InputModel& input = workbench.input();
  const auto match_again = [&workbench] {
    if (ViewTask* task = workbench.task()) task->forget_result();
    workbench.match();
  };
  return {
      {"&Tools", "&Match Again", shortcuts("F5"), match_again},
      {"&Tools", "&Cancel Matching", shortcuts("Esc"), [&workbench] { workbench.cancel(); },
       [&] { return workbench.is_busy() || input.playhead().is_playing(); }},
      {"&Help", "&Keys and Mouse", shortcuts("F1"),
       [&window] { show_shortcuts(window, action_table(window)); }},
      {"&Help", "&About Vergence", {}, [&window] { show_about(window); }},
  };
}

}  // namespace

Actions for_matching_views(Workbench& workbench, Actions rows) {
  const auto reason = [&workbench]() -> QString {
    if (workbench.is_matching()) return {};
    return workbench.input().has_one_view() ? kNeedsTwoViews : "This belongs to the other views.";
  };
  return disabled_when(reason, std::move(rows));
}

Actions for_view(const Workbench& workbench, const View& view, Actions rows) {
  const auto reason = [&workbench, &view] {
    return workbench.view_settings().view == &view ? ""
                                                   : QString("This belongs to the %1 view.").arg(view.title);
  };
  return disabled_when(reason, std::move(rows));
}

Actions joined(std::initializer_list<Actions> parts) {
  Actions table;
  for (const Actions& part : parts) table.insert(table.end(), part.begin(), part.end());
  return table;
}

Actions action_table(MainWindow& window) {
  Workbench& workbench = window.workbench();
  return joined({file_actions(window),
                 edit_actions(workbench),
                 view_actions(window),
                 playback_actions(workbench.input().playhead()),
                 window.feature_actions(),
                 needing_two_views(workbench.input(), pair_actions(window)),
                 tool_actions(window),
                 {{"&File", ""}, {"&File", "&Quit", shortcuts("Ctrl+Q"), [&window] { window.close(); }}}});
}

}  // namespace vergence
