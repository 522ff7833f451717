// A pixel's values as text, for the readout and for pixels that are shown large.
#pragma once

#include <QPoint>
#include <QStringList>

#include "app/evaluate/evaluation.h"
#include "app/pipeline/pipeline.h"

namespace vergence {

/// Returns the pixel's grey or colour levels, or "invalid" where rectification left no image.
QString levels_text(const HostPicture& picture, QPoint pixel, QChar separator);
QString pixels_text(float value);
QString milliseconds_text(double milliseconds);
/// Formats a distance in metres, without the unit.
QString metres_text(float metres);
/// Gives a text such as "2.34 ± 0.02 m", or in millimetres below a metre, with enough decimals for the
/// margin.
QString length_text(float metres, std::optional<double> margin);
QString disparity_text(const MatchResult& result, QPoint pixel);
/// Returns the pixel's depth in metres, without the unit. The result's pair must have a geometry.
QString depth_text(const MatchResult& result, QPoint pixel);
QString error_text(const Evaluation& evaluation, QPoint pixel);

/// Joins the pixel's coordinates and the parts into one line for the status bar.
QString readout_text(QPoint pixel, const QStringList& parts);

/// The status bar's line about a pixel.
QString describe_pixel(const MatchResult& result, QPoint pixel, bool in_right_view,
                       const SharedEvaluation& evaluation = {});

}  // namespace vergence
