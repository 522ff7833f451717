#include "ui/features/superres/superres_feature.h"

#include "ui/features/superres/energy_section.h"
#include "ui/features/superres/superres_pane.h"
#include "ui/model/text.h"
#include "ui/panels/parameter_panel.h"

namespace vergence {
namespace {

const QStringList kSuperresFilters = {"PNG, 8 bits (*.png)", "PNG, 16 bits (*.png)", "PFM (*.pfm)"};

int png_bits_of(const QString& filter) {
  return filter == kSuperresFilters.at(1) ? 16 : 8;
}

FigureMaker superres_figure(const SuperresModel& model) {
  return [picture = model.shown()](const FigureSubject&) {
    if (!picture || !picture->rebuilt) throw Error("The frame has not been rebuilt yet.");
    return std::vector{picture->bicubic, picture->rebuilt};
  };
}

ExportEntry superres_export(Workbench& workbench, SuperresModel& model) {
  const auto obstacle = [&workbench] {
    return workbench.view_settings().view == &kSuperresView
               ? ""
               : "This belongs to the Super-resolution view, so go to that first.";
  };
  const auto preview = [&model]() -> Drawing {
    return [picture = model.shown()](int width, const auto&) {
      return picture && picture->rebuilt ? compose_figure({picture->rebuilt}, width) : QImage();
    };
  };
  const auto run = [&model](const ExportChoice& choice) {
    model.start_export({choice.target, png_bits_of(choice.filter), choice.frames, choice.ending});
  };
  return {.title = "Super-resolved Frame",
          .usual_name = "superres",
          .filters = kSuperresFilters,
          .has_video = true,
          .obstacle = obstacle,
          .preview = preview,
          .run = run,
          .view = &kSuperresView,
          .size = [&model] {
            return model.shown() && model.shown()->rebuilt ? model.shown()->rebuilt->levels.front().size()
                                                           : QSize();
          }};
}

/// The middle frame has neighbours on both sides. Enough small frames fill a grid four times as fine.
void start_in_the_middle(Workbench& workbench) {
  constexpr size_t kLeastFrames = 7;
  constexpr int kMostPixels = 500'000;
  const OpenFrame& frame = *workbench.input().frame();
  Playhead& playhead = workbench.input().playhead();
  if (playhead.count() < kLeastFrames || playhead.is_playing()) return;
  if (frame.index == 0) playhead.seek(playhead.count() / 2);
  ParameterModel& model = workbench.model();
  if (frame.pair->size().area() <= kMostPixels && model.parameters().agrees_on(keys::kSuperresScale, {})) {
    Parameters finer = model.parameters();
    finer.set(keys::kSuperresScale, 4);
    model.replace_by_tuned(finer, "Scale");
  }
}

/// A project has chosen for itself.
void open_in_the_middle(MainWindow& window) {
  Workbench& workbench = window.workbench();
  const auto follow = [&workbench, last = std::make_shared<std::weak_ptr<const Source>>()] {
    const SharedFrame& frame = workbench.input().frame();
    if (!frame || workbench.view_settings().view != &kSuperresView) return;
    const SharedSource& source = frame->input->source();
    if (std::exchange(*last, source).lock() != source && !workbench.input().is_as_saved())
      start_in_the_middle(workbench);
  };
  QObject::connect(&workbench, &Workbench::view_settings_changed, &window, follow);
  QObject::connect(&workbench.input(), &InputModel::frame_changed, &window, follow);
}

Actions region_actions(SuperresPane& pane, SuperresModel& model) {
  return {
      {"&Tools", "Select Re&gion", shortcuts("R"), [&pane] { pane.set_selecting(!pane.is_selecting()); }},
      {"&Tools", "Select &Visible Part", shortcuts("V"), [&pane] { pane.select_visible_part(); }},
      {"&Tools", "C&lear Region", shortcuts("Shift+R"), [&model] { model.set_region({}); },
       [&model] { return !model.region().isEmpty(); }},
      {"&Tools", ""},
  };
}

}  // namespace

const View kSuperresView{.name = "superres",
                         .title = "Super-resolution",
                         .tab = "Input",
                         .need = ViewNeed::Frames,
                         .own_parameters = &Parameter::is_for_superres,
                         .has_own_page = true};

SuperresModel& add_superres(MainWindow& window) {
  Workbench& workbench = window.workbench();
  auto& model = *new SuperresModel(kSuperresView, workbench);
  auto* viewport = new Viewport(&window);
  auto* pane = new SuperresPane(model, *viewport);
  workbench.add_task(model);
  window.add_page(kSuperresView, pane, viewport);
  window.parameter_panel().add_section(kSuperresView, new EnergySection(model));
  open_in_the_middle(window);
  window.add_export(superres_export(workbench, model));
  window.set_figure_source(kSuperresView, [&model] { return superres_figure(model); });
  window.add_actions(for_view(workbench, kSuperresView, region_actions(*pane, model)));
  return model;
}

}  // namespace vergence
