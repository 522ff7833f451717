#include "app/params/rows.h"
#include "gpu/aggregate/arms.h"
#include "gpu/bp/bp.h"
#include "gpu/cost/absolute_difference.h"
#include "gpu/refine/guided_median.h"
#include "gpu/refine/median.h"
#include "gpu/runtime/limits.h"
#include "gpu/sequence/steady.h"
#include "gpu/sgm/sgm.h"

namespace vergence {
namespace {

// These say when a row applies. A row that does not is hidden, and left out of the cache's keys.
// clang-format off
bool uses_volume(const Parameters& p) { return p.is(choices::kMatcherSgm); }
bool uses_bp(const Parameters& p) { return p.is(choices::kMatcherBp); }
bool uses_learned_cost(const Parameters& p) { return uses_volume(p) && p.is(choices::kCostTypeLearned); }
bool uses_census(const Parameters& p) {
  return uses_bp(p) ? p.is(choices::kBpDataCensus) : uses_learned_cost(p) ? p.is_on(keys::kCostCensusShare) : !p.is(choices::kCostTypeAd);
}
bool uses_ad(const Parameters& p) { return uses_volume(p) && p.is(choices::kCostTypeAd); }
bool uses_ad_census(const Parameters& p) { return uses_volume(p) && p.is(choices::kCostTypeAdCensus); }
bool uses_sgm(const Parameters& p) { return uses_volume(p) && p.is_on(keys::kSgmEnabled); }
bool relaxes_sgm(const Parameters& p) { return uses_sgm(p) && (p.value(keys::kSgmEdgeRelax) > 1 || p.is(choices::kSgmEdgeTestBoth)); }
bool counts_edges_in_levels(const Parameters& p) { return relaxes_sgm(p) && !p.is_on(keys::kSgmEdgeDeviations); }
bool tests_both_edges(const Parameters& p) { return uses_sgm(p) && p.is(choices::kSgmEdgeTestBoth); }
bool aggregates(const Parameters& p) {
  return (uses_volume(p) && p.is_on(keys::kAggregatePassesBefore)) || (uses_sgm(p) && p.is_on(keys::kAggregatePassesAfter));
}
bool grows_arms(const Parameters& p) { return aggregates(p) && p.integer(keys::kAggregateMaxArm) > 1; }
bool uses_bp_ad(const Parameters& p) { return uses_bp(p) && p.is(choices::kBpDataAd); }
bool relaxes_bp(const Parameters& p) { return uses_bp(p) && p.value(keys::kBpEdgeRelax) > 1; }
bool checks(const Parameters& p) { return p.is_on(keys::kCheckEnabled); }
bool checks_volume(const Parameters& p) { return checks(p) && uses_volume(p); }
bool votes(const Parameters& p) { return p.is_on(keys::kFillVoteRounds); }
bool adjusts(const Parameters& p) { return uses_volume(p) && p.is_on(keys::kRefineDiscontinuity); }
bool guides(const Parameters& p) { return p.integer(keys::kFilterGuidedMedian) > 1; }
bool smooths(const Parameters& p) { return !p.is(choices::kFilterSmoothingOff); }
bool refines(const Parameters& p) { return p.refines(); }
bool searches_range(const Parameters& p) { return !p.is(choices::kMatcherNetwork); }
bool refines_shrunken(const Parameters& p) { return refines(p) && p.integer(keys::kWorkShrink) > 1; }
// clang-format on

}  // namespace

std::vector<Parameter> matching_rows() {
  // clang-format off
  return {
    {.key = keys::kRangeMin.name, .group = "Range", .label = "Lowest",
     .help = "The smallest disparity searched; negative for cameras that converge.",
     .unit = "px", .domain = with_slider(integers(-kMaxSide, kMaxSide), -128, 128), .initial = 0,
     .stage = Stage::Cost, .applies = searches_range},
    {.key = keys::kRangeCount.name, .group = "Range", .label = "Disparities",
     .help = "How many disparities are searched. Too few lose the nearest objects; more cost time.",
     .unit = "px", .domain = with_slider(integers(1, kMaxDisparityCount), 1, 512), .initial = 128,
     .stage = Stage::Cost, .applies = searches_range},

    {.key = keys::kWorkShrink.name, .group = "Limits", .label = "Shrink",
     .help = "Matches at a size this many times smaller, which is much quicker. Ranges and results stay in the input's pixels.",
     .domain = integers(1, 4), .initial = 1, .stage = Stage::Limits},
    {.key = keys::kDepthNear.name, .group = "Limits", .label = "Nearest",
     .help = "Sets the top of the range, and what is nearer is invalid. It needs a calibration. 0 is off.",
     .unit = "m", .domain = with_slider(reals(0, 1e6, 0.01), 0, 10), .initial = 0, .stage = Stage::Limits},
    {.key = keys::kDepthFar.name, .group = "Limits", .label = "Furthest",
     .help = "What is further is invalid. It needs a calibration. 0 is off.",
     .unit = "m", .domain = with_slider(reals(0, 1e6, 0.01), 0, 100), .initial = 0, .stage = Stage::Limits},
    {.key = keys::kWorkCropX.name, .group = "Limits", .label = "Crop left",
     .help = "The first column that is matched. Outside the crop, the map is invalid.",
     .unit = "px", .domain = with_slider(integers(0, kMaxSide), 0, 2000), .initial = 0, .stage = Stage::Limits},
    {.key = keys::kWorkCropY.name, .group = "Limits", .label = "Crop top",
     .help = "The first row that is matched.",
     .unit = "px", .domain = with_slider(integers(0, kMaxSide), 0, 2000), .initial = 0, .stage = Stage::Limits},
    {.key = keys::kWorkCropWidth.name, .group = "Limits", .label = "Crop width",
     .help = "How many columns are matched. 0 is all that follow.",
     .unit = "px", .domain = with_slider(integers(0, kMaxSide), 0, 2000), .initial = 0, .stage = Stage::Limits},
    {.key = keys::kWorkCropHeight.name, .group = "Limits", .label = "Crop height",
     .help = "How many rows are matched. 0 is all that follow.",
     .unit = "px", .domain = with_slider(integers(0, kMaxSide), 0, 2000), .initial = 0, .stage = Stage::Limits},
    {.key = keys::kWorkIgnore.name, .group = "Limits", .label = "Mask",
     .help = "A picture of the left view's shape. Its white pixels, such as a bonnet, are not matched and are invalid.",
     .domain = a_file(), .initial = 0, .stage = Stage::Limits},

    {.key = keys::kMatcher.name, .group = "Cost", .label = "Matcher",
     .help = "Semi-global matching is fast; belief propagation needs little memory at any range. The others are not ours, and their maps stay as they are.",
     .domain = one_of({choices::kMatcherSgm, choices::kMatcherBp, choices::kMatcherOpencvSgbm, choices::kMatcherOpencvBm, choices::kMatcherNetwork}), .initial = 0, .stage = Stage::Layout},
    {.key = keys::kPrepareEqualize.name, .group = "Cost", .label = "Equalise histograms",
     .help = "Evens out exposure between the views, which matters to absolute differences.",
     .domain = on_or_off(), .initial = 0, .stage = Stage::Layout},
    {.key = keys::kCostType.name, .group = "Cost", .label = "Type",
     .help = "Census ignores exposure; absolute differences (ad) need equal exposure; learned is the most accurate.",
     .domain = one_of({choices::kCostTypeCensus, choices::kCostTypeAd, choices::kCostTypeAdCensus, choices::kCostTypeLearned}), .initial = 0, .stage = Stage::Cost,
     .applies = uses_volume},
    {.key = keys::kCostWeights.name, .group = "Cost", .label = "Weights",
     .help = "A network that you have trained; without one, the bundled network is used.",
     .domain = a_file(), .initial = 0, .stage = Stage::Cost, .applies = uses_learned_cost},
    {.key = keys::kCostLearnedGain.name, .group = "Cost", .label = "Gain",
     .help = "The cost of two unrelated pixels, before the cap. Higher makes slight differences count.",
     .domain = with_slider(integers(1, 1000), 10, 150), .initial = 40, .stage = Stage::Cost, .applies = uses_learned_cost},
    {.key = keys::kCostCensusShare.name, .group = "Cost", .label = "Census share",
     .help = "Mixes in the census cost, which keeps thin things and outlines sharper.",
     .domain = reals(0, 0.9, 0.05), .initial = 0, .stage = Stage::Cost, .applies = uses_learned_cost},
    {.key = keys::kBpData.name, .group = "Cost", .label = "Type",
     .help = "Census ignores exposure; absolute differences (ad) need equal exposure.",
     .domain = one_of({choices::kBpDataAd, choices::kBpDataCensus}), .initial = 0, .stage = Stage::Cost, .applies = uses_bp},
    {.key = keys::kBpColor.name, .group = "Cost", .label = "Compare colours",
     .help = "Takes the differences of all three channels, where both views have them.",
     .domain = on_or_off(), .initial = 1, .stage = Stage::Cost, .applies = uses_bp_ad},
    {.key = keys::kCostCensusWidth.name, .group = "Cost", .label = "Window width",
     .help = "A wider window is steadier in weak texture, and fattens objects.",
     .unit = "px", .domain = integers(3, kMaxCensusSide, 2), .initial = 9, .stage = Stage::Cost,
     .applies = uses_census},
    {.key = keys::kCostCensusHeight.name, .group = "Cost", .label = "Window height",
     .help = "A taller window is steadier in weak texture, and worse on floors and roads.",
     .unit = "px", .domain = integers(3, kMaxCensusSide, 2), .initial = 7, .stage = Stage::Cost,
     .applies = uses_census},
    {.key = keys::kCostAdWindow.name, .group = "Cost", .label = "Window",
     .help = "A larger window averages out noise, and fattens objects.",
     .unit = "px", .domain = integers(1, kMaxAdWindow, 2), .initial = 9, .stage = Stage::Cost,
     .applies = uses_ad},
    {.key = keys::kCostAdLimit.name, .group = "Cost", .label = "Full cost at",
     .help = "The mean difference that costs the maximum. Lower makes faint texture count.",
     .unit = "levels", .domain = with_slider(integers(1, 255), 1, 100), .initial = 30, .stage = Stage::Cost,
     .applies = uses_ad},
    {.key = keys::kCostCensusLambda.name, .group = "Cost", .label = "Census λ",
     .help = "Lower gives the census more say.",
     .unit = "bits", .domain = reals(1, 100, 1), .initial = 30, .stage = Stage::Cost,
     .applies = uses_ad_census},
    {.key = keys::kCostAdLambda.name, .group = "Cost", .label = "Difference λ",
     .help = "Lower gives the grey difference more say.",
     .unit = "levels", .domain = reals(1, 100, 1), .initial = 10, .stage = Stage::Cost,
     .applies = uses_ad_census},
    {.key = keys::kCostCap.name, .group = "Cost", .label = "Cap",
     .help = "Costs above this count the same, so one bad pixel weighs less. 63 is off, as ad-census prefers.",
     .domain = integers(1, kMaxCost), .initial = 20, .stage = Stage::Cost, .applies = uses_volume},
    {.key = keys::kBpDataCap.name, .group = "Cost", .label = "Cap",
     .help = "Differences above this count the same, so one bad pixel weighs less.",
     .domain = with_slider(integers(1, 255), 1, 100), .initial = 30, .stage = Stage::Cost,
     .applies = uses_bp},
    {.key = keys::kBpWeight.name, .group = "Cost", .label = "Weight",
     .help = "Higher trusts the images more, and smoothness less.",
     .unit = "×", .domain = with_slider(reals(0.05, 16, 0.05), 0.05, 4), .initial = 1, .stage = Stage::Cost,
     .applies = uses_bp},

    {.key = keys::kAggregatePassesBefore.name, .group = "Aggregation", .label = "Passes before",
     .help = "Averages costs over regions of like grey before SGM, which calms noise. 0 is off.",
     .domain = integers(0, 16), .initial = 0, .stage = Stage::Layout, .applies = uses_volume},
    {.key = keys::kAggregatePassesAfter.name, .group = "Aggregation", .label = "Passes after",
     .help = "Averages the summed costs after SGM, which removes streaks. 0 is off.",
     .domain = integers(0, 16), .initial = 0, .stage = Stage::Layout, .applies = uses_sgm},
    {.key = keys::kAggregateMaxArm.name, .group = "Aggregation", .label = "Longest arm",
     .help = "How far a region reaches. Long arms flatten slopes; 1 is a fast 3×3 mean.",
     .unit = "px", .domain = integers(1, kMaxArm), .initial = 3, .stage = Stage::Aggregate,
     .applies = aggregates},
    {.key = keys::kAggregateThreshold.name, .group = "Aggregation", .label = "Arm threshold",
     .help = "An arm stops at this grey difference. Lower keeps regions within outlines.",
     .unit = "levels", .domain = with_slider(integers(1, 255), 1, 100), .initial = 20,
     .stage = Stage::Aggregate, .applies = grows_arms},

    {.key = keys::kSgmEnabled.name, .group = "Penalties", .label = "Semi-global matching",
     .help = "Makes neighbours agree. Without it, each pixel takes its own cheapest disparity.",
     .domain = on_or_off(), .initial = 1, .stage = Stage::Optimise, .applies = uses_volume},
    {.key = keys::kSgmPaths.name, .group = "Penalties", .label = "Paths",
     .help = "Eight adds the diagonals: fewer streaks, for more time and memory.",
     .domain = integers(4, 8, 4), .initial = 4, .stage = Stage::Optimise, .applies = uses_sgm},
    {.key = keys::kSgmP1.name, .group = "Penalties", .label = "P1",
     .help = "The price of a one-pixel step in disparity. Higher is smoother, and terraces slopes.",
     .domain = with_slider(integers(0, kMaxPenalty), 0, 120), .initial = 20, .stage = Stage::Optimise,
     .applies = uses_sgm},
    {.key = keys::kSgmP2.name, .group = "Penalties", .label = "P2",
     .help = "The price of a larger jump. Higher removes noise, then thin objects. Over 192 is slower.",
     .domain = with_slider(integers(0, kMaxPenalty), 0, 400), .initial = 140, .stage = Stage::Optimise,
     .applies = uses_sgm},
    {.key = keys::kSgmEdgeRelax.name, .group = "Penalties", .label = "Edge relaxation",
     .help = "Divides the penalties at an edge. Higher follows outlines more closely, and texture too.",
     .unit = "×", .domain = reals(1, 16, 0.1), .initial = 3, .stage = Stage::Optimise, .applies = uses_sgm},
    {.key = keys::kSgmEdgeThreshold.name, .group = "Penalties", .label = "Edge threshold",
     .help = "An intensity step this large is an edge, where disparity may jump more cheaply.",
     .unit = "levels", .domain = with_slider(integers(1, 255), 1, 100), .initial = 12,
     .stage = Stage::Optimise, .applies = counts_edges_in_levels},
    {.key = keys::kSgmEdgeDeviations.name, .group = "Penalties", .label = "Relative threshold",
     .help = "Sets the edge threshold in standard deviations of the image, to follow its contrast. 0 is off.",
     .unit = "σ", .domain = reals(0, 3, 0.05), .initial = 0, .stage = Stage::Optimise, .applies = relaxes_sgm},
    {.key = keys::kSgmEdgeTest.name, .group = "Penalties", .label = "Edges in",
     .help = "Whether the right image is tested for an edge too, which is slower.",
     .domain = one_of({choices::kSgmEdgeTestLeft, choices::kSgmEdgeTestBoth}), .initial = 0, .stage = Stage::Optimise, .applies = uses_sgm},
    {.key = keys::kSgmBothRelax.name, .group = "Penalties", .label = "At two edges",
     .help = "Divides the penalties once more where both images have an edge.",
     .unit = "×", .domain = reals(1, 16, 0.1), .initial = 2.5, .stage = Stage::Optimise,
     .applies = tests_both_edges},
    {.key = keys::kSgmGroundBias.name, .group = "Penalties", .label = "Ground bias",
     .help = "Makes it cheaper for disparity to grow down the image, as on floors and roads. 1 is off.",
     .unit = "×", .domain = reals(1, 8, 0.05), .initial = 1, .stage = Stage::Optimise, .applies = uses_sgm},

    {.key = keys::kBpJump.name, .group = "Propagation", .label = "Jump",
     .help = "The price of each pixel of difference between neighbours. Higher is smoother.",
     .domain = with_slider(reals(0, 1000, 0.5), 0, 60), .initial = 10, .stage = Stage::Cost,
     .applies = uses_bp},
    {.key = keys::kBpJumpCap.name, .group = "Propagation", .label = "Jump cap",
     .help = "The most that a jump costs. Higher removes noise, then thin objects.",
     .domain = with_slider(reals(0, 4000, 1), 0, 400), .initial = 160, .stage = Stage::Cost,
     .applies = uses_bp},
    {.key = keys::kBpEdgeRelax.name, .group = "Propagation", .label = "Edge relaxation",
     .help = "Divides both prices at an image edge, on the finest level. 1 is off.",
     .unit = "×", .domain = reals(1, 16, 0.1), .initial = 1, .stage = Stage::Cost, .applies = uses_bp},
    {.key = keys::kBpEdgeThreshold.name, .group = "Propagation", .label = "Edge threshold",
     .help = "An intensity step this large is an edge, where disparity may jump more cheaply.",
     .unit = "levels", .domain = with_slider(integers(1, 255), 1, 100), .initial = 16, .stage = Stage::Cost,
     .applies = relaxes_bp},
    {.key = keys::kBpLevels.name, .group = "Propagation", .label = "Levels",
     .help = "More levels carry evidence further into plain areas.",
     .domain = integers(2, kMaxBpLevels), .initial = 4, .stage = Stage::Cost, .applies = uses_bp},
    {.key = keys::kBpIterations.name, .group = "Propagation", .label = "Iterations",
     .help = "On each level. More settle the result, and cost time.",
     .domain = integers(0, 64), .initial = 8, .stage = Stage::Cost, .applies = uses_bp},
    {.key = keys::kBpCandidates.name, .group = "Propagation", .label = "Candidates",
     .help = "Disparities kept for each pixel. More keep small objects; time grows with the square.",
     .domain = integers(1, kMaxBpCandidates), .initial = 4, .stage = Stage::Cost, .applies = uses_bp},
    {.key = keys::kBpPrecision.name, .group = "Propagation", .label = "Messages",
     .help = "Floats keep fractions and never saturate, for twice the memory.",
     .domain = one_of({choices::kBpPrecision16Bit, choices::kBpPrecisionFloat}), .initial = 0, .stage = Stage::Cost, .applies = uses_bp},

    {.key = keys::kCheckEnabled.name, .group = "Outliers", .label = "Left-right check",
     .help = "Finds the pixels on which the two views disagree.",
     .domain = on_or_off(), .initial = 1, .stage = Stage::Check},
    {.key = keys::kCheckRightView.name, .group = "Outliers", .label = "Right view from",
     .help = "The same volume, or a second match: that finds more outliers, in twice the time.",
     .domain = one_of({choices::kCheckRightViewVolume, choices::kCheckRightViewMatch}), .initial = 0, .stage = Stage::Check, .applies = checks_volume},
    {.key = keys::kCheckTolerance.name, .group = "Outliers", .label = "Tolerance",
     .help = "How far the two views may disagree. Lower marks more outliers.",
     .unit = "px", .domain = integers(0, 16), .initial = 1, .stage = Stage::Check, .applies = checks},
    {.key = keys::kCheckUniqueness.name, .group = "Outliers", .label = "Uniqueness",
     .help = "Pixels with a lower confidence become mismatches. 0 is off.",
     .domain = reals(0, 1, 0.01), .initial = 0, .stage = Stage::Check},
    {.key = keys::kCheckSpeckleSize.name, .group = "Outliers", .label = "Speckle size",
     .help = "Isolated patches smaller than this become mismatches. 0 is off.",
     .unit = "px", .domain = with_slider(integers(0, 10000), 0, 1000), .initial = 50,
     .stage = Stage::Check},

    {.key = keys::kFillVoteRounds.name, .group = "Fill", .label = "Voting rounds",
     .help = "Lets regions of like grey vote on their outliers; each round reaches further. 0 is off.",
     .domain = integers(0, 8), .initial = 0, .stage = Stage::Vote},
    {.key = keys::kFillVoteArm.name, .group = "Fill", .label = "Voting arm",
     .help = "How far a voting region reaches.",
     .unit = "px", .domain = integers(2, kMaxArm), .initial = 15, .stage = Stage::Vote, .applies = votes},
    {.key = keys::kFillVoteThreshold.name, .group = "Fill", .label = "Arm threshold",
     .help = "A voting region stops at this grey difference.",
     .unit = "levels", .domain = with_slider(integers(1, 255), 1, 100), .initial = 20, .stage = Stage::Vote,
     .applies = votes},
    {.key = keys::kFillMinVotes.name, .group = "Fill", .label = "Votes needed",
     .help = "A region with no more voters than this decides nothing.",
     .domain = with_slider(integers(0, 4000), 0, 200), .initial = 20, .stage = Stage::Vote,
     .applies = votes},
    {.key = keys::kFillMinShare.name, .group = "Fill", .label = "Share needed",
     .help = "The winner must have more than this share of the votes.",
     .domain = reals(0, 0.99, 0.01), .initial = 0.4, .stage = Stage::Vote, .applies = votes},
    {.key = keys::kFillOcclusions.name, .group = "Fill", .label = "Fill occlusions",
     .help = "Gives pixels that the right camera cannot see the background's disparity. Off leaves them invalid.",
     .domain = on_or_off(), .initial = 1, .stage = Stage::Fill, .applies = checks},
    {.key = keys::kFillMismatches.name, .group = "Fill", .label = "Fill mismatches",
     .help = "Gives mismatched pixels the median of their surroundings. Off leaves them invalid.",
     .domain = on_or_off(), .initial = 1, .stage = Stage::Fill},
    {.key = keys::kFillLargestGuess.name, .group = "Fill", .label = "Largest guess",
     .help = "A plain region that covers more of the picture, and that no matched outline holds, has no evidence and is left invalid. 100 fills everything.",
     .unit = "%", .domain = reals(0, kGuessEverything, 0.1), .initial = 0.4, .stage = Stage::PlainRegions},

    {.key = keys::kRefineSubpixel.name, .group = "Filters", .label = "Subpixel",
     .help = "Interpolates between whole disparities, which smooths terraces.",
     .domain = on_or_off(), .initial = 1, .stage = Stage::Subpixel},
    {.key = keys::kRefineDiscontinuity.name, .group = "Filters", .label = "Adjust discontinuities",
     .help = "Moves filled pixels at a depth edge to the side that costs less.",
     .domain = on_or_off(), .initial = 0, .stage = Stage::Layout, .applies = uses_volume},
    {.key = keys::kRefineDiscontinuityThreshold.name, .group = "Filters", .label = "Edge slope",
     .help = "Disparity that changes faster than this from pixel to pixel is an edge.",
     .unit = "px", .domain = reals(0.1, 16, 0.1), .initial = 1, .stage = Stage::Discontinuity,
     .applies = adjusts},
    {.key = keys::kFilterGuidedMedian.name, .group = "Filters", .label = "Guided median",
     .help = "Pulls depth edges onto the image's edges, over a window of this size. 1 is off.",
     .unit = "px", .domain = integers(1, kMaxGuidedWindow, 2), .initial = 1, .stage = Stage::GuidedMedian},
    {.key = keys::kFilterGuidedFalloff.name, .group = "Filters", .label = "Colour falloff",
     .help = "Lower listens only to neighbours of nearly the same colour.",
     .unit = "levels", .domain = reals(1, 100, 1), .initial = 15, .stage = Stage::GuidedMedian,
     .applies = guides},
    {.key = keys::kFilterMedian.name, .group = "Filters", .label = "Median",
     .help = "A larger window removes more noise, and rounds corners. 1 is off.",
     .unit = "px", .domain = integers(1, kMaxMedianWindow, 2), .initial = 5, .stage = Stage::Median},
    {.key = keys::kFilterSmoothing.name, .group = "Filters", .label = "Smoothing",
     .help = "Evens out surfaces but not depth edges, by a hard threshold or a soft one.",
     .domain = one_of({choices::kFilterSmoothingOff, choices::kFilterSmoothingThreshold, choices::kFilterSmoothingBilateral}), .initial = 0, .stage = Stage::Smooth},
    {.key = keys::kFilterSigma.name, .group = "Filters", .label = "Smoothing σ",
     .help = "Higher smooths over a larger area, and takes longer.",
     .unit = "px", .domain = reals(0.3, 12, 0.1), .initial = 3, .stage = Stage::Smooth, .applies = smooths},
    {.key = keys::kFilterLimit.name, .group = "Filters", .label = "Depth limit",
     .help = "Neighbours that differ by more are left out; for the bilateral form this is a σ.",
     .unit = "px", .domain = reals(0.1, 16, 0.1), .initial = 2, .stage = Stage::Smooth, .applies = smooths},

    {.key = keys::kRefinePasses.name, .group = "Refining network", .label = "Passes",
     .help = "Each pass of the network sharpens outlines and repairs plain areas. Where it works from coarse to fine, each level has one fewer. 0 is off.",
     .domain = integers(0, 8), .initial = 0, .stage = Stage::Layout},
    {.key = keys::kRefineDetail.name, .group = "Refining network", .label = "Restore detail",
     .help = "Where the shrunken network is unsure, a census match at full size decides within its margin. It brings back thin things.",
     .domain = on_or_off(), .initial = 0, .stage = Stage::Layout, .applies = refines_shrunken},
    {.key = keys::kRefineMinConfidence.name, .group = "Refining network", .label = "Least confidence",
     .help = "Pixels that the network is less sure of become invalid, which gives a hole in place of a guess. 0 is off.",
     .domain = reals(0, 0.99, 0.01), .initial = 0, .stage = Stage::DropDoubtful, .applies = refines},
    {.key = keys::kRefineWeights.name, .group = "Refining network", .label = "Weights",
     .help = "A refining network that you have trained or fine-tuned; without one, the bundled network is used.",
     .domain = a_file(), .initial = 0, .stage = Stage::Layout, .applies = refines},

    {.key = keys::kTemporalFrames.name, .group = "Over time", .label = "Earlier frames",
     .help = "So many earlier frames of a sequence steady the map, with the camera's motion taken out. 0 is off.",
     .domain = integers(0, kMaxEarlierFrames), .initial = 0, .stage = Stage::Temporal},
  };
  // clang-format on
}

}  // namespace vergence
