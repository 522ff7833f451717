#pragma once

#include <QPainterPath>
#include <QWidget>

#include "app/calibrate/calibrator.h"

namespace vergence {

/// Both views of one pair with its corners, tinted where any board has been.
class BoardPicture : public QWidget {
  Q_OBJECT

 public:
  BoardPicture();

  void show_coverage(const BoardPairs& boards);
  void show_pair(const BoardPair& pair);
  const BoardPair& pair() const { return pair_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void paint_view(QPainter& painter, size_t view, const QRectF& area) const;

  std::array<QPainterPath, 2> covered_;
  BoardPair pair_;
};

}  // namespace vergence
