#include "ui/widgets/file_dialogs.h"

#include <QChildEvent>
#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

namespace vergence {
namespace {

class RememberingDialog : public QFileDialog {
 public:
  RememberingDialog(QWidget& window, const QString& title, const char* purpose, const QString& filter = {})
      : QFileDialog(&window, title, QSettings().value(key_of(purpose), QDir::currentPath()).toString(),
                    filter),
        purpose_(purpose) {
    setSupportedSchemes({"file"});
  }

  QStringList ask(FileMode mode) {
    setFileMode(mode);
    if (exec() != Accepted || selectedFiles().isEmpty()) return {};
    QSettings().setValue(key_of(purpose_), QFileInfo(selectedFiles().front()).absolutePath());
    return selectedFiles();
  }

 protected:
  /// Qt's own warnings about a file would take its name for markup.
  void childEvent(QChildEvent* event) override {
    auto* box = event->polished() ? qobject_cast<QMessageBox*>(event->child()) : nullptr;
    if (box != nullptr) box->setTextFormat(Qt::PlainText);
    QFileDialog::childEvent(event);
  }

 private:
  static QString key_of(const char* purpose) { return QString("folders/") + purpose; }

  const char* purpose_;
};

}  // namespace

QStringList ask_for_files(QWidget& window, const QString& title, const QString& filter) {
  return RememberingDialog(window, title, "open", filter).ask(QFileDialog::ExistingFiles);
}

QString ask_for_file(QWidget& window, const QString& title, const QString& filter, const char* purpose) {
  return RememberingDialog(window, title, purpose, filter).ask(QFileDialog::ExistingFile).value(0);
}

QString ask_for_folder(QWidget& window, const QString& title, const char* purpose) {
  RememberingDialog dialog(window, title, purpose);
  dialog.setOption(QFileDialog::ShowDirsOnly);
  return dialog.ask(QFileDialog::Directory).value(0);
}

QString ask_where_to_save(QWidget& window, const QString& title, const QString& name,
                          const QStringList& filters, QString* chosen_filter) {
  RememberingDialog dialog(window, title, "save");
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  dialog.setDefaultSuffix(suffix_of(filters.front()));
  dialog.selectFile(name + "." + dialog.defaultSuffix());
  QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog,
                   [&](const QString& filter) { dialog.setDefaultSuffix(suffix_of(filter)); });
  QString file = dialog.ask(QFileDialog::AnyFile).value(0);
  if (chosen_filter != nullptr) *chosen_filter = dialog.selectedNameFilter();
  return file;
}

QStringList name_filters(std::span<const FileFormat> formats) {
  QStringList filters;
  for (const auto& [label, extension, other] : formats)
    filters << QString("%1 (*%2%3)").arg(label, extension, other != nullptr ? QString(" *") + other : "");
  return filters;
}

QString suffix_of(const QString& filter) {
  return filter.section("*.", 1, 1).section(' ', 0, 0).remove(')');
}

}  // namespace vergence
