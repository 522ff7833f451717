#include "ui/model/presentation.h"

#include "ui/model/layers.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

void choose_pictured(Presentation& presentation) {
  presentation.pictured = presentation.result;
  presentation.pictured_evaluation = presentation.evaluation;
  if (presentation.result->stage_map.empty()) presentation.settings.stage.clear();
  if (presentation.settings.stage.empty()) return;
  auto staged = std::make_shared<MatchResult>(*presentation.result);
  staged->disparity = staged->stage_map;
  presentation.pictured = staged;
  if (const SharedEvaluation& last = presentation.evaluation)
    presentation.pictured_evaluation = evaluate(staged->disparity, last->truth, last->holes);
}

}  // namespace

void Presenter::Scored::update(const SharedResult& wanted, const SharedTruth& truth, Holes holes) {
  if (evaluation && result == wanted && evaluation->truth == truth && evaluation->holes == holes) return;
  evaluation = wanted && truth ? evaluate(wanted->disparity, truth, holes) : nullptr;
  result = wanted;
}

const SharedLayer& Presenter::image_of(const SharedPair& pair, bool is_right) {
  SharedLayer& layer = is_right ? right_ : left_;
  if (!layer) layer = input_layer(pair, is_right);
  return layer;
}

SharedLayer Presenter::input_view_of(const SharedPair& pair, const ViewSettings& settings) {
  switch (settings.comparison) {
    case Comparison::Anaglyph:
      if (!anaglyph_) anaglyph_ = anaglyph_layer(pair);
      return anaglyph_;
    case Comparison::Flicker:
      return flicker_layer(*image_of(pair, false), *image_of(pair, true));
    case Comparison::Separate:
      break;
  }
  return image_of(pair, settings.pane_count > 1);
}

SharedLayer Presenter::unlabelled_layer_of(View view, const Presentation& presentation) {
  const SharedResult& result = presentation.pictured;
  const auto placeholder = [&](const QString& text) {
    return placeholder_layer(kViewNames.at(static_cast<size_t>(view)).title, text,
                             *image_of(result->pair, false));
  };
  switch (view) {
    case View::Disparity:
    case View::Cloud:
    case View::Compare:
      return disparity_layer(result, presentation.settings.style, presentation.color_range);
    case View::Outliers:
      return outlier_layer(result);
    case View::Error:
      if (presentation.pictured_evaluation) return error_layer(presentation.pictured_evaluation);
      return placeholder(
          "This pair has no ground truth.\nDrop a .pfm or .npy file here, or choose File ▸ Open Ground "
          "Truth.");
    case View::Confidence:
      if (!result->confidence.empty()) return confidence_layer(result);
      return placeholder("This result has no confidence yet.");
    case View::Depth:
      if (result->pair->geometry)
        return depth_layer(result, presentation.settings.style, presentation.color_range);
      return placeholder(
          "Depth needs a calibration.\nDrop its file here, or enter the focal length and the baseline.");
    case View::Stixels:
      if (result->stixels)
        return stixel_layer(result, presentation.settings.stixels, presentation.color_range);
      return placeholder("This result has no stixels yet.");
    case View::Input:
    case View::Superres:  // Has a presenter of its own.
      break;
  }
  return input_view_of(result->pair, presentation.settings);
}

SharedLayer Presenter::layer_of(View view, const Presentation& presentation) {
  SharedLayer layer = unlabelled_layer_of(view, presentation);
  if (presentation.settings.stage.empty() || !can_show_stage(view)) return layer;
  auto labelled = std::make_shared<Layer>(*layer);
  labelled->title += " after " + to_qt(presentation.settings.stage);
  return labelled;
}

SharedPresentation Presenter::present(const SharedResult& result, const ViewSettings& settings,
                                      const SharedTruth& truth, const SharedResult& previous) {
  if (previous == latest_.result) previous_ = latest_;
  previous_.update(previous, truth, settings.holes);
  latest_.update(result, truth, settings.holes);
  const SharedPair& pair = result->pair;
  if (std::exchange(pair_id_, pair->id) != pair->id) left_ = right_ = anaglyph_ = nullptr;

  Presentation presentation{
      result, settings, settings.style.range_for(result->disparity), {}, latest_.evaluation};
  choose_pictured(presentation);
  if (previous_.evaluation && result->reduction == 1)
    presentation.previous_scores = previous_.evaluation->scores;
  if (settings.view == View::Stixels && result->stixels)
    presentation.stixel_plots = plot_stixels(*result, presentation.color_range);
  if (settings.pane_count == 1) {
    presentation.layers = {layer_of(settings.view, presentation)};
  } else if (settings.pane_count == 2) {
    presentation.layers = {image_of(pair, false), layer_of(settings.view, presentation)};
  } else {
    const bool is_shown_anyway =
        settings.view == View::Disparity ||
        (settings.view == View::Input && settings.comparison == Comparison::Separate);
    presentation.layers = {image_of(pair, false), image_of(pair, true),
                           layer_of(View::Disparity, presentation),
                           layer_of(is_shown_anyway ? View::Outliers : settings.view, presentation)};
  }
  return std::make_shared<const Presentation>(std::move(presentation));
}

}  // namespace vergence
