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

QString Presentation::export_obstacle(const ExportKind& kind) const {
  if (result->reduction > 1) return "This is only a preview, so wait for the full result.";
  if (kind.needs_metres() && !result->pair->geometry)
    return "This needs a calibration, and the unit of its baseline.";

  if (kind.need == ExportNeed::Truth && !evaluation) return "This needs ground truth.";

  return {};
}

void Presenter::Scored::update(const SharedResult& wanted, const SharedTruth& truth, Holes holes) {
  if (evaluation && result == wanted && evaluation->truth == truth && evaluation->holes == holes) return;
  evaluation = wanted && truth ? evaluate(wanted->disparity, truth, holes) : nullptr;
  result = wanted;
}

void InputLayers::set_pair(const SharedPair& pair) {
  if (!pair_ || pair_->id != pair->id) left_ = right_ = anaglyph_ = nullptr;
  pair_ = pair;
}

const SharedLayer& InputLayers::left() {
  if (!left_) left_ = input_layer(pair_, false);
  return left_;
}

const SharedLayer& InputLayers::right() {
  if (!right_) right_ = input_layer(pair_, true);
  return right_;
}

const SharedLayer& InputLayers::anaglyph() {
  if (!anaglyph_) anaglyph_ = anaglyph_layer(pair_);
  return anaglyph_;
}

SharedLayer Presenter::layer_of(const View& view, const Presentation& presentation) {
  SharedLayer layer = view.render(presentation, input_);
  if (!layer) layer = placeholder_layer(view.title, view.placeholder, *input_.left());
  if (presentation.settings.stage.empty() || !view.can_show_stage) return layer;
  auto labelled = std::make_shared<Layer>(*layer);
  labelled->title += " after " + to_qt(presentation.settings.stage);
  return labelled;
}

SharedPresentation Presenter::present(const SharedResult& result, const ViewSettings& settings,
                                      const SharedTruth& truth, const SharedResult& previous) {
  if (previous == latest_.result) previous_ = latest_;
  previous_.update(previous, truth, settings.holes);
  latest_.update(result, truth, settings.holes);
  input_.set_pair(result->pair);

  Presentation presentation{
      result, settings, settings.style.range_for(result->disparity), {}, latest_.evaluation};
  choose_pictured(presentation);
  if (previous_.evaluation && result->reduction == 1)
    presentation.previous_scores = previous_.evaluation->scores;
  if (previous) presentation.previous_flicker = previous->sequence.flicker;
  if (settings.pane_count == 1) {
    presentation.layers = {layer_of(*settings.view, presentation)};
  } else if (settings.pane_count == 2) {
    presentation.layers = {input_.left(), layer_of(*settings.view, presentation)};
  } else {
    const bool is_shown_anyway =
        settings.view == &kDisparityView ||
        (settings.view == &kInputView && settings.comparison == Comparison::Separate);
    presentation.layers = {input_.left(), input_.right(), layer_of(kDisparityView, presentation),
                           layer_of(is_shown_anyway ? kOutliersView : *settings.view, presentation)};
  }
  return std::make_shared<const Presentation>(std::move(presentation));
}

}  // namespace vergence
