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

/// Draws a picture of that width. It holds a copy of all that it needs from the window, and so can run on any
/// one thread. It may throw Error, and Cancelled once `should_stop` is true.
using Drawing = std::function<QImage(int width, const std::function<bool()>& should_stop)>;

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
  std::function<QString()> obstacle;  ///< It says why this cannot be exported now, if that is so.
  std::function<Drawing()> preview;   ///< What the drawing throws is an obstacle too.
  std::function<void(const ExportChoice&)> run;
  const View* view = nullptr;     ///< The dialog starts with it while this view is shown.
  std::function<QSize()> size{};  ///< That of the file, if it has pixels but no width to choose.
};

/// Asks what to export, of which frames and where to, and starts that.
void ask_to_export(MainWindow& window, std::vector<ExportEntry> entries);

}  // namespace vergence
