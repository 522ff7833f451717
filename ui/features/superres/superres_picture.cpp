#include "ui/features/superres/superres_picture.h"

#include "ui/model/layers.h"
#include "ui/model/pixel_text.h"

namespace vergence {
namespace {

SharedLayer recorded_layer(const OpenFrame& frame, const SuperresRequest& request) {
  const bool is_right = request.camera == Camera::Right;
  const Corrections& corrections = frame.pair->corrections;
  if (frame.rig->rectification.empty() && !frame.rig->is_exchanged && corrections.shift == 0)
    return input_layer(frame.pair, is_right != corrections.swap);
  return input_layer(request.source->read(request.reference), is_right);
}

QString progress_text(const SuperresResult& result, int scale) {
  const size_t frames = result.frames_used.size();
  const QString text =
      QString(frames == 1 ? "×%1 from %2 frame" : "×%1 from %2 frames").arg(scale).arg(frames);
  return result.is_final ? text : text + QString(", iteration %1").arg(result.energies.size() - 1);
}

}  // namespace

bool has_same_reference(const SuperresRequest& a, const SuperresRequest& b) {
  return a.source == b.source && a.camera == b.camera && a.reference == b.reference;
}

SharedSuperresPicture SuperresPresenter::present(const SharedFrame& frame, const SuperresRequest& request,
                                                 const SharedSuperres& result) {
  if (!has_same_reference(request, request_)) recorded_ = recorded_layer(*frame, request);
  request_ = request;
  const int scale = request.parameters.integer(keys::kSuperresScale);
  SuperresPicture picture{
      frame, scale,
      std::make_shared<Layer>(Layer{.title = "Super-resolution",
                                    .subtitle = result ? progress_text(*result, scale) : "as recorded",
                                    .levels = recorded_->levels,
                                    .area = {{}, recorded_->extent().size() * scale}}),
      result};
  if (result) {
    const QPoint corner = QPoint(result->region.x, result->region.y) * scale;
    picture.bicubic = intensity_layer("Bicubic", result->bicubic, corner);
    picture.rebuilt = intensity_layer("Super-resolved", result->image, corner);
  }
  return std::make_shared<const SuperresPicture>(std::move(picture));
}

QString describe_superres_pixel(const SuperresPicture& picture, QPoint pixel) {
  QStringList parts = {

      QString("in the frame %1, %2").arg(pixel.x() / picture.scale).arg(pixel.y() / picture.scale)};
  for (const SharedLayer& layer : {picture.bicubic, picture.rebuilt}) {
    if (layer && layer->extent().contains(pixel))
      parts << layer->title.toLower() + " " + layer->value_at(pixel).replace('\n', ' ');
  }
  return readout_text(pixel, parts);
}

}  // namespace vergence
