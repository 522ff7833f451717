// File dialogs that start where the last one of their kind ended. Each gives nothing if it is cancelled.
#pragma once

#include <QWidget>

#include "app/export/exports.h"

namespace vergence {

QStringList ask_for_files(QWidget& window, const QString& title, const QString& filter);
/// `purpose` is "open" or "save", and names the remembered folder.
QString ask_for_file(QWidget& window, const QString& title, const QString& filter,
                     const char* purpose = "open");
QString ask_for_folder(QWidget& window, const QString& title, const char* purpose = "open");
QString ask_where_to_save(QWidget& window, const QString& title, const QString& name,
                          const QStringList& filters, QString* chosen_filter = nullptr);

/// Makes a filter such as "TIFF (*.tiff *.tif)" for each format.
QStringList name_filters(std::span<const FileFormat> formats);

/// The first extension of a filter such as "PFM (*.pfm)", without its dot.
QString suffix_of(const QString& filter);

inline const QString kMapFilter = "Maps (*.pfm *.png *.tif *.tiff *.exr *.npy *.pgm);;All files (*)";

}  // namespace vergence
