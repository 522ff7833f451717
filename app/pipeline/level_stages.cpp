#include "app/pipeline/level_stages.h"

#include "app/pipeline/refiner_stages.h"
#include "gpu/prepare/prepare.h"
#include "gpu/refine/borders.h"
#include "gpu/refine/check.h"
#include "gpu/refine/discontinuity.h"
#include "gpu/refine/fill.h"
#include "gpu/refine/guided_median.h"
#include "gpu/refine/median.h"
#include "gpu/refine/smooth.h"
#include "gpu/refine/vote.h"

namespace vergence {
namespace {

Lazy<Winners> declare_second_run(const StageContext& context, const Lazy<Views>& pictures,
                                 const std::optional<Lazy<LearnedFeatures>>& features) {
  const Lazy<Views> mirrored = declare_mirrored(context, pictures);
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

/// The next coarser level's result at this level's size. Each level has its own matcher, so that it can be
/// right where the finer one is wrong over a large region.
std::optional<ResultMaps> declare_coarser_level(const StageContext& context, const LevelViews& views,
                                                std::vector<StageMap>& maps) {
  if (context.whole_moments != nullptr) {
    if (context.strip_prior == nullptr) return {};
    return ResultMaps{declare_upload(context, "prior", context.strip_prior->front()),
                      empty_stage<OutlierMap>(),
                      declare_upload(context, "prior confidence", context.strip_prior->back())};
  }
  if (!has_coarser_level(context.parameters, views.size)) return {};
  Parameters halved = shrunken_parameters(context.parameters, 2);
  halved.set(keys::kRefineMinConfidence, 0);
  const StageContext coarser{.cache = context.cache,
                             .device = context.device,
                             .parameters = context.cache.keep(std::move(halved)),
                             .level_scale = 2 * context.level_scale};
  return context.cache.with_suffix(" at 1/" + std::to_string(coarser.level_scale), [&] {
    const cv::Rect all({}, views.size);
    const LevelViews small = declare_shrunken(coarser, views, all, 2);
    LevelOutputs level = declare_level(coarser, small, {});
    std::ranges::copy_if(level.maps, std::back_inserter(maps),
                         [](const StageMap& map) { return map.scale > 1; });
    maps.push_back({stages::level(coarser.level_scale), level.result.disparity, false, coarser.level_scale});
    level.result.margin = empty_stage<Image<float>>();
    return declare_enlarged(coarser, level.result, small, views, all, 2);
  });
}

}  // namespace

Lazy<Views> declare_mirrored(const StageContext& context, const Lazy<Views>& pictures) {
  const auto turn = [&device = context.device](const Views& views) {
    return Views{mirror(device, views.right), mirror(device, views.left)};
  };
  return context.cache.stage(stages::kMirror, {}, turn, pictures);
}

Lazy<Views> declare_grey(const StageContext& context, const std::string& name, const Lazy<Views>& pictures) {
  const auto convert = [&device = context.device](const Views& views) {
    return Views{to_grey(device, views.left), to_grey(device, views.right)};
  };
  return context.cache.stage(name, {}, convert, pictures);
}

LevelOutputs declare_level(const StageContext& context, const LevelViews& views, LevelNeeds needs) {
  Device& device = context.device;
  const Parameters& p = context.parameters;
  const bool adjusts = matcher_of(p).has_volume && p.is_on(keys::kRefineDiscontinuity);
  const bool refines = p.refines();

  std::vector<StageMap> levels;
  const std::optional<ResultMaps> coarser = declare_coarser_level(context, views, levels);
  const Lazy<Views>& pictures = views.pictures;
  const auto grey = declare_grey(context, stages::kPrepare, pictures);
  const auto features = declare_features(context, grey);
  const MatcherOutputs matcher = matcher_of(p).declare(
      context, pictures, grey,
      {.features = features,
       .needs_confidence = (needs.confidence && !refines) || p.real(keys::kCheckUniqueness) > 0,
       .needs_sums = adjusts || needs.probes,
       .needs_candidates = needs.probes});
  auto outliers = declare_check(context, pictures, features, matcher.winners);

  if (views.masks.exists()) {
    const auto exclude = [&](const OutlierMap& classes, const Winners& winners, const Masks& valid) {
      return exclude_borders(device, classes, winners, valid.left, valid.right);
    };
    outliers =
        context.cache.stage(stages::kExcludeBorders, {}, exclude, outliers, matcher.winners, views.masks);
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
  if (views.masks.exists()) {
    const auto clear = [&](const DisparityMap& map, const Masks& valid) {
      return invalidate_border(device, map, valid.left);
    };
    disparity = context.cache.stage(stages::kClearBorders, {}, clear, disparity, views.masks);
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
  LevelOutputs outputs{{disparity, outliers}, outliers, matcher.winners, grey, matcher.sums, maps};
  if (needs.confidence) outputs.result.confidence = part_of(matcher.winners, &Winners::confidence);
  if (!refines) return outputs;
  std::ranges::copy(levels, std::back_inserter(outputs.maps));
  outputs.result =
      declare_refiner(context, {pictures, grey, features, disparity, outliers, coarser}, outputs.maps);
  return outputs;
}

}  // namespace vergence
