#include "ui/features/probe/reading.h"

#include <QRect>

namespace vergence {

QLine Reading::searched() const {
  const auto match_at = [this, from = turned(pixel())](int shift) {
    return turned({std::clamp(from.x() - shift, 0, image_width - 1), from.y()});
  };
  return {match_at(parameters.range().max()), match_at(parameters.range().min)};
}

QList<QLine> Reading::outline() const {
  const cv::Rect& box = probe.region_box;
  const auto has = [&](int x, int y) {
    return box.contains(cv::Point{x, y}) && probe.region(y - box.y, x - box.x) != 0;
  };
  QList<QLine> edges;
  for (int y = box.y; y <= box.br().y; ++y) {
    for (int x = box.x; x <= box.br().x; ++x) {
      if (has(x, y) != has(x - 1, y)) edges << QLine(x, y, x, y + 1);
      if (has(x, y) != has(x, y - 1)) edges << QLine(x, y, x + 1, y);
    }
  }
  return edges;
}

std::optional<Reading> read_probe(const Presentation& shown, QPoint pixel) {
  std::optional<ProbeReading> reading =
      read_probe(*shown.result, shown.evaluation ? shown.evaluation->truth : nullptr, {pixel.x(), pixel.y()});
  if (!reading) return std::nullopt;
  return Reading{std::move(*reading)};
}

QPoint left_pixel_of(const MatchResult& result, QPoint in_right_view) {
  const bool is_vertical = result.pair->is_vertical;
  const cv::Mat1f row = line_through(result.disparity, {in_right_view.x(), in_right_view.y()}, is_vertical);
  const int seen_at = is_vertical ? in_right_view.y() : in_right_view.x();
  int best = seen_at;
  float least = INFINITY;
  for (int x = 0; x < row.cols; ++x) {
    const float miss = std::abs(static_cast<float>(x - seen_at) - row(x));
    if (!std::isfinite(miss) || std::max(miss, 0.5F) > least) continue;
    least = std::max(miss, 0.5F);
    best = x;
  }
  return is_vertical ? QPoint(in_right_view.x(), best) : QPoint(best, in_right_view.y());
}

QPoint nearest_with_truth(const cv::Mat1f& truth, QPoint pixel, int reach) {
  const QRect around =
      QRect(pixel, pixel).adjusted(-reach, -reach, reach, reach) & QRect(0, 0, truth.cols, truth.rows);
  QPoint best = pixel;
  int least = INT_MAX;
  for (int y = around.top(); y <= around.bottom(); ++y) {
    for (int x = around.left(); x <= around.right(); ++x) {
      const QPoint way = QPoint(x, y) - pixel;
      if (!std::isfinite(truth(y, x)) || QPoint::dotProduct(way, way) >= least) continue;
      least = QPoint::dotProduct(way, way);
      best = {x, y};
    }
  }
  return best;
}

}  // namespace vergence
