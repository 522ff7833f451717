#include "ui/model/view.h"

#include "ui/model/layers.h"

namespace vergence {
namespace {

SharedLayer render_input_view(const Presentation& shown, InputLayers& input) {
  if (shown.settings.comparison == Comparison::Anaglyph) return input.anaglyph();
  if (shown.settings.comparison == Comparison::Flicker) return flicker_layer(*input.left(), *input.right());
  return shown.settings.pane_count > 1 ? input.right() : input.left();
}

}  // namespace

SharedLayer render_disparity_view(const Presentation& shown, InputLayers& /*input*/) {
  return disparity_layer(shown.pictured, shown.settings.style, shown.color_range);
}

const View kDisparityView{.name = "disparity",
                          .title = "Disparity",
                          .tab = "Depth",
                          .render = render_disparity_view,
                          .can_show_stage = true};

const View kOutliersView{
    .name = "outliers",
    .title = "Outliers",
    .tab = "Quality",
    .render = [](const Presentation& shown, InputLayers&) { return outlier_layer(shown.pictured); },
    .export_kind = &exports::kOutliers};

const View kErrorView{
    .name = "error",
    .title = "Error",
    .tab = "Error",
    .need = ViewNeed::Truth,
    .render = [](const Presentation& shown, InputLayers&) { return error_layer(shown.pictured_evaluation); },
    .placeholder =
        "This pair has no ground truth.\nDrop a .pfm or .npy file here, or choose File ▸ Open Ground Truth.",
    .export_kind = &exports::kErrorPicture,
    .can_show_stage = true};

const View kConfidenceView{
    .name = "confidence",
    .title = "Confidence",
    .tab = "Quality",
    .render = [](const Presentation& shown, InputLayers&) { return confidence_layer(shown.pictured); },
    .placeholder = "This result has no confidence yet.",
    .extras = {.confidence = true},
    .export_kind = &exports::kConfidence};

const View kMarginView{
    .name = "margin",
    .title = "Margin",
    .tab = "Quality",
    .render = [](const Presentation& shown, InputLayers&) { return margin_layer(shown.pictured); },
    .placeholder = "This result has no margins yet.",
    .extras = {.margin = true},
    .export_kind = &exports::kMargin};

const View kDepthView{
    .name = "depth",
    .title = "Depth",
    .render =
        [](const Presentation& shown, InputLayers&) {
          return depth_layer(shown.pictured, shown.settings.style, shown.color_range);
        },
    .placeholder =
        "Depth needs a calibration, and the unit of its baseline.\nDrop its file here, "
        "enter the focal length and the baseline (Ctrl+K), or calibrate with a board (Ctrl+B).",
    .export_kind = &exports::kDepth,
    .can_show_stage = true};

const View kInputView{.name = "input", .title = "Input", .render = render_input_view};

const View kTruthView{.name = "truth",
                      .title = "Truth",
                      .tab = "Error",
                      .need = ViewNeed::Truth,
                      .render =
                          [](const Presentation& shown, InputLayers&) {
                            return truth_layer(shown.evaluation, shown.settings.style.map, shown.color_range);
                          },
                      .placeholder = kErrorView.placeholder};

const View* find_view(const ViewList& views, std::string_view name) {
  const auto found = std::ranges::find(views, name, &View::name);
  return found != views.end() ? *found : nullptr;
}

}  // namespace vergence
