#include "ui/features/compare/scene_grid.h"

#include <QPainter>

#include "app/io/files.h"
#include "app/io/image_file.h"
#include "app/jobs/safeguards.h"
#include "app/params/presets.h"
#include "ui/model/figure.h"
#include "ui/model/layers.h"
#include "ui/model/score_text.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

constexpr size_t kMostGridScenes = 12;

/// It holds a copy of all that it needs from the window, and so can draw on any one thread.
class SceneGrid {
 public:
  explicit SceneGrid(Comparer& comparer)
      : workbench_(comparer.workbench()),
        frame_(workbench_.shown_frame()),
        shown_(workbench_.shown()),
        policy_(workbench_.input().range_policy()),
        snapshots_(comparer.snapshots().all()),
        presenters_(snapshots_.size(), ComparePresenter(comparer.rematch())),
        metric_(kMetrics.at(comparer.settings().rule)) {}

  /// Of a long range, it takes a few frames that are spread over it.
  QImage draw(std::optional<std::pair<size_t, size_t>> range, int width,
              const std::function<void(size_t)>& on_row = {}) {
    const auto [first, last] = range.value_or(std::pair(frame_->index, frame_->index));
    const size_t count = std::min(last + 1 - first, kMostGridScenes);
    std::vector<std::vector<QImage>> rows;
    int height = 0;
    for (size_t i = 0; i < count; ++i) {
      const size_t index = first + i * (last - first) / std::max<size_t>(count - 1, 1);
      const bool is_shown = index == frame_->index;
      const OpenFrame frame =
          is_shown ? *frame_ : with_range(frame_->input, frame_->input->frame(index), policy_);
      std::vector<QImage>& row = rows.emplace_back();
      for (const std::optional<Layer>& layer : layers_of(frame, is_shown))
        row.push_back(layer ? cell_of(*layer, width / columns() - kGap) : QImage());
      height += row.front().height();
      if (on_row) on_row(i + 1);
    }
    QImage grid(width, height, QImage::Format_RGB32);
    if (grid.isNull()) throw std::bad_alloc();
    grid.fill(Qt::white);
    QPainter painter(&grid);
    int top = 0;
    for (const std::vector<QImage>& row : rows) {
      for (int column = 0; column < std::ssize(row); ++column)
        painter.drawImage(column * (width / columns()) + kGap / 2, top, row[column]);
      top += row.front().height();
    }
    return grid;
  }

  int columns() const { return (frame_->truth ? 2 : 1) * (static_cast<int>(snapshots_.size()) + 2); }

 private:
  static constexpr int kGap = 4;

  static QImage cell_of(Layer layer, int width) {
    layer.color_bar.reset();
    return compose_figure({std::make_shared<const Layer>(std::move(layer))}, std::max(width, 1));
  }

  /// A cell is empty where a method has no map, or the frame no truth.
  std::vector<std::optional<Layer>> layers_of(const OpenFrame& frame, bool is_shown) {
    const SharedResult result =
        is_shown ? shown_->result
                 : workbench_.match_aside(frame, frame.with_own_range(shown_->result->parameters), policy_);
    ViewSettings settings{.style = shown_->settings.style, .holes = shown_->settings.holes};
    settings.style.locked_range = automatic_range(frame.truth ? frame.truth->disparity : result->disparity);
    const SharedPresentation live = Presenter().present(result, settings, frame.truth);
    std::vector<std::optional<Layer>> cells;
    const auto add = [&](const SharedLayer& layer, const QString& title, const QString& subtitle = {}) {
      std::optional<Layer>& cell = cells.emplace_back(layer ? std::optional(*layer) : std::nullopt);
      if (cell) std::tie(cell->title, cell->subtitle) = std::tuple(title, subtitle);
    };
    const auto add_method = [&](const std::string& name, const SharedLayer& map,
                                const SharedEvaluation& scored) {
      add(map, to_qt(name));
      if (frame_->truth)
        add(error_layer(scored), "Error",
            scored ? to_qt(metric_.label) + " " + score_text(metric_, scored->scores.headline()) : "");
    };
    add(live->layers.front(), to_qt(frame.name));
    if (frame_->truth) add(truth_layer(live->evaluation, settings.style.map, live->color_range), "Truth");
    for (size_t i = 0; i < snapshots_.size(); ++i) {
      const SharedComparePicture picture = presenters_[i].present(live, frame, snapshots_[i], {});
      add_method(snapshots_[i]->name, picture->before, picture->evaluation);
    }
    add_method(method_name(result->parameters), live->layers.back(), live->evaluation);
    return cells;
  }

  Workbench& workbench_;
  SharedFrame frame_;
  SharedPresentation shown_;
  RangePolicy policy_;
  std::vector<SharedSnapshot> snapshots_;
  std::vector<ComparePresenter> presenters_;
  const Metric& metric_;
};

}  // namespace

ExportEntry scene_grid_export(Comparer& comparer) {
  Workbench& workbench = comparer.workbench();
  const auto obstacle = [&comparer]() -> QString {
    return comparer.snapshots().can_add() ? "" : "This needs a full result of stereo matching.";
  };
  const auto run = [&](const ExportChoice& choice) {
    const size_t rows =
        choice.frames ? std::min(choice.frames->second + 1 - choice.frames->first, kMostGridScenes) : 1;
    workbench.frame_exporter().start(
        rows, [grid = SceneGrid(comparer), choice, frame = workbench.input().frame(),
               settings = workbench.settings()](const FrameExporter::Progress& progress) mutable {
          check_outputs({choice.target}, files_in_use(*frame, settings));
          try {
            const QImage picture = grid.draw(choice.frames, choice.width, [&](size_t done) {
              if (progress.is_cancelled()) throw Cancelled();
              progress.report(done);
            });
            write_file(choice.target, encode_image(choice.target, to_bgr(picture)));
          } catch (const Cancelled&) {
            return FrameExporter::Outcome{"The export was cancelled."};
          }
          return FrameExporter::Outcome{to_qt("Saved " + in_quotes(choice.target) + "."), true};
        });
  };
  return {.title = "Scenes by Methods",
          .usual_name = "comparison",
          .filters = {"PNG (*.png)"},
          .joins_frames = true,
          .usual_width = 2400,
          .obstacle = obstacle,
          .preview = [&comparer]() -> Drawing {
            return
                [grid = SceneGrid(comparer)](int width, const auto&) mutable { return grid.draw({}, width); };
          },
          .run = run};
}

}  // namespace vergence
