#include "ui/features/cloud/scenery.h"

#include <QPainter>

#include "ui/views/marker.h"
#include "ui/widgets/plot_axes.h"

namespace vergence {
namespace {

constexpr int kCellsAside = 6;
constexpr int kCellsAhead = 12;

float cell_side(const CloudFraming& framing) {
  return static_cast<float>(round_step(framing.centre[2] / 5));
}

/// Draws in space, with lines and letters that keep their share of the picture.
class SpacePainter : public QPainter {
 public:
  SpacePainter(QImage& image, const Projection& projection)
      : QPainter(&image), projection_(projection), scale_(std::max(1.0, image.width() / 1000.0)) {
    setRenderHint(QPainter::Antialiasing);
    scale(scale_, scale_);
  }

  std::optional<QPointF> place_of(const cv::Vec3f& point) const {
    const std::optional<cv::Vec3f> seen = projection_.project(point);
    return seen ? std::optional(QPointF((*seen)[0], (*seen)[1]) / scale_) : std::nullopt;
  }

  /// Leaves out the part that is behind the viewer.
  void line(const cv::Vec3f& from, const cv::Vec3f& to) {
    constexpr int kSteps = 24;
    QPolygonF seen;
    for (int step = 0; step <= kSteps; ++step) {
      if (const std::optional<QPointF> place = place_of(from + (to - from) * step / kSteps)) seen << *place;
    }
    if (!seen.isEmpty()) drawLine(seen.front(), seen.back());
  }

 private:
  const Projection& projection_;
  double scale_;
};

}  // namespace

QImage make_backdrop(QSize size) {
  QImage image(size, QImage::Format_RGB32);
  if (image.isNull()) throw std::bad_alloc();
  for (int y = 0; y < size.height(); ++y) {
    const int lift = 40 * y / size.height();
    std::fill_n(reinterpret_cast<QRgb*>(image.scanLine(y)), size.width(),
                qRgb(84 + lift, 106 + lift, 142 + lift));
  }
  return image;
}

void paint_floor_grid(QImage& image, const CloudFraming& framing, const Projection& projection) {
  const float side = cell_side(framing);
  const auto corner = [&](int across, int ahead) {
    return cv::Vec3f(across * side, framing.floor, ahead * side);
  };
  SpacePainter painter(image, projection);
  painter.setPen(QColor(255, 255, 255, 110));
  for (int across = -kCellsAside; across <= kCellsAside; ++across)
    painter.line(corner(across, 0), corner(across, kCellsAhead));
  for (int ahead = 0; ahead <= kCellsAhead; ++ahead)
    painter.line(corner(-kCellsAside, ahead), corner(kCellsAside, ahead));
}

void paint_path(QImage& image, const std::vector<cv::Vec3f>& path, const Projection& projection) {
  SpacePainter painter(image, projection);
  painter.setPen(QPen(QColor(255, 150, 30), 3, Qt::SolidLine, Qt::RoundCap));
  for (size_t i = 1; i < path.size(); ++i) painter.line(path[i - 1], path[i]);
}

void paint_distances(Splats& splats, const CloudFraming& framing, const Projection& projection) {
  const double scale = std::max(1.0, splats.image.width() / 1000.0);
  const auto is_free = [&](QPointF place) {
    const cv::Rect label = cv::Rect2d(scale * place.x(), scale * place.y(), 50 * scale, 24 * scale);
    return (label & cv::Rect({}, splats.depths.size())) == label &&
           10 * cv::countNonZero(splats.depths(label) < FLT_MAX) < label.area();
  };
  const float side = cell_side(framing);
  SpacePainter painter(splats.image, projection);
  std::vector<QPointF> labelled;
  for (int ahead = 1; ahead <= kCellsAhead; ++ahead) {
    for (int across = 0; across <= kCellsAside; ++across) {
      const std::optional<QPointF> place =
          painter.place_of(cv::Vec3f(across * side, framing.floor, ahead * side));
      if (!place || !is_free(*place)) continue;
      if (std::ranges::any_of(labelled,
                              [&](QPointF other) { return (*place - other).manhattanLength() < 70; }))
        break;
      paint_tag(painter, *place + QPointF(3, 3), QString("%1 m").arg(ahead * side, 0, 'g', 4),
                {220, 220, 226});
      labelled.push_back(*place);
      break;
    }
  }
}

void paint_camera(QImage& image, const CloudFraming& framing, const Projection& projection) {
  const float side = cell_side(framing);
  SpacePainter painter(image, projection);
  const auto corner = [&](int index) {
    return framing.geometry.point_at(index % 3 == 0 ? 0 : framing.image_size.width,
                                     index < 2 ? 0 : framing.image_size.height, side / 3);
  };
  painter.setPen(Qt::white);
  for (int index = 0; index < 4; ++index) {
    painter.line({}, corner(index));
    painter.line(corner(index), corner((index + 1) % 4));
  }
  constexpr std::array kAxisColors = {QColor(230, 40, 30), QColor(110, 220, 110), QColor(20, 50, 230)};
  for (int axis = 0; axis < 3; ++axis) {
    cv::Vec3f tip;
    tip[axis] = side / 2;
    painter.setPen(QPen(kAxisColors.at(axis), 2));
    painter.line({}, tip);
    if (const std::optional<QPointF> place = painter.place_of(tip))
      painter.drawText(*place + QPointF(4, 4), QString(QChar('x' + axis)));
  }
}

}  // namespace vergence
