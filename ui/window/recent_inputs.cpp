#include "ui/window/recent_inputs.h"

#include <QDir>
#include <QSettings>

#include "ui/model/text.h"

namespace vergence {
namespace {

QStringList absolute_names(const std::vector<Path>& paths) {
  QStringList names;
  for (const Path& path : paths) names << QDir::cleanPath(QFileInfo(to_qt(path.string())).absoluteFilePath());
  return names;
}

/// A plain list is an entry with nothing but paths.
QVariantMap recent_entry(const QVariant& stored) {
  return stored.typeId() == QMetaType::QVariantMap ? stored.toMap() : QVariantMap{{"paths", stored}};
}

}  // namespace

void remember_input(const OpenRequest& request) {
  constexpr int kRecentCount = 8;
  if (request.paths.empty()) return;  // Cameras are opened only through their own dialog.
  const QStringList paths = absolute_names(request.paths);
  QVariantList recent = QSettings().value("recent").toList();
  recent.removeIf(
      [&](const QVariant& stored) { return recent_entry(stored)["paths"].toStringList() == paths; });
  recent.prepend(QVariantMap{{"paths", paths},
                             {"layout", to_qt(request.source.layout)},
                             {"calibration", absolute_names(request.options.camera.calibration)}});
  QSettings().setValue("recent", recent.mid(0, kRecentCount));
}

std::vector<OpenRequest> recent_inputs() {
  std::vector<OpenRequest> requests;
  for (const QVariant& stored : QSettings().value("recent").toList()) {
    const QVariantMap entry = recent_entry(stored);
    OpenRequest request{to_paths(entry["paths"].toStringList())};
    request.source.layout = entry.value("layout", "auto").toString().toStdString();
    request.options.camera.calibration = to_paths(entry["calibration"].toStringList());
    if (!request.paths.empty()) requests.push_back(request);
  }
  return requests;
}

QString input_title(const std::vector<Path>& paths) {
  const QStringList names = absolute_names(paths);
  const QFileInfo first(names.front());
  QString title = first.dir().dirName() + "/" + first.fileName();
  if (names.size() > 1)
    title += (names.size() > 2 ? " … " : ", ") + first.dir().relativeFilePath(names.back());
  return title;
}

}  // namespace vergence
