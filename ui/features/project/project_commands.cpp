#include "ui/features/project/project_commands.h"

#include <QEvent>
#include <QMessageBox>

#include <QPushButton>
#include "ui/model/text.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/window/recent_inputs.h"

namespace vergence {
namespace {

const QString kProjectFilter = "Projects (*.vergence)";

}  // namespace

ProjectCommands::ProjectCommands(MainWindow& window, ProjectModel& project)
    : QObject(&window), window_(window), project_(project) {
  window.installEventFilter(this);
  connect(&window.files(), &OpenCommands::project_chosen, this, &ProjectCommands::open);
  connect(&project, &ProjectModel::used, this, [](const Path& path) { remember_input({{path}}); });
  connect(&project, &ProjectModel::input_lost, this, &ProjectCommands::offer_to_import);
  connect(&project, &ProjectModel::changed, this, &ProjectCommands::show_title);
}

void ProjectCommands::show_title() {
  window_.show_project(to_qt(project_.path().filename().string()),
                       !project_.path().empty() && project_.has_changes());
}

void ProjectCommands::ask_to_open() {
  const QString file = ask_for_file(window_, "Open Project", kProjectFilter, "save");
  if (!file.isEmpty()) open(to_path(file));
}

void ProjectCommands::open(const Path& path) {
  confirm_and_run([this, path] { project_.open(path); });
}

void ProjectCommands::offer_to_import(const std::shared_ptr<const Project>& project) {
  if (!project_.has_input()) return;
  window_.banner().offer("Use Its Parameters and Snapshots Here", [this, project] {
    window_.banner().hide();
    project_.import_from(*project);
  });
}

void ProjectCommands::save(const std::function<void()>& then) {
  if (project_.path().empty()) return ask_to_save(then);
  if (project_.was_changed_elsewhere()) {
    QMessageBox box(QMessageBox::Warning, "Save Project",
                    to_qt(in_quotes(project_.path().filename()) +
                          " may have been changed by another window. Replace it?"),
                    QMessageBox::Cancel, &window_);
    box.setTextFormat(Qt::PlainText);
    const QPushButton* replace = box.addButton("Replace", QMessageBox::DestructiveRole);
    QPushButton* save_as = box.addButton("Save As…", QMessageBox::AcceptRole);
    box.setDefaultButton(save_as);
    box.exec();
    if (box.clickedButton() == save_as) ask_to_save(then);
    if (box.clickedButton() != replace) return;
  }
  project_.save(project_.path(), then);
}

void ProjectCommands::ask_to_save(const std::function<void()>& then) {
  const QString name = project_.path().empty() ? "project" : to_qt(project_.path().stem().string());
  const QString file = ask_where_to_save(window_, "Save Project", name, {kProjectFilter});
  if (!file.isEmpty()) project_.save(to_path(file), then);
}

ProjectCommands::Answer ProjectCommands::ask_about_changes() {
  if (project_.path().empty() || !project_.has_changes()) return Answer::Proceed;
  QMessageBox box(QMessageBox::Question, "Unsaved Changes",
                  to_qt("Save the changes to " + in_quotes(project_.path().filename()) + "?"),
                  QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
  box.setTextFormat(Qt::PlainText);
  box.setDefaultButton(QMessageBox::Save);
  const int button = box.exec();
  if (button == QMessageBox::Save) return Answer::Save;
  return button == QMessageBox::Discard ? Answer::Proceed : Answer::Cancel;
}

void ProjectCommands::confirm_and_run(const std::function<void()>& proceed) {
  const Answer answer = ask_about_changes();
  if (answer == Answer::Save) save(proceed);
  if (answer == Answer::Proceed) proceed();
}

bool ProjectCommands::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::Close) return false;
  const Answer answer = ask_about_changes();
  if (answer == Answer::Proceed) return false;
  // It closes once the file is written, and stays open if that fails.
  if (answer == Answer::Save) save([this] { window_.close(); });
  event->ignore();
  return true;
}

}  // namespace vergence
