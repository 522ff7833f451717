#include "ui/model/layers.h"

#include <QTransform>
#include <opencv2/imgproc.hpp>

#include "app/render/anaglyph.h"
#include "app/render/depth_picture.h"
#include "app/render/error_picture.h"
#include "ui/model/pixel_text.h"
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

/// One number for a view, where there is no room for three.
QString green_text(const HostPicture& picture, QPoint pixel) {
  return levels_text({picture.plane(picture.channels / 2), 1, picture.valid}, pixel, ' ');
}

}  // namespace

ColorBar value_bar(ColorMap map, ValueRange range, const QString& unit) {
  return {to_image(color_table(map)), range, unit};
}

ColorBar disparity_bar(ColorMap map, ValueRange range) {
  return value_bar(map, range, "px");
}

ColorBar depth_bar(ColorMap map, const Geometry& geometry, ValueRange disparities) {
  return {.colors = to_image(color_table(map)).transformed(QTransform::fromScale(-1, 1)),
          .range = depth_range(geometry, disparities),
          .unit = "m",
          .is_logarithmic = true};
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

SharedLayer input_layer(const SharedPair& pair, bool is_right) {
  const HostPicture& picture = is_right ? pair->right : pair->left;
  return std::make_shared<Layer>(Layer{
      .title = is_right ? "Right" : "Left",
      .subtitle = pair->files.size() < 2 ? "" : to_qt(pair->files[is_right ? 1 : 0].filename().string()),
      .levels = levels_of(picture.to_bgr()),
      .value_at = [picture](QPoint pixel) { return levels_text(picture, pixel, '\n'); },
      .is_right_view = is_right});
}

SharedLayer anaglyph_layer(const SharedPair& pair) {
  const auto both_levels = [pair](QPoint pixel) {
    return green_text(pair->left, pixel) + '\n' + green_text(pair->right, pixel);
  };
  return std::make_shared<Layer>(Layer{.title = "Anaglyph",
                                       .levels = levels_of(render_anaglyph(*pair)),
                                       .legend = {{Qt::red, "left"}, {Qt::cyan, "right"}},
                                       .value_at = both_levels});
}

SharedLayer flicker_layer(const Layer& left, const Layer& right) {
  const Layer other{
      .title = "Flicker", .subtitle = "right", .levels = right.levels, .value_at = right.value_at};
  return std::make_shared<Layer>(Layer{.title = "Flicker",
                                       .subtitle = "left",
                                       .levels = left.levels,
                                       .value_at = left.value_at,
                                       .alternate = std::make_shared<Layer>(other)});
}

SharedLayer disparity_layer(const SharedResult& result, DisparityStyle style, ValueRange range) {
  style.locked_range = range;
  return std::make_shared<Layer>(
      Layer{.title = "Disparity",
            .levels = levels_of(render_disparity(*result, style)),
            .color_bar = disparity_bar(style.map, range),
            .value_at = [result](QPoint pixel) { return disparity_text(*result, pixel); },
            .style_use = {true, true, true}});
}

SharedLayer depth_layer(const SharedResult& result, DisparityStyle style, ValueRange range) {
  if (!result->pair->geometry) return nullptr;
  style.locked_range = range;
  const Geometry& geometry = *result->pair->geometry;
  return std::make_shared<Layer>(
      Layer{.title = "Depth",
            .levels = levels_of(render_depth(*result, geometry, style)),
            .color_bar = depth_bar(style.map, geometry, range),
            .value_at = [result](QPoint pixel) { return depth_text(*result, pixel); },
            .style_use = {true, true, true, true}});
}

SharedLayer outlier_layer(const SharedResult& result) {
  Layer layer{.title = "Outliers",
              .levels = levels_of(render_outliers(*result)),
              .value_at = [result](QPoint pixel) { return disparity_text(*result, pixel); }};
  for (const auto& [value, name, color] : outlier_classes()) {
    layer.legend.push_back(
        {to_color(color),
         QString("%1 %2 %")
             .arg(to_qt(name))
             .arg(class_share(result->outliers, value, result->pair->left.valid), 0, 'f', 1)});
  }
  return std::make_shared<Layer>(std::move(layer));
}

SharedLayer confidence_layer(const SharedResult& result) {
  if (result->confidence.empty()) return nullptr;
  return std::make_shared<Layer>(Layer{
      .title = "Confidence",
      .levels = levels_of(colorize(result->confidence, ColorMap::Viridis, {0, 1})),
      .color_bar = value_bar(ColorMap::Viridis, {0, 1}, ""),
      .value_at = [result](QPoint pixel) { return pixels_text(result->confidence(pixel.y(), pixel.x())); }});
}

SharedLayer margin_layer(const SharedResult& result) {
  if (result->margin.empty()) return nullptr;
  const ValueRange pixels{0, 3};
  return std::make_shared<Layer>(Layer{
      .title = "Margin",
      .levels = levels_of(colorize(result->margin, ColorMap::Viridis, pixels)),
      .color_bar = value_bar(ColorMap::Viridis, pixels, "px"),
      .value_at = [result](QPoint pixel) { return pixels_text(result->margin(pixel.y(), pixel.x())); }});
}

SharedLayer error_layer(const SharedEvaluation& evaluation) {
  if (!evaluation) return nullptr;
  ColorBar bar{to_image(error_colors()), {}, "px"};
  for (const float edge : kErrorEdges) bar.edges << QString::number(edge, 'g', edge < 1 ? 1 : 2);
  return std::make_shared<Layer>(
      Layer{.title = "Error",
            .subtitle = evaluation->truth->occluded.empty() ? "" : "occluded is dim",
            .levels = levels_of(render_error(*evaluation)),
            .color_bar = bar,
            .value_at = [evaluation](QPoint pixel) { return error_text(*evaluation, pixel); }});
}

SharedLayer truth_layer(const SharedEvaluation& evaluation, ColorMap map, ValueRange range) {
  if (!evaluation) return nullptr;
  const cv::Mat1f truth = evaluation->truth->disparity;
  return std::make_shared<Layer>(
      Layer{.title = "Truth",
            .subtitle = "black is unknown",
            .levels = levels_of(colorize(truth, map, range)),
            .color_bar = disparity_bar(map, range),
            .value_at = [truth](QPoint pixel) { return pixels_text(truth(pixel.y(), pixel.x())); },
            .style_use = {.colors = true, .range = true}});
}

SharedLayer intensity_layer(const QString& title, const cv::Mat& image, QPoint corner) {
  cv::Mat bytes;
  image.convertTo(bytes, CV_8U, UINT8_MAX);
  const auto levels_at = [bytes, corner](QPoint pixel) {
    const uint8_t* blue_first = bytes.ptr(pixel.y() - corner.y(), pixel.x() - corner.x());
    QStringList levels;
    for (int channel = 0; channel < bytes.channels(); ++channel)
      levels.prepend(QString::number(blue_first[channel]));
    return levels.join('\n');
  };
  cv::Mat bgr = bytes;
  if (bytes.channels() == 1) cv::cvtColor(bytes, bgr, cv::COLOR_GRAY2BGR);
  return std::make_shared<Layer>(Layer{.title = title,
                                       .levels = levels_of(bgr),
                                       .value_at = levels_at,
                                       .area = {corner, QSize(image.cols, image.rows)}});
}

SharedLayer placeholder_layer(const QString& title, const QString& text, const Layer& left) {
  return std::make_shared<Layer>(
      Layer{.title = title, .levels = left.levels, .value_at = left.value_at, .placeholder = text});
}

}  // namespace vergence
