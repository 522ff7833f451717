#include "app/pipeline/stages.h"

#include "app/pipeline/refiner_stages.h"
#include "app/stages/transfer.h"
#include "gpu/prepare/equalize.h"
#include "gpu/prepare/prepare.h"
#include "gpu/refine/borders.h"
#include "gpu/refine/check.h"
#include "gpu/refine/discontinuity.h"
#include "gpu/refine/fill.h"
#include "gpu/refine/guided_median.h"
#include "gpu/refine/median.h"
#include "gpu/refine/plain_regions.h"
#include "gpu/refine/smooth.h"
#include "gpu/refine/vote.h"

namespace vergence {
namespace {

struct Masks {
  Image<uint8_t> left;
  Image<uint8_t> right;

  size_t bytes() const { return left.bytes() + right.bytes(); }
};

std::optional<Lazy<Masks>> declare_masks(const StageContext& context, const StereoPair& pair) {
  if (!pair.has_invalid_pixels()) return std::nullopt;
  const auto copy = [&device = context.device, &pair] {
    if (pair.on_device) return Masks{pair.on_device->masks[0].shared(), pair.on_device->masks[1].shared()};
    return Masks{upload(device, pair.left.mask()), upload(device, pair.right.mask())};
  };
  return context.cache.stage(stages::kMasks, {static_cast<double>(pair.id)}, copy);
}

Lazy<Views> declare_pictures(const StageContext& context, const StereoPair& pair) {
  Device& device = context.device;
  const auto copy = [&] { return Views{view_on_device(device, pair, 0), view_on_device(device, pair, 1)}; };
  auto pictures = context.cache.stage(stages::kUpload, {static_cast<double>(pair.id)}, copy);
  if (!context.parameters.is_on(keys::kPrepareEqualize)) return pictures;
  const auto spread = [&](const Views& views) {
    return Views{equalize(device, views.left), equalize(device, views.right)};
  };
  return context.cache.stage(stages::kEqualise, {}, spread, pictures);
}

Lazy<Views> declare_grey(const StageContext& context, const std::string& name, const Lazy<Views>& pictures) {
  const auto convert = [&device = context.device](const Views& views) {
    return Views{to_grey(device, views.left), to_grey(device, views.right)};
  };
  return context.cache.stage(name, {}, convert, pictures);
}

/// Mirrored, the right view is a left view with the same disparities.
Lazy<Winners> declare_second_run(const StageContext& context, const Lazy<Views>& pictures,
                                 const std::optional<Lazy<LearnedFeatures>>& features) {
  const auto turn = [&device = context.device](const Views& views) {
    return Views{mirror(device, views.right), mirror(device, views.left)};
  };
  const auto mirrored = context.cache.stage(stages::kMirror, {}, turn, pictures);
  return matcher_of(context.parameters)
      .declare(context, mirrored, declare_grey(context, "right " + stages::kPrepare, mirrored),
               {.features = features, .is_mirrored = true})
      .winners;
}

OutlierMap find_outliers(Device& device, const Parameters& p, const Winners& winners,
                         const Image<int16_t>& right) {
  OutlierMap classes =
      p.is_on(keys::kCheckEnabled)
          ? check_left_right(device, winners.left, right, winners.range, p.integer(keys::kCheckTolerance))
          : all_consistent(device, winners.left.width(), winners.left.height());
  if (p.real(keys::kCheckUniqueness) > 0)
    reject_ambiguous(device, winners.confidence, p.real(keys::kCheckUniqueness), classes);
  remove_speckles(device, winners.left, p.integer(keys::kCheckSpeckleSize), classes);
  return classes;
}

Lazy<OutlierMap> declare_check(const StageContext& context, const Lazy<Views>& pictures,
                               const std::optional<Lazy<LearnedFeatures>>& features,
                               const Lazy<Winners>& winners) {
  Device& device = context.device;
  const Parameters& p = context.parameters;
  if (!p.is_on(keys::kCheckEnabled) || (matcher_of(p).has_volume && p.is(choices::kCheckRightViewVolume))) {
    const auto check = [&](const Winners& left) { return find_outliers(device, p, left, left.right); };
    return context.cache.stage(stages::kCheck, p.values_for(Stage::Check), check, winners);
  }
  const Lazy<Winners> second_run = declare_second_run(context, pictures, features);
  const auto check = [&](const Winners& left, const Winners& mirrored) {
    return find_outliers(device, p, left, mirror(device, mirrored.left));
  };
  return context.cache.stage(stages::kCheck, p.values_for(Stage::Check), check, winners, second_run);
}

Lazy<DisparityMap> declare_fill(const StageContext& context, const Lazy<OutlierMap>& outliers,
                                const Lazy<DisparityMap>& disparity, const Lazy<Views>& grey,
                                std::vector<StageMap>& maps) {
  Device& device = context.device;
  const Parameters& p = context.parameters;
  const auto fill = [&](const OutlierMap& classes, const DisparityMap& map) {
    return fill_outliers(device, map, classes,
                         {p.is_on(keys::kFillOcclusions), p.is_on(keys::kFillMismatches)});
  };
  if (p.integer(keys::kFillVoteRounds) == 0)
    return context.cache.stage(stages::kFill, p.values_for(Stage::Fill), fill, outliers, disparity);

  const auto vote = [&](const OutlierMap& classes, const DisparityMap& map, const Views& views) {
    return vote_in_regions(device, map, classes, views.left,
                           {.arms = {p.integer(keys::kFillVoteThreshold), p.integer(keys::kFillVoteArm)},
                            .rounds = p.integer(keys::kFillVoteRounds),
                            .min_votes = p.integer(keys::kFillMinVotes),
                            .min_share = p.real(keys::kFillMinShare),
                            .lowest = p.range().min});
  };
  const auto voted =
      context.cache.stage(stages::kVote, p.values_for(Stage::Vote), vote, outliers, disparity, grey);
  maps.push_back({stages::kVote, voted});
  const auto fill_the_rest = [fill](const VotedMaps& rest) { return fill(rest.classes, rest.disparity); };
  return context.cache.stage(stages::kFill, p.values_for(Stage::Fill), fill_the_rest, voted);
}

Lazy<DisparityMap> declare_filters(const StageContext& context, Lazy<DisparityMap> disparity,
                                   const Lazy<Views>& pictures, std::vector<StageMap>& maps) {
  StageCache& cache = context.cache;
  Device& device = context.device;
  const Parameters& p = context.parameters;
  if (p.integer(keys::kFilterGuidedMedian) > 1) {
    const auto filter = [&](const DisparityMap& map, const Views& views) {
      return guided_median(device, map, views.left, p.integer(keys::kFilterGuidedMedian),
                           p.real(keys::kFilterGuidedFalloff));
    };
    disparity =
        cache.stage(stages::kGuidedMedian, p.values_for(Stage::GuidedMedian), filter, disparity, pictures);
    maps.push_back({stages::kGuidedMedian, disparity});
  }
  if (p.integer(keys::kFilterMedian) > 1) {
    const auto filter = [&](const DisparityMap& map) {
      return median_filter(device, map, p.integer(keys::kFilterMedian));
    };
    disparity = cache.stage(stages::kMedian, p.values_for(Stage::Median), filter, disparity);
    maps.push_back({stages::kMedian, disparity});
  }
  if (!p.is(choices::kFilterSmoothingOff)) {
    const auto filter = [&](const DisparityMap& map) {
      return smooth(device, map,
                    p.is(choices::kFilterSmoothingBilateral) ? Smoothing::Bilateral : Smoothing::Threshold,
                    p.real(keys::kFilterSigma), p.real(keys::kFilterLimit));
    };
    disparity = cache.stage(stages::kSmooth, p.values_for(Stage::Smooth), filter, disparity);
    maps.push_back({stages::kSmooth, disparity});
  }
  return disparity;
}

void declare_plain_regions(const StageContext& context, const std::optional<Lazy<Masks>>& masks,
                           MatchOutputs& outputs) {
  Device& device = context.device;
  const Parameters& p = context.parameters;
  if (p.real(keys::kFillLargestGuess) >= kGuessEverything) return;
  // The network's guesses are often good, so they stay, but they are not to be relied on.
  const float most_confidence = p.is_on(keys::kRefinePasses) ? 0.25F : 0;
  const GuessLimit limit{p.real(keys::kFillLargestGuess) / 100,
                         most_confidence > 0 && most_confidence >= p.real(keys::kRefineMinConfidence)};
  const auto mark = [&device, limit](const Views& grey, const Masks& valid, const DisparityMap& map,
                                     const OutlierMap& classes) {
    return mark_plain_regions(device, {grey.left, grey.right, valid.left}, map, classes, limit);
  };
  const auto marked =
      context.cache.stage(stages::kPlainRegions, p.values_for(Stage::PlainRegions), mark, outputs.grey,
                          masks.value_or(empty_stage<Masks>()), outputs.disparity, outputs.outliers);
  outputs.disparity = part_of(marked, &ClassifiedMap::disparity);
  outputs.outliers = part_of(marked, &ClassifiedMap::classes);
  outputs.maps.push_back({stages::kPlainRegions, outputs.disparity});
  if (!outputs.confidence.get) return;
  const auto lower = [&device, most_confidence](const Image<float>& confidence, const OutlierMap& classes) {
    return limit_confidence(device, confidence, classes, most_confidence);
  };
  outputs.confidence =
      context.cache.stage(stages::kLimitConfidence, {}, lower, outputs.confidence, outputs.outliers);
}

}  // namespace

MatchOutputs declare_match(const StageContext& context, const StereoPair& pair, bool needs_confidence,
                           bool is_probed) {
  Device& device = context.device;
  const Parameters& p = context.parameters;
  const bool adjusts = matcher_of(p).has_volume && p.is_on(keys::kRefineDiscontinuity);
  const bool refines = p.is_on(keys::kRefinePasses);

  const auto pictures = declare_pictures(context, pair);
  const auto grey = declare_grey(context, stages::kPrepare, pictures);
  const auto features = declare_features(context, grey);
  const MatcherOutputs matcher = matcher_of(p).declare(
      context, pictures, grey,
      {.features = features,
       .needs_confidence = (needs_confidence && !refines) || p.real(keys::kCheckUniqueness) > 0,
       .needs_sums = adjusts || is_probed,
       .needs_candidates = is_probed});
  auto outliers = declare_check(context, pictures, features, matcher.winners);
  const std::optional<Lazy<Masks>> masks = declare_masks(context, pair);
  if (masks) {
    const auto exclude = [&](const OutlierMap& classes, const Winners& winners, const Masks& valid) {
      return exclude_borders(device, classes, winners, valid.left, valid.right);
    };
    outliers = context.cache.stage(stages::kExcludeBorders, {}, exclude, outliers, matcher.winners, *masks);
  }

  const auto interpolate = [&](const Winners& winners) {
    return to_disparity(device, winners, p.is_on(keys::kRefineSubpixel));
  };
  auto disparity =
      context.cache.stage(stages::kSubpixel, p.values_for(Stage::Subpixel), interpolate, matcher.winners);
  std::vector<StageMap> maps = matcher.maps;
  maps.push_back({stages::kCheck, matcher.winners, true});
  maps.push_back({stages::kSubpixel, disparity, true});
  disparity = declare_fill(context, outliers, disparity, grey, maps);
  if (masks) {
    const auto clear = [&](const DisparityMap& map, const Masks& valid) {
      return invalidate_border(device, map, valid.left);
    };
    disparity = context.cache.stage(stages::kClearBorders, {}, clear, disparity, *masks);
  }
  maps.push_back({stages::kFill, disparity});
  if (adjusts) {
    const auto adjust = [&](const DisparityMap& map, const SumVolume& sums) {
      return adjust_discontinuities(device, map, sums, p.real(keys::kRefineDiscontinuityThreshold));
    };
    disparity = context.cache.stage(stages::kDiscontinuity, p.values_for(Stage::Discontinuity), adjust,
                                    disparity, matcher.sums.value());
    maps.push_back({stages::kDiscontinuity, disparity});
  }
  disparity = declare_filters(context, disparity, pictures, maps);
  MatchOutputs outputs{disparity, outliers, outliers, {}, matcher.winners, grey, matcher.sums, maps};
  if (needs_confidence) outputs.confidence = part_of(matcher.winners, &Winners::confidence);
  if (refines) {
    const RefinerOutputs refiner =
        declare_refiner(context, {pictures, grey, features, disparity, outliers}, outputs.maps);
    outputs.disparity = refiner.disparity;
    outputs.confidence = part_of(refiner.last_pass, &RefinedMaps::confidence);
    outputs.refined = refiner.last_pass;
  }
  declare_plain_regions(context, masks, outputs);
  return outputs;
}

void mark_plain_regions(const StageContext& context, const StereoPair& pair, MatchOutputs& outputs) {
  outputs.grey = declare_grey(context, stages::kPrepare, declare_pictures(context, pair));
  declare_plain_regions(context, declare_masks(context, pair), outputs);
}

}  // namespace vergence
