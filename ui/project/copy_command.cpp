#include "ui/project/copy_command.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QStandardPaths>

#include "app/project/command_line.h"
#include "ui/model/text.h"
#include "ui/project/project_state.h"

namespace vergence {
namespace {

/// The bare name only where that finds the program that belongs to this window.
Path cli_program() {
  const QString name = "vergence-cli";
  const QFileInfo own(QCoreApplication::applicationDirPath() + "/" + name);
  const bool is_found =
      own.canonicalFilePath() == QFileInfo(QStandardPaths::findExecutable(name)).canonicalFilePath();
  return to_path(is_found || !own.exists() ? name : own.filePath());
}

std::optional<ExportKind> export_of_view(View view, const Presentation& shown) {
  const bool has_metres = shown.result->pair->geometry.has_value();
  if (view == View::Outliers) return ExportKind::Outliers;
  if (view == View::Confidence) return ExportKind::Confidence;
  if (view == View::Error && shown.evaluation) return ExportKind::ErrorPicture;
  if (view == View::Depth && has_metres) return ExportKind::Depth;
  if (view == View::Cloud && has_metres) return ExportKind::Cloud;
  return std::nullopt;
}

CommandWords command_of_view(Comparer& comparer) {
  Workbench& workbench = comparer.workbench();
  Project project = capture_project(comparer);
  if (workbench.shows_superres()) return superres_command(project);
  // An export is of what is shown, which the sliders may be ahead of.
  const Presentation& shown = *workbench.shown();
  project.parameters = shown.result->parameters;
  project.frame.index = workbench.shown_frame()->index;
  project.options = workbench.shown_frame()->input->options();
  if (shown.evaluation) project.options.truth = shown.evaluation->truth->files;
  const View view = workbench.view_settings().view;
  return view == View::Stixels ? stixels_command(project)
                               : match_command(project, export_of_view(view, shown));
}

}  // namespace

bool can_copy_command(Workbench& workbench) {
  const SharedFrame& frame = workbench.input().frame();
  if (!frame || workbench.shows_superres()) return frame != nullptr;
  return workbench.shown() && workbench.shown_frame()->input->source() == frame->input->source();
}

void copy_command_line(Comparer& comparer) {
  Workbench& workbench = comparer.workbench();
  if (!can_copy_command(workbench)) return;
  const CommandWords words = command_of_view(comparer);
  const std::string line = shell_line(cli_program(), words);
  if (to_qt(line).toStdString() != line)
    return emit workbench.failed(
        "The command cannot be copied, because the name of one of its files is not in UTF-8.");
  QGuiApplication::clipboard()->setText(to_qt(line));
  emit workbench.saved(
      to_qt("Copied a '" + words.front() + "' command, which writes into the folder where you run it."));
}

}  // namespace vergence
