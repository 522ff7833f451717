#include "ui/features/calibrate/board_picture.h"

#include <QPainter>

#include "app/calibrate/poses.h"
#include "ui/views/marker.h"
#include "ui/widgets/look.h"

namespace vergence {
namespace {

QPolygonF polygon_of(const std::vector<cv::Point2f>& pixels) {
  QPolygonF polygon;
  for (const cv::Point2f pixel : pixels) polygon << QPointF(pixel.x + 0.5, pixel.y + 0.5);
  return polygon;
}

}  // namespace

BoardPicture::BoardPicture() {
  setObjectName("board_picture");
  setAccessibleName("The corners, and the parts that boards have covered");
  setMinimumSize(480, 200);
}

void BoardPicture::show_coverage(const BoardPairs& boards) {
  covered_ = {};
  for (const BoardObservation& observation : boards.observations()) {
    for (size_t view = 0; view < 2; ++view)
      covered_[view].addPolygon(polygon_of(outline_of(observation, view)));
  }
  for (QPainterPath& path : covered_) path.setFillRule(Qt::WindingFill);
  update();
}

void BoardPicture::show_pair(const BoardPair& pair) {
  pair_ = pair;
  update();
}

void BoardPicture::paintEvent(QPaintEvent* /*event*/) {
  constexpr double kGap = 4;
  QPainter painter(this);
  painter.fillRect(rect(), kCanvasColor);
  if (pair_.previews[0].empty()) {
    painter.setPen(kCanvasTextColor);
    return painter.drawText(rect(), Qt::AlignCenter, "The board's corners will be shown here.");
  }
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  const QSizeF size = QSizeF(pair_.image.width, pair_.image.height)
                          .scaled((width() - kGap) / 2, height(), Qt::KeepAspectRatio);
  const double top = (height() - size.height()) / 2;
  paint_view(painter, 0, {{(width() - kGap) / 2 - size.width(), top}, size});
  paint_view(painter, 1, {{(width() + kGap) / 2, top}, size});
}

void BoardPicture::paint_view(QPainter& painter, size_t view, const QRectF& area) const {
  const cv::Mat1b& preview = pair_.previews[view];
  painter.drawImage(area, QImage(preview.data, preview.cols, preview.rows,
                                 static_cast<qsizetype>(preview.step), QImage::Format_Grayscale8));
  const double scale = area.width() / pair_.image.width;
  const QTransform to_widget = QTransform::fromTranslate(area.x(), area.y()).scale(scale, scale);
  painter.fillPath(to_widget.map(covered_[view]), QColor(40, 200, 110, 60));
  painter.setPen(QPen(Qt::black, 0.8));
  painter.setBrush(pair_.left_out.empty() ? QColor(255, 210, 60) : QColor(240, 70, 60));
  for (const QPointF corner : to_widget.map(polygon_of(pair_.observation.corners[view])))
    painter.drawEllipse(corner, 2.2, 2.2);
  painter.setBrush(Qt::NoBrush);
  paint_tag(painter, area.topLeft() + QPointF(4, 4), view == 0 ? "Left" : "Right");
}

}  // namespace vergence
