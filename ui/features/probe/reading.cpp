#include "ui/features/probe/reading.h"

#include <QRect>

namespace vergence {
namespace {

/// Many truths have no mask, or one that marks only what leaves the image.
bool is_covered_in_row(const cv::Mat1f& truth, cv::Point pixel) {
  for (int x = pixel.x + 3; x < truth.cols; ++x) {
    if (std::abs(truth(pixel.y, x) - truth(pixel) - static_cast<float>(x - pixel.x)) <= 0.5F) return true;
  }
  return false;
}

}  // namespace

QLine Reading::searched() const {
  const auto column = [this](int shift) { return std::clamp(probe.pixel.x - shift, 0, image_width - 1); };
  return {column(parameters.range().max()), probe.pixel.y, column(parameters.range().min), probe.pixel.y};
}

QList<QLine> Reading::outline() const {
  const cv::Rect& box = probe.region_box;
  const auto has = [&](int x, int y) {
    return box.contains({x, y}) && probe.region(y - box.y, x - box.x) != 0;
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
  const MatchResult& result = *shown.result;
  const cv::Point at(pixel.x(), pixel.y());
  const auto probe = std::ranges::find(result.probes, at, &PixelProbe::pixel);
  if (probe == result.probes.end()) return std::nullopt;
  Reading reading{*probe, result.parameters, result.disparity.cols, result.disparity(at)};
  reading.has_image = result.pair->left.valid.empty() || result.pair->left.valid(at) != 0;
  if (shown.evaluation) {
    const GroundTruth& truth = *shown.evaluation->truth;
    reading.truth = truth.disparity(at);
    reading.is_hidden = truth.is_occluded(at.y, at.x) || is_covered_in_row(truth.disparity, at);
  }
  return reading;
}

QPoint left_pixel_of(const cv::Mat1f& disparity, QPoint in_right_view) {
  QPoint best = in_right_view;
  float least = INFINITY;
  for (int x = 0; x < disparity.cols; ++x) {
    const float miss = std::abs(static_cast<float>(x - in_right_view.x()) - disparity(best.y(), x));
    if (!std::isfinite(miss) || std::max(miss, 0.5F) > least) continue;
    least = std::max(miss, 0.5F);
    best.setX(x);
  }
  return best;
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
