#include "ui/features/stixels/stixels_feature.h"

#include "ui/features/stixels/stixel_sidebar.h"
#include "ui/features/stixels/stixel_text.h"
#include "ui/model/layers.h"

namespace vergence {
namespace {

SharedLayer render_stixel_view(const Presentation& shown, InputLayers& /*input*/) {
  const MatchResult& result = *shown.result;
  if (!result.stixels) return nullptr;
  const std::optional<Geometry>& geometry = result.pair->geometry;
  return std::make_shared<Layer>(Layer{
      .title = "Stixels",
      .levels =
          levels_of(render_stixels(result, shown.settings.features.get<StixelStyle>(), shown.color_range)),
      .color_bar = geometry ? depth_bar(kStixelColorMap, *geometry, shown.color_range)
                            : disparity_bar(kStixelColorMap, shown.color_range),
      .value_at = [world = result.stixels](QPoint pixel) { return stixel_value_text(*world, pixel); },
      .style_use = {.range = true, .in_metres = true}});
}

QString describe_stixel_pixel(const Presentation& shown, QPoint pixel) {
  return shown.result->stixels ? describe_stixel(*shown.result, pixel) : QString();
}

void ask_for_objects_if_shown(const ViewSettings& settings, Extras& extras) {
  extras.obstacles = settings.features.get<StixelStyle>().objects;
}

void add_stixel_style(const ViewSettings& settings, ExportContent& content) {
  content.stixel_style = settings.features.get<StixelStyle>();
}

/// Rounds to the two decimals of the parameter's number box.
void set_as_shown(Parameters& parameters, const Parameter& parameter, double value) {
  const Domain& domain = parameter.domain;
  parameters.set(parameter, std::clamp(std::round(value * 100) / 100, domain.min, domain.max));
}

}  // namespace

const View kStixelsView{.name = "stixels",
                        .title = "Stixels",
                        .render = render_stixel_view,
                        .placeholder = "This result has no stixels yet.",
                        .describe_pixel = describe_stixel_pixel,
                        .extras = {.stixels = true},
                        .add_extras = ask_for_objects_if_shown,
                        .add_export_style = add_stixel_style,
                        .own_parameters = &Parameter::is_for_stixels,
                        .allows_preview = false};

void add_stixels(MainWindow& window) {
  Workbench& workbench = window.workbench();
  window.add_sidebar(kStixelsView, new StixelSidebar(workbench));

  const auto fitted = std::make_shared<std::optional<GroundPose>>();
  QObject::connect(&workbench, &Workbench::shown_changed, &window, [&workbench, fitted] {
    const MatchResult& result = *workbench.shown()->result;
    if (result.stixels && result.parameters.is(choices::kStixelsGroundFitted))
      *fitted = result.stixels->pose();
  });
  workbench.model().add_edit_hook([fitted](const Parameters& before, Parameters& edited) {
    const std::optional<GroundPose>& pose = *fitted;
    if (!pose || !before.is(choices::kStixelsGroundFitted) || !edited.is(choices::kStixelsGroundGiven))
      return;
    set_as_shown(edited, keys::kStixelsHeight, pose->height);
    set_as_shown(edited, keys::kStixelsPitch, pose->pitch);
    set_as_shown(edited, keys::kStixelsRoll, pose->roll);
  });
}

}  // namespace vergence
