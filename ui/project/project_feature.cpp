#include "ui/project/copy_command.h"
#include "ui/project/project_commands.h"
#include "ui/window/features.h"

namespace vergence {

Actions add_projects(MainWindow& window) {
  Workbench& workbench = window.workbench();
  Comparer& comparer = *window.findChild<Comparer*>();
  auto& project = *new ProjectModel(comparer, &window);
  auto& recovery = *new Recovery(project, workbench, window.banner(), &window);
  auto& commands = *new ProjectCommands(window, project);
  QObject::connect(&window, &MainWindow::closed, &recovery, &Recovery::finish);

  const auto can_save = [&project] { return project.can_save(); };
  const auto restore = [&] { commands.after_settling_changes([&recovery] { recovery.restore(); }); };
  QObject::connect(&recovery, &Recovery::restore_wanted, &commands, restore);
  return {
      {"&File/Pro&ject", "&Open Project…", {}, [&commands] { commands.ask_to_open(); }},
      {"&File/Pro&ject", "&Save Project", shortcuts("Ctrl+Shift+S"), [&commands] { commands.save(); },
       can_save},
      {"&File/Pro&ject", "Save Project &As…", {}, [&commands] { commands.ask_to_save(); }, can_save},
      {"&File/Pro&ject", ""},
      {"&File/Pro&ject",
       "&Restore Unsaved Work",
       {},
       restore,
       [&recovery] { return recovery.can_restore(); }},
      {"&Edit", ""},
      {"&Edit", "&Copy as Command Line", shortcuts("Ctrl+Shift+C"),
       [&comparer] { copy_command_line(comparer); }, [&workbench] { return can_copy_command(workbench); }},
  };
}

}  // namespace vergence
