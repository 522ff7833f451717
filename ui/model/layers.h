// One function for each thing that a pane can show.
#pragma once

#include "ui/model/presentation.h"

namespace vergence {

inline QColor to_color(const cv::Vec3b& bgr, int alpha = UINT8_MAX) {
  return {bgr[2], bgr[1], bgr[0], alpha};
}

/// For Layer::levels.
std::vector<QImage> levels_of(cv::Mat3b picture);

ColorBar disparity_bar(ColorMap map, ValueRange range);
/// The same colours, labelled in metres.
ColorBar depth_bar(ColorMap map, const Geometry& geometry, ValueRange disparities);

SharedLayer input_layer(const SharedPair& pair, bool is_right);
SharedLayer anaglyph_layer(const SharedPair& pair);
SharedLayer flicker_layer(const Layer& left, const Layer& right);

/// `range` is that of the disparity's colours, here and for the depth, which needs a geometry.
SharedLayer disparity_layer(const SharedResult& result, DisparityStyle style, ValueRange range);
SharedLayer depth_layer(const SharedResult& result, DisparityStyle style, ValueRange range);
SharedLayer outlier_layer(const SharedResult& result);
SharedLayer confidence_layer(const SharedResult& result);
SharedLayer error_layer(const SharedEvaluation& evaluation);

/// Floats from 0 to 1, grey or BGR, whose first pixel is the image's `corner`.
SharedLayer intensity_layer(const QString& title, const cv::Mat& image, QPoint corner);

/// A text in place of a view that cannot be shown.
SharedLayer placeholder_layer(const QString& title, const QString& text, const Layer& left);

}  // namespace vergence
