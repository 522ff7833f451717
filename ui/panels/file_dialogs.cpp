#include "ui/panels/file_dialogs.h"

#include <QFileDialog>
#include <QSettings>

namespace vergence {
namespace {

QString last_folder(const char* purpose) {
  return QSettings().value(QString("folders/") + purpose, QDir::currentPath()).toString();
}

QString remember_folder(const char* purpose, QString file) {
  if (!file.isEmpty()) QSettings().setValue(QString("folders/") + purpose, QFileInfo(file).absolutePath());
  return file;
}

}  // namespace

QStringList ask_for_files(QWidget& window, const QString& title, const QString& filter) {
  QStringList files = QFileDialog::getOpenFileNames(&window, title, last_folder("open"), filter);
  remember_folder("open", files.value(0));
  return files;
}

QString ask_for_file(QWidget& window, const QString& title, const QString& filter, const char* purpose) {
  return remember_folder(purpose, QFileDialog::getOpenFileName(&window, title, last_folder(purpose), filter));
}

QString ask_for_folder(QWidget& window, const QString& title, const char* purpose) {
  return remember_folder(purpose, QFileDialog::getExistingDirectory(&window, title, last_folder(purpose)));
}

QString ask_where_to_save(QWidget& window, const QString& title, const QString& name,
                          const QStringList& filters, QString* chosen_filter) {
  QFileDialog dialog(&window, title, last_folder("save"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  dialog.setDefaultSuffix(suffix_of(filters.front()));
  dialog.selectFile(name + "." + dialog.defaultSuffix());
  QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog,
                   [&](const QString& filter) { dialog.setDefaultSuffix(suffix_of(filter)); });
  if (dialog.exec() != QDialog::Accepted) return {};
  if (chosen_filter != nullptr) *chosen_filter = dialog.selectedNameFilter();
  return remember_folder("save", dialog.selectedFiles().value(0));
}

QString suffix_of(const QString& filter) {
  return filter.section("*.", 1, 1).section(' ', 0, 0).remove(')');
}

}  // namespace vergence
