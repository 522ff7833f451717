#include "ui/model/pixel_text.h"

#include "app/pipeline/margin.h"
#include "app/render/pictures.h"
#include "gpu/runtime/image.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

bool has_image_at(const HostPicture& picture, QPoint pixel) {
  return picture.valid.empty() || picture.valid(pixel.y(), pixel.x()) != 0;
}

QStringList truth_texts(const MatchResult& result, const Evaluation& evaluation, QPoint pixel) {
  const cv::Point at(pixel.x(), pixel.y());
  const float truth = evaluation.truth->disparity(at);
  if (!std::isfinite(truth)) return {"no truth"};
  QStringList texts = {"truth " + pixels_text(truth) +
                       (evaluation.truth->is_occluded(at.y, at.x) ? " px, occluded" : " px")};
  if (std::isfinite(evaluation.scored(at)))
    texts << "error " + error_text(evaluation, pixel) +
                 (std::isfinite(result.disparity(at)) ? " px" : " px, filled");
  return texts;
}

QStringList match_texts(const MatchResult& result, QPoint pixel) {
  const cv::Point at(pixel.x(), pixel.y());
  const float margin = margin_at(result, at);
  QStringList texts = {"d " + disparity_text(result, pixel) +
                       (std::isfinite(margin) ? " ± " + pixels_text(margin) : "") + " px"};
  if (const std::optional<Geometry>& camera = result.pair->geometry)
    texts << length_text(camera->depth_of(result.disparity(at)), depth_margin(result, at));
  texts << to_qt(outlier_class(result.outliers(pixel.y(), pixel.x())).name);
  if (!result.confidence.empty())
    texts << "confidence " + pixels_text(result.confidence(pixel.y(), pixel.x()));
  return texts;
}

}  // namespace

QString levels_text(const HostPicture& picture, QPoint pixel, QChar separator) {
  if (!has_image_at(picture, pixel)) return "invalid";
  QStringList levels;
  for (int channel = 0; channel < picture.channels; ++channel) {
    levels << QString::number((picture.plane(channel)(pixel.y(), pixel.x()) + kGreyLevel / 2) / kGreyLevel);
  }
  return levels.join(separator);
}

QString pixels_text(float value) {
  return std::isfinite(value) ? QString::number(value, 'f', 2) : "–";
}

QString milliseconds_text(double milliseconds) {
  return QString::number(milliseconds, 'f', milliseconds < 1 ? 2 : milliseconds < 10 ? 1 : 0) + " ms";
}

QString disparity_text(const MatchResult& result, QPoint pixel) {
  return pixels_text(result.disparity(pixel.y(), pixel.x()));
}

QString error_text(const Evaluation& evaluation, QPoint pixel) {
  const float error =
      evaluation.scored(pixel.y(), pixel.x()) - evaluation.truth->disparity(pixel.y(), pixel.x());
  return (std::isfinite(error) && error > 0 ? "+" : "") + pixels_text(error);
}

QString metres_text(float metres) {
  if (!std::isfinite(metres)) return "–";
  return QString::number(metres, 'f', metres < 1 ? 3 : metres < 10 ? 2 : 1);
}

QString length_text(float metres, std::optional<double> margin) {
  const bool is_small = metres < 1;
  if (!margin)
    return is_small ? QString::number(1000 * metres, 'f', metres < 0.1 ? 1 : 0) + " mm"
                    : metres_text(metres) + " m";
  const double unit = is_small ? 1000 : 1;
  // A margin that starts with a 1 gets a second digit, or rounding could change it by half.
  const int decimals =
      std::clamp(static_cast<int>(std::ceil(-std::log10(std::max(unit * *margin, 1e-9) / 2))), 0, 5);
  return QString("%1 ± %2 %3")
      .arg(unit * metres, 0, 'f', decimals)
      .arg(unit * *margin, 0, 'f', decimals)
      .arg(is_small ? "mm" : "m");
}

QString depth_text(const MatchResult& result, QPoint pixel) {
  return metres_text(result.pair->geometry.value().depth_of(result.disparity(pixel.y(), pixel.x())));
}

QString readout_text(QPoint pixel, const QStringList& parts) {
  return (QStringList(QString("x %1  y %2").arg(pixel.x()).arg(pixel.y())) + parts).join("   ·   ");
}

QString describe_pixel(const MatchResult& result, QPoint pixel, bool in_right_view,
                       const SharedEvaluation& evaluation) {
  const HostPicture& picture = in_right_view ? result.pair->right : result.pair->left;
  QStringList parts;
  if (has_image_at(picture, pixel)) {
    if (!in_right_view) parts << match_texts(result, pixel);
    if (!in_right_view && evaluation) parts << truth_texts(result, *evaluation, pixel);
    parts << (picture.channels == 1 ? "grey " : "RGB ") + levels_text(picture, pixel, ' ');
  } else {
    parts << "invalid: outside the camera's image";
  }
  return readout_text(pixel, parts);
}

}  // namespace vergence
