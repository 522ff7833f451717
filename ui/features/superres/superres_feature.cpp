#include "ui/features/superres/superres_feature.h"

#include "ui/features/superres/energy_section.h"
#include "ui/features/superres/superres_pane.h"
#include "ui/model/text.h"
#include "ui/panels/parameter_panel.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/window/frames_dialog.h"

namespace vergence {
namespace {

const QStringList kSuperresFilters = {"PNG, 8 bits (*.png)", "PNG, 16 bits (*.png)", "PFM (*.pfm)"};

int png_bits_of(const QString& filter) {
  return filter == kSuperresFilters.at(1) ? 16 : 8;
}

Actions superres_export_actions(MainWindow& window, SuperresModel& model) {
  Workbench& workbench = window.workbench();
  Playhead& playhead = workbench.input().playhead();
  const auto export_frame = [&] {
    const size_t in_sight = playhead.shown_position();
    playhead.set_playing(false);
    playhead.seek(in_sight);
    QString filter;
    const QString file =
        ask_where_to_save(window, "Export Super-resolved Frame", "superres", kSuperresFilters, &filter);
    if (!file.isEmpty()) model.start_export({to_path(file), png_bits_of(filter)});
  };
  const auto export_frames = [&] {
    QString filter;
    if (const auto job =
            ask_for_frame_files(window, playhead, "Export Super-resolved Frames", kSuperresFilters, &filter))
      model.start_export(
          {job->target, png_bits_of(filter), std::pair(job->first, job->last), job->extension});
  };
  const auto export_video = [&] {
    if (const auto job = ask_for_video_file(window, playhead, "Export Super-resolved Video", "superres"))
      model.start_export({.target = job->target, .range = std::pair(job->first, job->last)});
  };
  const auto may_export = [&workbench] {
    return workbench.input().frame() && !workbench.frame_exporter().worker().is_busy();
  };
  const auto may_export_many = [&playhead, may_export] { return may_export() && playhead.count() > 1; };
  return {
      {"&File", "Export Super-resolved Frame…", shortcuts("Ctrl+E"), export_frame, may_export},
      {"&File", "Export Super-resolved Frames…", {}, export_frames, may_export_many},
      {"&File", "Export Super-resolved Video…", {}, export_video, may_export_many},
      {"&File", ""},
  };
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
  window.add_actions(
      for_view(workbench, kSuperresView,
               joined({superres_export_actions(window, model), region_actions(*pane, model)})));
  return model;
}

}  // namespace vergence
