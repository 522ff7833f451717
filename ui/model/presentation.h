#pragma once

#include <QColor>
#include <QImage>
#include <functional>
#include <optional>

#include "ui/model/view_settings.h"

namespace vergence {

struct ColorBar {
  QImage colors;
  ValueRange range;
  QString unit;
};

struct Swatch {
  QColor color;
  QString text;
};

/// What one pane shows.
struct Layer {
  QString title;
  QString subtitle{};
  std::vector<QImage> levels;  ///< The picture, then each half the size of the last, for zooming out.
  std::optional<ColorBar> color_bar{};
  std::vector<Swatch> legend{};
  std::function<QString(QPoint)> value_at;
  bool is_right_view = false;
};

using SharedLayer = std::shared_ptr<const Layer>;

/// A result, made ready to paint.
struct Presentation {
  SharedResult result;
  ViewSettings settings;
  ValueRange color_range;
  std::vector<SharedLayer> layers;  ///< One for each pane.
};

using SharedPresentation = std::shared_ptr<const Presentation>;

/// Renders results away from the UI thread, and keeps the input pictures from one to the next.
class Presenter {
 public:
  SharedPresentation present(const SharedResult& result, const ViewSettings& settings);

 private:
  uint64_t pair_id_ = 0;
  SharedLayer left_;
  SharedLayer right_;
};

/// The status bar's line about a pixel.
QString describe_pixel(const MatchResult& result, QPoint pixel, bool in_right_view);

}  // namespace vergence
