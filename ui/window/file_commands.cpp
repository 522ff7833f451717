#include "ui/window/file_commands.h"

#include <QFileDialog>
#include <QSettings>

#include "ui/model/text.h"

namespace vergence {
namespace {

const QString kImageFilter =
    "Images (*.png *.jpg *.jpeg *.tif *.tiff *.pgm *.ppm *.bmp *.webp *.exr);;All files (*)";
const QString kParameterFilter = "Parameters (*.json)";

QString last_folder(const char* purpose) {
  return QSettings().value(QString("folders/") + purpose, QDir::currentPath()).toString();
}

void remember_folder(const char* purpose, const QString& file) {
  if (!file.isEmpty()) QSettings().setValue(QString("folders/") + purpose, QFileInfo(file).absolutePath());
}

void remember_pair(const SharedPair& pair) {
  constexpr int kRecentCount = 8;
  QStringList files;
  for (const Path& file : pair->files) files << QFileInfo(to_qt(file.string())).absoluteFilePath();
  QVariantList recent = QSettings().value("recent").toList();
  recent.removeAll(files);
  recent.prepend(files);
  QSettings().setValue("recent", recent.mid(0, kRecentCount));
}

/// The first extension of a filter such as "PFM (*.pfm)".
QString suffix_of(const QString& filter) {
  return filter.section("*.", 1, 1).section(' ', 0, 0).remove(')');
}

}  // namespace

FileCommands::FileCommands(Workbench& workbench, QWidget& window) : workbench_(workbench), window_(window) {
  connect(&workbench, &Workbench::opened, this, [this](const SharedPair& pair) {
    waiting_left_view_.clear();
    remember_pair(pair);
  });
}

void FileCommands::ask_to_open() {
  QStringList files = QFileDialog::getOpenFileNames(&window_, "Open Both Views, or the Left One",
                                                    last_folder("open"), kImageFilter);
  if (files.isEmpty()) return;
  remember_folder("open", files.front());
  waiting_left_view_.clear();
  if (files.size() > 1) return take(files);
  const QString right =
      QFileDialog::getOpenFileName(&window_, "Open the Right View", last_folder("open"), kImageFilter);
  if (!right.isEmpty()) workbench_.open(to_path(files.front()), to_path(right));
}

void FileCommands::take(QStringList files) {
  files.removeIf([this](const QString& file) {
    if (extension_of(to_path(file)) != ".json") return false;
    workbench_.load_parameters(to_path(file));
    return true;
  });
  if (files.size() > 2) {
    emit hint(QString("A pair is two images, and these are %1.").arg(files.size()));
  } else if (files.size() == 2) {
    // By name, left comes first in every common scheme: left and right, L and R, im0 and im1.
    files.sort(Qt::CaseInsensitive);
    workbench_.open(to_path(files[0]), to_path(files[1]));
  } else if (files.size() == 1 && !waiting_left_view_.isEmpty()) {
    workbench_.open(to_path(std::exchange(waiting_left_view_, {})), to_path(files[0]));
  } else if (files.size() == 1) {
    waiting_left_view_ = files[0];
    emit hint("'" + QFileInfo(files[0]).fileName() + "' is the left view. Now drop the right one.");
  }
}

void FileCommands::fill_recent_menu(QMenu& menu) {
  menu.clear();
  for (const QVariant& entry : QSettings().value("recent").toList()) {
    const QStringList files = entry.toStringList();
    if (files.size() != 2) continue;
    const QFileInfo left(files[0]);
    QString text =
        left.dir().dirName() + "/" + left.fileName() + ", " + left.dir().relativeFilePath(files[1]);
    menu.addAction(text.replace('&', "&&"), this,
                   [this, files] { workbench_.open(to_path(files[0]), to_path(files[1])); });
  }
  if (menu.isEmpty()) menu.addAction("Nothing yet")->setEnabled(false);
}

void FileCommands::ask_to_load_parameters() {
  const QString file =
      QFileDialog::getOpenFileName(&window_, "Load Parameters", last_folder("save"), kParameterFilter);
  if (!file.isEmpty()) workbench_.load_parameters(to_path(file));
}

void FileCommands::ask_to_save_parameters() {
  const QString file = ask_where_to_save("Save Parameters", "parameters", {kParameterFilter});
  if (!file.isEmpty()) workbench_.save_parameters(to_path(file));
}

void FileCommands::ask_to_export(ExportKind kind) {
  QString file;
  if (kind == ExportKind::Disparity) {
    file = ask_where_to_save("Export Disparity", "disparity", {"PFM (*.pfm)", "KITTI PNG (*.png)"});
  } else if (kind == ExportKind::Color) {
    file = ask_where_to_save("Export Colour Picture", "disparity-colour", {"PNG (*.png)"});
  } else {
    file = ask_where_to_save("Export Outlier Map", "outliers", {"PNG (*.png)"});
  }
  if (!file.isEmpty()) workbench_.export_shown({kind, to_path(file)});
}

QString FileCommands::ask_where_to_save(const QString& title, const QString& name,
                                        const QStringList& filters) {
  QFileDialog dialog(&window_, title, last_folder("save"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  dialog.setDefaultSuffix(suffix_of(filters.front()));
  dialog.selectFile(name + "." + dialog.defaultSuffix());
  connect(&dialog, &QFileDialog::filterSelected, &dialog,
          [&](const QString& filter) { dialog.setDefaultSuffix(suffix_of(filter)); });
  QString file = dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
  remember_folder("save", file);
  return file;
}

}  // namespace vergence
