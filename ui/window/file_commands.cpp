#include "ui/window/file_commands.h"

#include <QFileDialog>
#include <QSettings>

#include "ui/model/text.h"
#include "ui/window/encoding_dialog.h"

namespace vergence {
namespace {

const QString kImageFilter =
    "Images (*.png *.jpg *.jpeg *.tif *.tiff *.pgm *.ppm *.bmp *.webp *.exr);;All files (*)";
const QString kMapFilter = "Maps (*.pfm *.png *.tif *.tiff *.exr *.npy *.pgm);;All files (*)";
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
  const auto ask = [this](const TruthFiles& files, DisparityFormat likely) {
    if (const auto settled = ask_for_encoding(window_, files, likely)) workbench_.open_truth(*settled);
  };
  // Queued, so that the workbench is not busy for as long as the question stands.
  connect(&workbench, &Workbench::truth_unclear, this, ask, Qt::QueuedConnection);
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

void FileCommands::ask_to_open_truth() {
  const QString file =
      QFileDialog::getOpenFileName(&window_, "Open Ground Truth", last_folder("open"), kMapFilter);
  remember_folder("open", file);
  if (!file.isEmpty()) workbench_.open_truth({to_path(file)});
}

void FileCommands::ask_to_open_mask() {
  const QString file = QFileDialog::getOpenFileName(&window_, "Open Mask", last_folder("open"), kMapFilter);
  if (!file.isEmpty()) workbench_.open_mask(to_path(file));
}

void FileCommands::take(const QStringList& files) {
  TruthFiles truth;
  QStringList images;
  for (const QString& file : files) {
    const std::string extension = extension_of(to_path(file));
    if (extension == ".json") {
      workbench_.load_parameters(to_path(file));
    } else if (extension == ".pfm" || extension == ".npy") {
      if (!truth.disparity.empty())
        return emit hint("A pair has one ground truth, so drop one .pfm or .npy file.");
      truth.disparity = to_path(file);
    } else {
      images << file;
    }
  }
  if (images.isEmpty() && !truth.disparity.empty()) return workbench_.open_truth(truth);
  take_images(images, truth);
}

void FileCommands::take_images(QStringList files, const TruthFiles& truth) {
  if (files.size() > 2) {
    emit hint(QString("A pair is two images, and these are %1.").arg(files.size()));
  } else if (files.size() == 2) {
    // By name, left comes first in every common scheme: left and right, L and R, im0 and im1.
    files.sort(Qt::CaseInsensitive);
    workbench_.open(to_path(files[0]), to_path(files[1]), truth);
  } else if (files.size() == 1 && !waiting_left_view_.isEmpty()) {
    workbench_.open(to_path(std::exchange(waiting_left_view_, {})), to_path(files[0]), truth);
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
    file = ask_where_to_save(
        "Export Disparity", "disparity",
        {"PFM (*.pfm)", "KITTI PNG (*.png)", "TIFF (*.tiff *.tif)", "OpenEXR (*.exr)", "NumPy (*.npy)"});
  } else if (kind == ExportKind::Color) {
    file = ask_where_to_save("Export Colour Picture", "disparity-colour", {"PNG (*.png)"});
  } else if (kind == ExportKind::Confidence) {
    file = ask_where_to_save("Export Confidence", "confidence", {"PNG (*.png)", "PFM (*.pfm)"});
  } else if (kind == ExportKind::ErrorPicture) {
    file = ask_where_to_save("Export Error Picture", "error", {"PNG (*.png)"});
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
