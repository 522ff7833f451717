#pragma once

#include <QWidget>

#include "ui/model/frame_exporter.h"

namespace vergence {

/// The status bar's count of exported frames, with a button to cancel. It hides between exports.
class ExportProgress : public QWidget {
  Q_OBJECT

 public:
  explicit ExportProgress(FrameExporter& exporter);
};

}  // namespace vergence
