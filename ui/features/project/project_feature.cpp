#include "ui/features/project/project_feature.h"

#include "ui/features/project/copy_command.h"
#include "ui/features/project/project_commands.h"

namespace vergence {

ProjectFeature add_projects(MainWindow& window, Comparer& comparer, SuperresModel& superres) {
  Workbench& workbench = window.workbench();
  auto& project = *new ProjectModel({workbench, comparer, superres, window.views()}, &window);
  auto& recovery = *new Recovery(project, workbench, window.banner(), &window);
  auto& commands = *new ProjectCommands(window, project);
  QObject::connect(&window, &MainWindow::closed, &recovery, &Recovery::finish);

  const auto can_save = [&project] { return project.can_save(); };
  const auto restore = [&] { commands.confirm_and_run([&recovery] { recovery.restore(); }); };
  QObject::connect(&recovery, &Recovery::restore_wanted, &commands, restore);
  window.add_actions({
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
       [&] { copy_command_line(workbench, project.capture()); },
       [&workbench] { return can_copy_command(workbench); }},
      {"&Edit", "Copy as P&ython", shortcuts("Ctrl+Shift+Y"),
       [&] { copy_python(workbench, project.capture()); },
       [&workbench] { return can_copy_command(workbench); }},
  });
  return {&project, &recovery};
}

}  // namespace vergence
