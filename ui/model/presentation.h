#pragma once

#include <QColor>
#include <QImage>
#include <QStringList>
#include <functional>
#include <optional>

#include "app/evaluate/evaluation.h"
#include "ui/model/view_settings.h"

namespace vergence {

struct ColorBar {
  QImage colors;
  ValueRange range;
  QString unit;
  QStringList edges{};  ///< If the colours are bins, these labels lie between them and replace the range.
  bool is_logarithmic = false;
};

struct Swatch {
  QColor color;
  QString text;
};

/// Which parts of the disparity's style a picture depends on.
struct StyleUse {
  bool colors = false;
  bool range = false;
  bool opacity = false;
  bool in_metres = false;  ///< Its range is shown as depths.
};

/// What one pane shows.
struct Layer {
  QString title;
  QString subtitle{};
  /// The picture and, for zooming out, copies that are each half the size of the one before.
  std::vector<QImage> levels;
  std::optional<ColorBar> color_bar{};
  std::vector<Swatch> legend{};
  std::function<QString(QPoint)> value_at{};
  bool is_right_view = false;
  QString placeholder{};  ///< If there is a text here, it is shown, and the picture gives only the size.
  std::shared_ptr<const Layer> alternate{};  ///< The pane flickers between this layer and its alternate.
  QRect area{};  ///< The image's pixels that the picture is stretched over, if they are not its own.
  StyleUse style_use{};

  QRect extent() const { return area.isNull() ? levels.front().rect() : area; }
};

using SharedLayer = std::shared_ptr<const Layer>;

/// A result, made ready to paint.
struct Presentation {
  SharedResult result;
  ViewSettings settings;
  ValueRange color_range;
  std::vector<SharedLayer> layers;  ///< There is one layer for each pane.
  SharedEvaluation evaluation{};    ///< This is null without ground truth.
  /// The scores of the previous setting, by the same truth and rules.
  std::optional<ScoreSheet> previous_scores{};
  std::optional<double> previous_flicker{};
  /// The pictures are of these two. They are the result and its evaluation, or copies with the map of an
  /// earlier stage.
  SharedResult pictured{};
  SharedEvaluation pictured_evaluation{};

  /// Says what it lacks for this kind of export, if anything. A preview is never exported.
  QString export_obstacle(const ExportKind& kind) const;
};

using SharedPresentation = std::shared_ptr<const Presentation>;

/// The layers of a pair's own images. Each is made when it is first asked for, since most frames of a
/// sequence never show the right image.
class InputLayers {
 public:
  /// Forgets the layers if this is another pair.
  void set_pair(const SharedPair& pair);
  const SharedLayer& left();
  const SharedLayer& right();
  const SharedLayer& anaglyph();

 private:
  SharedPair pair_;
  SharedLayer left_;
  SharedLayer right_;
  SharedLayer anaglyph_;
};

/// Scores and renders results away from the UI thread, and keeps the input pictures from one to the next.
class Presenter {
 public:
  SharedPresentation present(const SharedResult& result, const ViewSettings& settings,
                             const SharedTruth& truth = {}, const SharedResult& previous = {});

 private:
  /// A result's evaluation, kept until the result, the truth or the rule for holes changes.
  struct Scored {
    SharedResult result;
    SharedEvaluation evaluation;

    void update(const SharedResult& wanted, const SharedTruth& truth, Holes holes);
  };

  SharedLayer layer_of(const View& view, const Presentation& presentation);

  Scored latest_;
  Scored previous_;
  InputLayers input_;
};

}  // namespace vergence
