#include "ui/features/compare/compare_picture.h"

#include "app/compare/difference.h"
#include "app/compare/verdicts.h"
#include "app/core/failure.h"
#include "app/params/presets.h"
#include "ui/model/layers.h"
#include "ui/model/pixel_text.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

SharedLayer retitled(Layer layer, const QString& title, const QString& subtitle = {}) {
  layer.title = title;
  layer.subtitle = subtitle;
  return std::make_shared<const Layer>(std::move(layer));
}

QString percent_text(double share) {
  return QString::number(share, 'f', 2) + " %";
}

void show_text(ComparePicture& picture, const QString& text) {
  picture.layer = placeholder_layer("Compare", text, *picture.live->layers.front());
}

void show_difference(ComparePicture& picture) {
  const Difference difference =
      difference_between(picture.snapshot->disparity, picture.live->result->disparity);
  Layer layer{.title = "Difference", .levels = levels_of(render_difference(difference))};
  layer.subtitle = percent_text(difference.moved) + " differ by over 1 px";
  layer.color_bar = {levels_of(difference_colors()).front(), {-difference.limit, difference.limit}, "px"};
  layer.value_at = [values = difference.values](QPoint pixel) {
    return pixels_text(values(pixel.y(), pixel.x()));
  };
  picture.layer = std::make_shared<const Layer>(std::move(layer));
  picture.note = "Orange is nearer now, and blue is farther. White has a value in only one of the maps (" +
                 percent_text(difference.lone) + ").";
}

void show_verdicts(ComparePicture& picture, size_t rule) {
  const SharedEvaluation& before = picture.evaluation;
  const SharedEvaluation& now = picture.live->evaluation;
  if (!now) {
    return show_text(picture,
                     "Better and worse need ground truth.\nDrop a .pfm or .npy file here, or choose File ▸ "
                     "Open Ground Truth.");
  }
  const Verdicts verdicts = judge_change(*before, *now, kWrongRules.at(rule));
  Layer layer{.title = "Better / Worse",
              .levels = levels_of(render_verdicts(verdicts, picture.live->result->pair->left))};
  for (size_t index = 0; index < kVerdictNames.size(); ++index) {
    layer.legend.push_back({to_color(verdict_color(static_cast<PixelVerdict>(index))),
                            to_qt(kVerdictNames[index]) + " " + percent_text(verdicts.shares[index])});
  }
  layer.value_at = [before, now](QPoint pixel) {
    return error_text(*before, pixel) + '\n' + error_text(*now, pixel);
  };
  picture.layer = std::make_shared<const Layer>(std::move(layer));
  picture.note =
      "Blue was wrong in the snapshot and is correct now. The darkest pixels are occluded or have no truth.";
}

void show_mode(ComparePicture& picture, size_t rule) {
  switch (picture.mode) {
    case CompareMode::Wipe:
      picture.layer = retitled(*picture.now, "Disparity");
      picture.note = "Drag the line. Both maps have the same colours.";
      break;
    case CompareMode::Flicker:
      picture.layer = picture.now;
      picture.note = "Hold Shift to see the snapshot. Both maps have the same colours.";
      break;
    case CompareMode::Difference:
      return show_difference(picture);
    case CompareMode::Verdicts:
      return show_verdicts(picture, rule);
  }
}

}  // namespace

void ComparePresenter::add_maps(ComparePicture& picture) {
  const Presentation& live = *picture.live;
  DisparityStyle style = live.settings.style;
  const ValueRange own = style.range_for(snapshot_->disparity);
  const ValueRange both{std::min(own.low, live.color_range.low), std::max(own.high, live.color_range.high)};
  style.locked_range = both;
  if (!layer_ || style != layer_style_) {
    const auto stand_in = std::make_shared<MatchResult>();
    stand_in->pair = live.result->pair;
    stand_in->disparity = snapshot_->disparity;
    layer_ = retitled(*disparity_layer(stand_in, style, both), to_qt(snapshot_->name));
    layer_style_ = style;
  }
  picture.before = layer_;
  picture.now =
      retitled(*disparity_layer(live.result, style, both), to_qt(method_name(live.result->parameters)));
}

void ComparePresenter::add_evaluation(ComparePicture& picture) {
  const SharedEvaluation& live = picture.live->evaluation;
  if (!live) return;
  if (!evaluation_ || evaluation_->truth != live->truth || evaluation_->holes != live->holes)
    evaluation_ = evaluate(snapshot_->disparity, live->truth, live->holes);
  picture.evaluation = evaluation_;
}

SharedSnapshot ComparePresenter::snapshot_for(const SharedSnapshot& chosen, const OpenFrame& frame) {
  if (!chosen || (chosen->folder.empty() &&
                  (!chosen->parameters || chosen->belongs_to(fingerprint_, frame.pair->size()))))
    return chosen;
  if (chosen == followed_ && snapshot_ && snapshot_->frame.name == frame.name &&
      snapshot_->fingerprint == fingerprint_)
    return snapshot_;
  const SharedSource& source = frame.input->source();
  if (!chosen->parameters && (chosen != followed_ || source != followed_source_.lock()))
    maps_ = find_maps(chosen->folder, *source);
  followed_ = chosen;
  followed_source_ = source;
  Snapshot here = *chosen;
  here.disparity = chosen->parameters ? rematch_(frame, *chosen->parameters)
                                      : read_frame_map(maps_, frame.name, frame.pair->size());
  here.frame = {frame.index, frame.name};
  here.fingerprint = fingerprint_;
  return std::make_shared<const Snapshot>(std::move(here));
}

SharedComparePicture ComparePresenter::present(const SharedPresentation& live, const OpenFrame& frame,
                                               const SharedSnapshot& chosen, CompareSettings settings) {
  const StereoPair& pair = *live->result->pair;
  if (std::exchange(pair_id_, pair.id) != pair.id) fingerprint_ = fingerprint_of(pair);
  SharedSnapshot snapshot;
  const std::string failure = failure_of([&] { snapshot = snapshot_for(chosen, frame); });
  if (std::exchange(snapshot_, snapshot) != snapshot) {
    evaluation_.reset();
    layer_.reset();
  }
  ComparePicture picture{live, snapshot, settings.mode, fingerprint_};
  if (!failure.empty()) {
    show_text(picture, to_qt(failure));
  } else if (!snapshot) {
    show_text(picture,
              "There is no snapshot yet.\n\nPress S to pin the result, then change a parameter to see what "
              "that does.\n"
              "Or compare with another tool's map or folder of maps, or with OpenCV's SGBM.");
  } else if (!snapshot->belongs_to(fingerprint_, pair.size())) {
    show_text(picture, QString("'%1' belongs to another picture, the frame '%2'.\n"
                               "Swapping or rectifying the views also makes another picture.\n\n"
                               "Go to that frame, choose another snapshot, or press S to pin this result.")
                           .arg(to_qt(snapshot->name), to_qt(snapshot->frame.name)));
  } else {
    add_maps(picture);
    add_evaluation(picture);
    show_mode(picture, settings.rule);
    if (snapshot->fingerprint != fingerprint_)
      picture.note.prepend("The snapshot was made with another right view, or another shift of it. ");
  }
  return std::make_shared<const ComparePicture>(std::move(picture));
}

}  // namespace vergence
