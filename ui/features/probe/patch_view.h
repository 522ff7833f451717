#pragma once

#include <QWidget>

#include "ui/features/probe/reading.h"

namespace vergence {

inline constexpr QColor kWinnerColor(240, 130, 20);

/// The probed pixel's surroundings, magnified: in the left view with its cross region, and in the right view
/// at its match and at the truth. Under them is the part of the right view's row that was searched.
class PatchView : public QWidget {
  Q_OBJECT

 public:
  struct Patch {
    QString caption;
    QRect area;  ///< The part of its image that the patch shows.
    QImage picture;
  };

  PatchView();

  void show_reading(const Reading& reading, const StereoPair& pair);
  const std::vector<Patch>& patches() const { return patches_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  /// Paints a patch, and returns the transform from its image's pixels to the widget.
  QTransform paint_patch(QPainter& painter, const Patch& patch, const QRect& place, int caption_width) const;
  void paint_row(QPainter& painter, int top) const;

  Reading reading_;
  std::vector<Patch> patches_;
  Patch row_;
};

}  // namespace vergence
