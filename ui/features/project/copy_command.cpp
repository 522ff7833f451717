#include "ui/features/project/copy_command.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QStandardPaths>

#include "app/project/command_line.h"
#include "app/project/python_script.h"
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

/// An export is of what is shown, which the sliders may be ahead of.
Project as_shown(Workbench& workbench, Project project) {
  const Presentation& shown = *workbench.shown();
  project.parameters = shown.result->parameters;
  project.frame.index = workbench.shown_frame()->index;
  project.options = workbench.shown_frame()->input->options();
  if (shown.evaluation) project.options.truth = shown.evaluation->truth->files;
  return project;
}

/// What is copied computes the confidence and the stixels for itself, but it cannot make up truth or metres.
const ExportKind* export_of_view(Workbench& workbench) {
  const View* view = workbench.view_settings().view;
  if (view == &kStixelsView) return &exports::kStixels;
  const ExportKind* kind = view->export_kind;
  const bool is_possible = kind != nullptr && workbench.shown()->export_obstacle(*kind).isEmpty();
  return is_possible ? kind : nullptr;
}

CommandWords command_of_view(Workbench& workbench, Project project) {
  if (workbench.view_settings().view == &kSuperresView) return superres_command(project);
  project = as_shown(workbench, std::move(project));
  const ExportKind* kind = export_of_view(workbench);
  return kind == &exports::kStixels ? stixels_command(project) : match_command(project, kind);
}

std::string script_of_view(Workbench& workbench, Project project) {
  if (workbench.view_settings().view == &kSuperresView) return superres_script(project);
  // Python scores against the truth, but draws no errors against one that the user chose.
  const ExportKind* kind = export_of_view(workbench);
  return match_script(as_shown(workbench, std::move(project)),
                      kind == &exports::kErrorPicture ? nullptr : kind);
}

void copy_text(Workbench& workbench, const std::string& text, const std::string& confirmation) {
  if (to_qt(text).toStdString() != text)
    return emit workbench.failed(
        "This cannot be copied, because the name of one of its files is not in UTF-8.");
  QGuiApplication::clipboard()->setText(to_qt(text));
  emit workbench.saved(to_qt(confirmation));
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
  copy_text(workbench, shell_line(cli_program(), words),
            "Copied a '" + words.front() + "' command, which writes into the folder where you run it.");
}

void copy_python(Workbench& workbench, Project project) {
  if (!can_copy_command(workbench)) return;
  copy_text(workbench, script_of_view(workbench, std::move(project)),
            "Copied a Python program with these settings.");
}

}  // namespace vergence
