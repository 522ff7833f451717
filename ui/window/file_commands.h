#pragma once

#include <QMenu>

#include "ui/model/workbench.h"

namespace vergence {

/// Gets files from the user, through dialogs, drops and the list of recent pairs.
class FileCommands : public QObject {
  Q_OBJECT

 public:
  FileCommands(Workbench& workbench, QWidget& window);

  void ask_to_open();
  void ask_to_open_truth();
  void ask_to_open_mask();
  void ask_to_load_parameters();
  void ask_to_save_parameters();
  void ask_to_export(ExportKind kind);

  /// Takes two images, one image at a time, a parameter file, or a .pfm or .npy file as ground truth.
  void take(const QStringList& files);
  void fill_recent_menu(QMenu& menu);

 signals:
  void hint(const QString& sentence);

 private:
  void take_images(QStringList files, const TruthFiles& truth);
  QString ask_where_to_save(const QString& title, const QString& name, const QStringList& filters);

  Workbench& workbench_;
  QWidget& window_;
  QString waiting_left_view_;
};

}  // namespace vergence
