#include "ui/features/project/copy_command.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QStandardPaths>

#include "app/project/command_line.h"
#include "ui/features/stixels/stixels_feature.h"
#include "ui/features/superres/superres_feature.h"
#include "ui/model/text.h"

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

CommandWords command_of_view(Workbench& workbench, Project project) {
  const View* view = workbench.view_settings().view;
  if (view == &kSuperresView) return superres_command(project);
  // An export is of what is shown, which the sliders may be ahead of.
  const Presentation& shown = *workbench.shown();
  project.parameters = shown.result->parameters;
  project.frame.index = workbench.shown_frame()->index;
  project.options = workbench.shown_frame()->input->options();
  if (shown.evaluation) project.options.truth = shown.evaluation->truth->files;
  if (view == &kStixelsView) return stixels_command(project);
  // The command computes the confidence for itself, but it cannot make up truth or metres.
  const ExportKind* also = view->export_kind;
  const bool is_possible =
      also != nullptr && (also->need == ExportNeed::Confidence || shown.export_obstacle(*also).isEmpty());
  return match_command(project, is_possible ? also : nullptr);
}

}  // namespace

bool can_copy_command(Workbench& workbench) {
  const SharedFrame& frame = workbench.input().frame();
  if (workbench.input().is_live()) return false;
  if (!frame || !workbench.is_matching()) return frame != nullptr;
  return workbench.shown() && workbench.shown_frame()->input->source() == frame->input->source();
}

void copy_command_line(Workbench& workbench, Project project) {
  if (!can_copy_command(workbench)) return;
  const CommandWords words = command_of_view(workbench, std::move(project));
  const std::string line = shell_line(cli_program(), words);
  if (to_qt(line).toStdString() != line)
    return emit workbench.failed(
        "The command cannot be copied, because the name of one of its files is not in UTF-8.");
  QGuiApplication::clipboard()->setText(to_qt(line));
  emit workbench.saved(
      to_qt("Copied a '" + words.front() + "' command, which writes into the folder where you run it."));
}

}  // namespace vergence
