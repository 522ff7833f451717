#include "ui/window/actions.h"
#include "ui/window/export_entries.h"
#include "ui/window/main_window.h"
#include "ui/window/save_commands.h"

namespace vergence {
namespace {

Actions open_actions(MainWindow& window) {
  InputModel& input = window.workbench().input();
  OpenCommands& files = window.files();
  const auto sample = [&input](const char* name) {
    return [&input, name] { input.open({{sample_folder(name)}}); };
  };
  return {
      {"&File", "&Open…", shortcuts("Ctrl+O"), [&files] { files.ask_to_open(); }},
      {"&File", "Open &Folder…", shortcuts("Ctrl+Shift+O"), [&files] { files.ask_to_open_folder(); }},
      {"&File/Li&ve Cameras", "Li&ve Cameras"},
      {"&File/Open &Recent", "Open &Recent"},
      {"&File/Open Sa&mple", "&Motorcycle", {}, sample("motorcycle")},
      {"&File/Open Sa&mple", "&Street Sequence", {}, sample("street")},
      {"&File/Pro&ject", "Pro&ject"},
      {"&File", ""},
  };
}

Actions truth_actions(Workbench& workbench, OpenCommands& files) {
  InputModel& input = workbench.input();
  const auto has_result = [&workbench] { return workbench.shown() != nullptr; };
  const auto has_truth = [&workbench] { return workbench.truth() != nullptr; };
  return {
      {"&File", "Open &Ground Truth…", shortcuts("Ctrl+G"), [&files] { files.ask_to_open_truth(); },
       has_result},
      {"&File", "Open Mas&k…", {}, [&files] { files.ask_to_open_mask(); }, has_truth},
      {"&File", "Close Ground &Truth", {}, [&input] { input.close_truth(); }, has_truth},
      {"&File", ""},
  };
}

Actions parameter_file_actions(MainWindow& window, Workbench& workbench) {
  return {
      {"&File", "&Load Parameters…", shortcuts("Ctrl+L"), [&] { ask_to_load_parameters(window, workbench); }},
      {"&File", "&Save Parameters…", shortcuts("Ctrl+S"), [&] { ask_to_save_parameters(window, workbench); }},
      {"&File", ""},
  };
}

Actions export_actions(MainWindow& window) {
  const auto has_input = [&window] { return window.workbench().input().frame() != nullptr; };
  return {{"&File", "&Export…", shortcuts("Ctrl+E"),
           [&window] { ask_to_export(window, export_entries(window)); }, has_input},
          {"&File", ""}};
}

}  // namespace

Actions file_actions(MainWindow& window) {
  Workbench& workbench = window.workbench();
  return joined({open_actions(window),
                 for_matching_views(workbench, truth_actions(workbench, window.files())),
                 parameter_file_actions(window, workbench), export_actions(window)});
}

}  // namespace vergence
