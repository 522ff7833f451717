#include "ui/features/probe/patch_view.h"

#include <QPainter>

#include "ui/views/marker.h"
#include "ui/widgets/look.h"

namespace vergence {
namespace {

constexpr int kPatchSide = 84;
constexpr int kRowHeight = 24;
constexpr int kRowReach = 16;

/// Clear where the view ends.
PatchView::Patch cut_patch(const QString& caption, const HostPicture& view, const QRect& area) {
  QImage picture(area.size(), QImage::Format_ARGB32_Premultiplied);
  picture.fill(Qt::transparent);
  const cv::Size size = view.size();
  const QRect inside = area & QRect(0, 0, size.width, size.height);
  for (int y = inside.top(); y <= inside.bottom(); ++y) {
    for (int x = inside.left(); x <= inside.right(); ++x) {
      const auto level = [&](int channel) {
        return view.planes(channel % view.channels * size.height + y, x) >> 8;
      };
      picture.setPixel(QPoint(x, y) - area.topLeft(), qRgb(level(0), level(1), level(2)));
    }
  }
  return {caption, area, picture};
}

}  // namespace

PatchView::PatchView() {
  setObjectName("patches");
  setAccessibleName("Patches of both views, and the searched row");
  setFont(small_font(font()));
  setFixedHeight(kPatchSide + kRowHeight + 2 * fontMetrics().height() + 8);
}

void PatchView::show_reading(const Reading& reading, const StereoPair& pair) {
  reading_ = reading;
  const cv::Rect box = reading.probe.region_box - reading.probe.pixel;
  const int reach = box.empty() ? 10 : std::max({10, 1 - box.x, 1 - box.y, box.br().x, box.br().y});
  const QRect area = QRect(reading.pixel(), QSize(1, 1)).adjusted(-reach, -reach, reach, reach);
  const auto at = [&](const QString& caption, float disparity) {
    // A truth file may hold any number.
    const auto limit = static_cast<float>(reading.image_width + reach);
    return cut_patch(caption, pair.right,
                     area.translated(reading.turned({-qRound(std::clamp(disparity, -limit, limit)), 0})));
  };
  patches_ = {cut_patch("Left", pair.left, area),
              at("Right: winner", static_cast<float>(reading.probe.winner))};
  if (reading.has_truth()) patches_.push_back(at("Right: truth", reading.truth));
  const QLine searched = reading.searched();
  const QString caption = reading.is_vertical ? "Searched in the lower view: y %1 to %2"
                                              : "Searched in the right view: x %1 to %2";
  row_ = cut_patch(
      caption.arg(reading.turned(searched.p1()).x()).arg(reading.turned(searched.p2()).x()), pair.right,
      QRect(searched.p1(), searched.p2()).adjusted(-kRowReach, -kRowReach, kRowReach, kRowReach));
  if (reading.is_vertical) {
    // The strip has room only for a row, so the column lies on its side.
    row_.picture = row_.picture.transformed(QTransform(0, 1, 1, 0, 0, 0));
    row_.area = {row_.area.topLeft().transposed(), row_.area.size().transposed()};
  }
  setToolTip(reading.probe.is_region_used
                 ? "The outline is the cross region that this pixel is averaged or voted over"
                 : "The dotted outline is the cross region that aggregation would use, if it were on");
  update();
}

QTransform PatchView::paint_patch(QPainter& painter, const Patch& patch, const QRect& place,
                                  int caption_width) const {
  painter.setPen(palette().windowText().color());
  const int line = fontMetrics().height();
  painter.drawText(QRect(place.left(), place.top() - line - 1, caption_width, line), Qt::AlignLeft,
                   patch.caption);
  const double zoom = 1.0 * place.width() / patch.area.width();
  const QPointF offset = QRectF(place).center() - QRectF(patch.area).center() * zoom;
  const QTransform to_widget = QTransform::fromTranslate(offset.x(), offset.y()).scale(zoom, zoom);
  painter.fillRect(place, QBrush(palette().placeholderText().color(), Qt::BDiagPattern));
  painter.setClipRect(place);
  painter.drawImage(to_widget.mapRect(QRectF(patch.area)), patch.picture);
  painter.setClipping(false);
  return to_widget;
}

void PatchView::paintEvent(QPaintEvent* /*event*/) {
  if (patches_.empty()) return;
  QPainter painter(this);
  const std::array<QColor, 3> colors = {Qt::white, kWinnerColor, kTruthColor};
  const int top = fontMetrics().height() + 1;
  const int pitch = (width() - kPatchSide) / 2;
  for (int i = 0; i < std::ssize(patches_); ++i) {
    const Patch& patch = patches_[i];
    const QTransform to_widget = paint_patch(painter, patch, {i * pitch, top, kPatchSide, kPatchSide}, pitch);
    if (i == 0) {
      painter.setPen(
          QPen(QColor(255, 225, 60), 1, reading_.probe.is_region_used ? Qt::SolidLine : Qt::DotLine));
      for (const QLine& edge : reading_.outline()) painter.drawLine(to_widget.map(QLineF(edge)));
    }
    painter.setPen(colors.at(i));
    painter.drawRect(to_widget.mapRect(QRectF(patch.area.center(), QSizeF(1, 1))).adjusted(-1, -1, 0, 0));
  }
  paint_row(painter, 2 * top + kPatchSide + 4);
}

void PatchView::paint_row(QPainter& painter, int top) const {
  const QTransform to_widget = paint_patch(painter, row_, {0, top, width(), kRowHeight}, width());
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QColor(0, 0, 0, 160));
  // The winner from above and the truth from below, so that neither hides the other or the row.
  const auto point_out = [&](float disparity, QColor color, double side) {
    const QPointF tip = to_widget.map(reading_.turned(reading_.pixel()) + QPointF(0.5 - disparity, 0.5)) +
                        QPointF(0, 2 * side);
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({tip, tip + QPointF(-5, 10 * side), tip + QPointF(5, 10 * side)}));
  };
  point_out(static_cast<float>(reading_.probe.winner), kWinnerColor, -1);
  if (reading_.has_truth()) point_out(reading_.truth, kTruthColor, 1);
}

}  // namespace vergence
