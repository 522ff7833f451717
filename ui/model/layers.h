// One function for each thing that a pane can show.
#pragma once

#include "ui/model/presentation.h"

namespace vergence {

inline QColor to_color(const cv::Vec3b& bgr, int alpha = UINT8_MAX) {
  return {bgr[2], bgr[1], bgr[0], alpha};
}

/// Makes Layer::levels from a picture.
std::vector<QImage> levels_of(cv::Mat3b picture);

ColorBar value_bar(ColorMap map, ValueRange range, const QString& unit);
ColorBar disparity_bar(ColorMap map, ValueRange range);
/// A colour bar for that range of disparities, labelled in metres.
ColorBar depth_bar(ColorMap map, const Geometry& geometry, ValueRange disparities);

SharedLayer input_layer(const SharedPair& pair, bool is_right);
SharedLayer anaglyph_layer(const SharedPair& pair);
SharedLayer flicker_layer(const Layer& left, const Layer& right);

/// `range` is the range of the disparity's colours. These functions return null if the result lacks what they
/// show, as depth does without a geometry.
SharedLayer disparity_layer(const SharedResult& result, DisparityStyle style, ValueRange range);
SharedLayer depth_layer(const SharedResult& result, DisparityStyle style, ValueRange range);
SharedLayer outlier_layer(const SharedResult& result);
SharedLayer confidence_layer(const SharedResult& result);
SharedLayer margin_layer(const SharedResult& result);
SharedLayer error_layer(const SharedEvaluation& evaluation);
SharedLayer truth_layer(const SharedEvaluation& evaluation, ColorMap map, ValueRange range);

/// Shows floats from 0 to 1, grey or BGR. Their first pixel lies at `corner` of the whole image.
SharedLayer intensity_layer(const QString& title, const cv::Mat& image, QPoint corner);

/// Shows a text in place of a view that has no picture.
SharedLayer placeholder_layer(const QString& title, const QString& text, const Layer& left);

}  // namespace vergence
