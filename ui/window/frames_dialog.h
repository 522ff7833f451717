#pragma once

#include <QWidget>

#include "ui/model/workbench.h"

namespace vergence {

/// Asks for a range of frames, one of the file types in `filters`, and a folder. It returns nothing if the
/// user cancels, and otherwise sets `chosen_filter`.
std::optional<FrameExport> ask_for_frame_files(QWidget& window, Playhead& playhead, const QString& title,
                                               const QStringList& filters, QString* chosen_filter = nullptr);

/// Asks for a range of frames and a video's file, whose name starts as `name`.
std::optional<FrameExport> ask_for_video_file(QWidget& window, Playhead& playhead, const QString& title,
                                              const QString& name);

// These two ask which frames to export, how and where, and then start the export.
void ask_to_export_frames(QWidget& window, Workbench& workbench);
void ask_to_export_video(QWidget& window, Workbench& workbench, ViewList views);

}  // namespace vergence
