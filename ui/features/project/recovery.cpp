#include "ui/features/project/recovery.h"

#include "ui/model/text.h"
#include "ui/window/recent_inputs.h"

namespace vergence {
namespace {

QString offer_for(const AutosaveFolder& folder) {
  const QString start = "Vergence did not close properly, and has kept your unsaved work";
  try {
    const Project project = folder.read_without_snapshots();
    if (!project.live_cameras.empty()) return start + " on '" + to_qt(project.live_cameras) + "'.";
    const Path& file = project.unsaved_changes_of;
    return start + " on '" + (file.empty() ? input_title(project.inputs) : to_qt(file.filename().string())) +
           "'.";
  } catch (const Error&) {
    return start + ".";  // Restoring will say what is wrong, and the user may discard it.
  }
}

}  // namespace

Recovery::Recovery(ProjectModel& project, Workbench& workbench, Banner& banner, QObject* parent)
    : QObject(parent), project_(project), workbench_(workbench), banner_(banner) {
  delay_.setSingleShot(true);
  connect(&delay_, &QTimer::timeout, this, [this] {
    if (files_.is_busy()) return delay_.start();
    autosave();
  });
  // Not restarted, or a long drag would never be saved.
  connect(&project, &ProjectModel::changed, this, [this] {
    if (is_running_ && !delay_.isActive()) delay_.start();
  });
  connect(&workbench, &Workbench::busy_changed, this, &Recovery::offer_when_settled);
  connect(&files_, &Worker::failed, this, [this](const QString& sentence) {
    if (!std::exchange(has_warned_, true))
      banner_.show_warning("Unsaved work would not survive a crash. " + sentence);
  });
}

void Recovery::start(std::chrono::milliseconds autosave_delay) {
  is_running_ = true;
  delay_.start(autosave_delay);
  files_.post([this] {
    const std::shared_ptr<AutosaveFolder> folder = AutosaveFolder::take_abandoned();
    return [this, folder, offer = folder ? offer_for(*folder) : QString()] {
      abandoned_ = folder;
      offer_ = offer;
      offer_when_settled();
    };
  });
}

void Recovery::offer_when_settled() {
  // Opening an input clears the banner. What it says afterwards is kept, behind the offer.
  if (offer_.isEmpty() || !project_.has_input() || project_.is_busy() ||
      workbench_.input().worker().is_busy())
    return;
  banner_.show_warning((std::exchange(offer_, {}) + " " + banner_.text()).trimmed());
  banner_.offer("Restore", [this] { emit restore_wanted(); });
  banner_.offer("Discard", [this] { discard(); });
}

void Recovery::restore() {
  if (!abandoned_) return;
  offer_.clear();
  project_.restore([folder = abandoned_] { return folder->read(); },
                   [this] { autosave(std::exchange(abandoned_, nullptr)); });
}

void Recovery::discard() {
  banner_.hide();
  files_.post([folder = std::exchange(abandoned_, nullptr)] {
    if (folder) folder->remove();
    return [] {};
  });
}

void Recovery::autosave(const std::shared_ptr<AutosaveFolder>& replaced) {
  if (!is_running_ || !project_.has_input()) return;
  std::optional<Project> work;
  if (project_.has_changes()) {
    work = project_.capture();
    work->unsaved_changes_of = project_.path();
  }
  files_.post([this, work, replaced] {
    if (work && !own_) own_ = AutosaveFolder::create();
    if (work) own_->write(*work);
    if (!work && own_) own_->clear();
    if (replaced) replaced->remove();
    return [this] { has_warned_ = false; };
  });
}

void Recovery::finish() {
  is_running_ = false;
  delay_.stop();
  files_.post([this] {
    if (own_) std::exchange(own_, nullptr)->remove();
    return [] {};
  });
}

}  // namespace vergence
