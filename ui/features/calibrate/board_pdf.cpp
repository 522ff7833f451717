#include "ui/features/calibrate/board_pdf.h"

#include <QBuffer>
#include <QPainter>
#include <QPainterPath>
#include <QPdfWriter>

namespace vergence {
namespace {

QPageLayout sheet_for(QSizeF millimetres) {
  const auto orientation =
      millimetres.width() > millimetres.height() ? QPageLayout::Landscape : QPageLayout::Portrait;
  for (const QPageSize::PageSizeId id :
       {QPageSize::A4, QPageSize::A3, QPageSize::A2, QPageSize::A1, QPageSize::A0}) {
    const QPageLayout sheet(QPageSize(id), orientation, {}, QPageLayout::Millimeter);
    if (sheet.fullRect().contains(QRectF({}, millimetres))) return sheet;
  }
  return {QPageSize(millimetres, QPageSize::Millimeter), QPageLayout::Portrait, {}, QPageLayout::Millimeter};
}

QString caption_of(const Board& board) {
  const QString size = QString("%1×%2").arg(board.size.width).arg(board.size.height);
  return (board.is_charuco() ? QString("ChArUco, %1 squares of %2 mm, markers of %3 mm.")
                                   .arg(size)
                                   .arg(1000 * board.square_m)
                                   .arg(1000 * board.marker_m)
                             : QString("Chessboard, %1 inner corners, squares of %2 mm.")
                                   .arg(size)
                                   .arg(1000 * board.square_m)) +
         " Print at 100 %, and measure the print.";
}

}  // namespace

std::string encode_board_pdf(const Board& board) {
  // The detector needs white around the board, and printers cannot reach the edge.
  constexpr double kMarginMm = 15;
  check_board(board);
  const QSizeF size = QSizeF(board.squares().width, board.squares().height) * board.square_m * 1000;
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  QPdfWriter pdf(&bytes);
  pdf.setPageLayout(sheet_for(size + 2 * QSizeF(kMarginMm, kMarginMm)));
  const QSizeF sheet = pdf.pageLayout().fullRect(QPageLayout::Millimeter).size();
  const double dots_per_mm = pdf.resolution() / 25.4;

  // As one shape, since a viewer would leave hairlines between separate ones.
  QPainterPath black;
  black.setFillRule(Qt::WindingFill);
  for (const cv::Rect2d& area : black_areas(board)) black.addRect(area.x, area.y, area.width, area.height);
  const QSizeF offset = (sheet - size) / 2;
  QPainter painter(&pdf);
  painter.fillPath(QTransform::fromScale(dots_per_mm, dots_per_mm)
                       .translate(offset.width(), offset.height())
                       .scale(1000, 1000)
                       .map(black),
                   Qt::black);
  painter.setFont({painter.font().family(), 7});
  painter.setPen(Qt::gray);
  painter.drawText(QPointF(kMarginMm, sheet.height() - 6) * dots_per_mm, caption_of(board));
  painter.end();
  return bytes.data().toStdString();
}

}  // namespace vergence
