#include "ui/features/cloud/ruler.h"

#include <QPainter>
#include <opencv2/core.hpp>

#include "app/pipeline/margin.h"
#include "ui/model/pixel_text.h"
#include "ui/views/marker.h"

namespace vergence {

void Ruler::add_end(cv::Point pixel) {
  if (ends_.size() == 2) ends_.clear();
  ends_.push_back(pixel);
}

QString Ruler::reading(const CloudPicture& picture) const {
  if (ends_.size() < 2) return {};
  const std::optional<cv::Vec3f> from = picture.point_of(ends_.front());
  const std::optional<cv::Vec3f> to = picture.point_of(ends_.back());
  if (!from || !to) return {};
  return length_text(static_cast<float>(cv::norm(*to - *from)),
                     length_margin(*picture.request.result, ends_.front(), ends_.back()));
}

QString Ruler::text(const CloudPicture& picture) const {
  if (!picture.request.result->pair->geometry)
    return "The cameras are assumed. The ruler needs a calibration (Ctrl+K).";
  if (picture.request.drive)
    return picture.fused_frames < 3 ? "Play, and the frames are fused."
                                    : QString("%1 frames, without what moves.").arg(picture.fused_frames);
  if (ends_.empty()) return "Click two points to measure.";
  if (ends_.size() == 1) return "Click the second point.";
  const QString length = reading(picture);
  return length.isEmpty() ? "An end of the ruler has no depth now." : "Ruler: " + length;
}

void Ruler::paint(QPainter& painter, const CloudPicture& picture, QSizeF canvas) const {
  if (!picture.framing) return;
  const Projection projection(*picture.framing, picture.request.orbit, canvas);
  QPolygonF places;
  for (const cv::Point end : ends_) {
    const std::optional<cv::Vec3f> point = picture.point_of(end);
    if (const auto seen = point ? projection.project(*point) : std::nullopt)
      places << QPointF((*seen)[0], (*seen)[1]);
  }
  if (!places.isEmpty())
    paint_ruler(painter, {places.front(), places.back()}, places.size() == 2 ? reading(picture) : QString());
}

}  // namespace vergence
