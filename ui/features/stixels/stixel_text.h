#pragma once

#include <QPoint>
#include <QString>

#include "app/pipeline/pipeline.h"
#include "app/stixels/stixel_world.h"

namespace vergence {

/// The status bar's line about the stixel at a pixel of the left view.
QString describe_stixel(const MatchResult& result, QPoint pixel);

/// The stixel's distance, or its disparity without a calibration, for a pixel that is shown large.
QString stixel_value_text(const StixelWorld& world, QPoint pixel);

}  // namespace vergence
