#include "ui/model/presentation.h"

#include <opencv2/imgproc.hpp>

#include "app/render/error_picture.h"
#include "gpu/runtime/image.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

/// In the format that Qt paints without converting.
QImage to_image(const cv::Mat3b& bgr) {
  QImage image(bgr.cols, bgr.rows, QImage::Format_RGB32);
  if (image.isNull()) throw std::bad_alloc();
  cv::cvtColor(bgr, cv::Mat(bgr.size(), CV_8UC4, image.bits(), image.bytesPerLine()), cv::COLOR_BGR2BGRA);
  return image;
}

std::vector<QImage> levels_of(cv::Mat3b picture) {
  constexpr int kSmallEnough = 1400;
  std::vector<QImage> levels = {to_image(picture)};
  while (std::max(picture.cols, picture.rows) > kSmallEnough && std::min(picture.cols, picture.rows) > 1) {
    cv::resize(picture, picture, {}, 0.5, 0.5, cv::INTER_AREA);
    levels.push_back(to_image(picture));
  }
  return levels;
}

QString levels_text(const HostPicture& picture, QPoint pixel, QChar separator) {
  QStringList levels;
  for (int channel = 0; channel < picture.channels; ++channel) {
    levels << QString::number((picture.plane(channel)(pixel.y(), pixel.x()) + kGreyLevel / 2) / kGreyLevel);
  }
  return levels.join(separator);
}

QString pixels_text(float value) {
  return std::isfinite(value) ? QString::number(value, 'f', 2) : "–";
}

QString disparity_text(const MatchResult& result, QPoint pixel) {
  return pixels_text(result.disparity(pixel.y(), pixel.x()));
}

QString error_text(const Evaluation& evaluation, QPoint pixel) {
  const float error =
      evaluation.scored(pixel.y(), pixel.x()) - evaluation.truth->disparity(pixel.y(), pixel.x());
  return (std::isfinite(error) && error > 0 ? "+" : "") + pixels_text(error);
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

QString class_text(const MatchResult& result, QPoint pixel) {
  return to_qt(outlier_class(result.outliers(pixel.y(), pixel.x())).name);
}

SharedLayer input_layer(const SharedPair& pair, bool is_right) {
  const HostPicture& picture = is_right ? pair->right : pair->left;
  return std::make_shared<Layer>(
      Layer{.title = is_right ? "Right" : "Left",
            .subtitle = pair->files.empty() ? "" : to_qt(pair->files[is_right ? 1 : 0].filename().string()),
            .levels = levels_of(picture.to_bgr()),
            .value_at = [picture](QPoint pixel) { return levels_text(picture, pixel, '\n'); },
            .is_right_view = is_right});
}

SharedLayer disparity_layer(const SharedResult& result, DisparityStyle style, ValueRange range) {
  style.locked_range = range;
  return std::make_shared<Layer>(
      Layer{.title = "Disparity",
            .levels = levels_of(render_disparity(*result, style)),
            .color_bar = ColorBar{to_image(color_table(style.map)), range, "px"},
            .value_at = [result](QPoint pixel) { return disparity_text(*result, pixel); }});
}

SharedLayer outlier_layer(const SharedResult& result) {
  Layer layer{.title = "Outliers",
              .levels = levels_of(render_outliers(*result)),
              .value_at = [result](QPoint pixel) { return disparity_text(*result, pixel); }};
  for (const auto& [value, name, color] : outlier_classes()) {
    layer.legend.push_back(
        {QColor(color[2], color[1], color[0]),
         QString("%1 %2 %").arg(to_qt(name)).arg(class_share(result->outliers, value), 0, 'f', 1)});
  }
  return std::make_shared<Layer>(std::move(layer));
}

SharedLayer confidence_layer(const SharedResult& result, const Layer& left) {
  if (result->confidence.empty()) {
    return std::make_shared<Layer>(Layer{.title = "Confidence",
                                         .levels = left.levels,
                                         .value_at = left.value_at,
                                         .placeholder = "This result has no confidence yet."});
  }
  return std::make_shared<Layer>(Layer{
      .title = "Confidence",
      .levels = levels_of(colorize(result->confidence, ColorMap::Viridis, {0, 1})),
      .color_bar = ColorBar{to_image(color_table(ColorMap::Viridis)), {0, 1}, ""},
      .value_at = [result](QPoint pixel) { return pixels_text(result->confidence(pixel.y(), pixel.x())); }});
}

SharedLayer error_layer(const SharedEvaluation& evaluation, const Layer& left) {
  if (!evaluation) {
    return std::make_shared<Layer>(Layer{.title = "Error",
                                         .levels = left.levels,
                                         .value_at = left.value_at,
                                         .placeholder = "This pair has no ground truth.\nDrop a .pfm or .npy "
                                                        "file here, or choose File ▸ Open Ground Truth."});
  }
  ColorBar bar{to_image(error_colors()), {}, "px"};
  for (const float edge : kErrorEdges) bar.edges << QString::number(edge, 'g', edge < 1 ? 1 : 2);
  return std::make_shared<Layer>(
      Layer{.title = "Error",
            .subtitle = evaluation->truth->occluded.empty() ? "" : "occluded is dim",
            .levels = levels_of(render_error(*evaluation)),
            .color_bar = bar,
            .value_at = [evaluation](QPoint pixel) { return error_text(*evaluation, pixel); }});
}

}  // namespace

void Presenter::Scored::update(const SharedResult& wanted, const SharedTruth& truth, Holes holes) {
  if (evaluation && result == wanted && evaluation->truth == truth && evaluation->holes == holes) return;
  evaluation = wanted && truth ? evaluate(wanted->disparity, truth, holes) : nullptr;
  result = wanted;
}

SharedPresentation Presenter::present(const SharedResult& result, const ViewSettings& settings,
                                      const SharedTruth& truth, const SharedResult& previous) {
  if (previous == latest_.result) previous_ = latest_;
  previous_.update(previous, truth, settings.holes);
  latest_.update(result, truth, settings.holes);
  if (pair_id_ != result->pair->id) {
    left_ = input_layer(result->pair, false);
    right_ = input_layer(result->pair, true);
    pair_id_ = result->pair->id;
  }
  const ValueRange range = settings.style.range_for(result->disparity);
  const auto layer_of = [&](View view) {
    switch (view) {
      case View::Disparity:
        return disparity_layer(result, settings.style, range);
      case View::Outliers:
        return outlier_layer(result);
      case View::Error:
        return error_layer(latest_.evaluation, *left_);
      case View::Confidence:
        return confidence_layer(result, *left_);
      case View::Input:
        break;
    }
    return settings.pane_count == 1 ? left_ : right_;
  };

  Presentation presentation{result, settings, range, {}, latest_.evaluation};
  if (previous_.evaluation) presentation.previous_scores = previous_.evaluation->scores;
  if (settings.pane_count == 1) {
    presentation.layers = {layer_of(settings.view)};
  } else if (settings.pane_count == 2) {
    presentation.layers = {left_, layer_of(settings.view)};
  } else {
    const bool is_shown_anyway = settings.view == View::Disparity || settings.view == View::Input;
    presentation.layers = {left_, right_, layer_of(View::Disparity),
                           layer_of(is_shown_anyway ? View::Outliers : settings.view)};
  }
  return std::make_shared<const Presentation>(std::move(presentation));
}

QString describe_pixel(const MatchResult& result, QPoint pixel, bool in_right_view,
                       const SharedEvaluation& evaluation) {
  QStringList parts = {QString("x %1  y %2").arg(pixel.x()).arg(pixel.y())};
  if (!in_right_view) parts << "d " + disparity_text(result, pixel) + " px" << class_text(result, pixel);
  if (!in_right_view && !result.confidence.empty())
    parts << "confidence " + pixels_text(result.confidence(pixel.y(), pixel.x()));
  if (!in_right_view && evaluation) parts << truth_texts(result, *evaluation, pixel);
  const HostPicture& picture = in_right_view ? result.pair->right : result.pair->left;
  parts << (picture.channels == 1 ? "grey " : "RGB ") + levels_text(picture, pixel, ' ');
  return parts.join("   ·   ");
}

}  // namespace vergence
