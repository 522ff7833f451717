#pragma once

#include <QImage>
#include <QWidget>

#include "ui/model/workbench.h"

namespace vergence {

class MainWindow;

struct ExportChoice {
  Path target;  ///< A file, a video, or the folder for a range of frames.
  QString filter;
  std::optional<std::pair<size_t, size_t>>
      frames{};          ///< The first and the last, unless only the shown one is wanted.
  std::string ending{};  ///< What follows each frame's name in a folder.
  int width = 0;
  bool accepts_faults = false;
};

/// One line of the Export dialog.
struct ExportEntry {
  QString title;
  QString usual_name;
  QStringList filters;
  QString suffix{};  ///< It comes between a frame's name and the extension, so that kinds can share a folder.
  bool has_range = true;      ///< Whether it can be written for a range of frames.
  bool has_video = false;     ///< Whether such a range can go into a video.
  bool joins_frames = false;  ///< Whether such a range makes one file.
  int usual_width = 0;  ///< If it is not 0, this is a picture whose width is chosen, and which can be copied.
  std::function<QString()> obstacle;         ///< It says why this cannot be exported now, if that is so.
  std::function<QImage(int width)> preview;  ///< It may throw Error, which is then an obstacle too.
  std::function<void(const ExportChoice&)> run;
  const View* view = nullptr;              ///< The dialog starts with it while this view is shown.
  std::function<QSize(int width)> size{};  ///< That of the file, if it is a picture or a map.
};

/// Asks what to export, of which frames and where to, and starts that.
void ask_to_export(MainWindow& window, const std::vector<ExportEntry>& entries);

}  // namespace vergence
