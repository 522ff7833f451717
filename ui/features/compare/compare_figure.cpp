#include "ui/features/compare/compare_figure.h"

#include <QPainter>

#include "app/params/presets.h"
#include "ui/model/score_text.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

SharedLayer wiped_layer(const ComparePicture& picture) {
  Layer layer = *picture.now;
  QImage image = layer.levels.front();
  const int middle = image.width() / 2;
  {
    QPainter painter(&image);
    painter.drawImage(0, 0, picture.before->levels.front(), 0, 0, middle);
    painter.fillRect(middle, 0, std::max(1, image.width() / 500), image.height(), Qt::white);
  }
  layer.levels = {image};
  layer.title = picture.before->title + "  |  " + layer.title;
  return std::make_shared<const Layer>(std::move(layer));
}

SharedLayer scored_layer(Layer layer, const SharedEvaluation& evaluation, const Metric& metric) {
  if (evaluation)
    layer.subtitle = to_qt(metric.label) + " " + score_text(metric, evaluation->scores.headline());
  return std::make_shared<const Layer>(std::move(layer));
}

}  // namespace

FigureMaker compare_figure(Comparer& comparer) {
  const CompareSettings settings = comparer.settings();
  const bool stacks = settings.mode == CompareMode::Flicker && !comparer.snapshots().all().empty();
  const std::vector<SharedSnapshot> snapshots =
      stacks ? comparer.snapshots().all() : std::vector{comparer.snapshots().chosen()};
  return [=, presenters = std::vector(snapshots.size(), ComparePresenter(comparer.rematch()))](
             const FigureSubject& subject) mutable {
    Presentation live = *subject.shown;
    if (stacks) live.settings.style.locked_range = live.color_range;
    const Metric& metric = kMetrics.at(settings.rule);
    std::vector<SharedLayer> layers;
    SharedComparePicture picture;
    for (size_t i = 0; i < snapshots.size(); ++i) {
      picture = presenters[i].present(std::make_shared<const Presentation>(live), subject.frame, snapshots[i],
                                      settings);
      if (picture->before) layers.push_back(scored_layer(*picture->before, picture->evaluation, metric));
    }
    if (!stacks || layers.empty())
      return std::vector{settings.mode == CompareMode::Wipe && picture->before ? wiped_layer(*picture)
                                                                               : picture->layer};
    Layer now = *live.layers.front();
    now.title = to_qt(method_name(live.result->parameters));
    layers.push_back(scored_layer(now, live.evaluation, metric));
    return layers;
  };
}

}  // namespace vergence
