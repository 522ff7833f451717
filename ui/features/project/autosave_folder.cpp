#include "ui/features/project/autosave_folder.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "app/project/project_file.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

// Two files, so that a slider does not write every map again.
constexpr const char* kAutosavedWork = "work.vergence";
constexpr const char* kAutosavedSnapshots = "snapshots.vergence";

QDir autosave_root() {
  return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/Vergence/autosave"};
}

}  // namespace

AutosaveFolder::AutosaveFolder(const QString& folder) : folder_(to_path(folder)), lock_(folder + ".lock") {
  lock_.setStaleLockTime(0);  // A window may stay open for weeks.
}

std::shared_ptr<AutosaveFolder> AutosaveFolder::create() {
  const QDir root = autosave_root();
  const QString name = QUuid::createUuid().toString(QUuid::WithoutBraces);
  auto folder = std::make_shared<AutosaveFolder>(root.filePath(name));
  if (!root.mkpath(".") || !folder->lock_.tryLock() || !root.mkdir(name))
    fail_to_write(to_path(root.path()), "no folder can be made there");
  return folder;
}

std::shared_ptr<AutosaveFolder> AutosaveFolder::take_abandoned() {
  for (const QFileInfo& entry :
       autosave_root().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks, QDir::Time)) {
    if (QUuid::fromString(entry.fileName()).isNull()) continue;
    auto folder = std::make_shared<AutosaveFolder>(entry.filePath());
    if (!folder->lock_.tryLock()) continue;
    if (QDir(entry.filePath()).exists(kAutosavedWork)) return folder;
    folder->remove();
  }
  return nullptr;
}

void AutosaveFolder::write(Project project) {
  OutputFiles files;
  if (project.snapshots != written_snapshots_)
    files.add(folder_ / kAutosavedSnapshots, encode_project(folder_ / kAutosavedSnapshots, project));
  const std::vector<SharedSnapshot> snapshots = std::exchange(project.snapshots, {});
  files.add(folder_ / kAutosavedWork, encode_project(folder_ / kAutosavedWork, project));
  files.commit();
  written_snapshots_ = snapshots;
}

Project AutosaveFolder::read_without_snapshots() const {
  return read_project(folder_ / kAutosavedWork);
}

Project AutosaveFolder::read() const {
  Project project = read_without_snapshots();
  project.snapshots = read_project(folder_ / kAutosavedSnapshots).snapshots;
  return project;
}

void AutosaveFolder::clear() {
  std::error_code error;
  for (const char* name : {kAutosavedWork, kAutosavedSnapshots})
    std::filesystem::remove(folder_ / name, error);
  written_snapshots_.reset();
}

void AutosaveFolder::remove() {
  clear();
  std::error_code error;
  std::filesystem::remove_all(folder_, error);
  lock_.unlock();
}

}  // namespace vergence
