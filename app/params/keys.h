// The names by which code refers to parameters, so that a typo fails to compile. Users see the same keys.
#pragma once

#include <string_view>

namespace vergence {

struct Parameter;

/// Stands for the row of the parameter table that has this key.
struct Key {
  const char* name;

  operator const Parameter&() const;
};

/// One of the named values that a parameter can take.
struct Choice {
  Key key;
  std::string_view name;
};

namespace keys {

inline constexpr Key kWorkShrink{"work.shrink"};
inline constexpr Key kWorkCropX{"work.crop_x"};
inline constexpr Key kWorkCropY{"work.crop_y"};
inline constexpr Key kWorkCropWidth{"work.crop_width"};
inline constexpr Key kWorkCropHeight{"work.crop_height"};
inline constexpr Key kWorkIgnore{"work.ignore"};
inline constexpr Key kDepthNear{"depth.near"};
inline constexpr Key kDepthFar{"depth.far"};

inline constexpr Key kRangeMin{"range.min"};
inline constexpr Key kRangeCount{"range.count"};

inline constexpr Key kMatcher{"matcher"};

inline constexpr Key kPrepareEqualize{"prepare.equalize"};

inline constexpr Key kCostType{"cost.type"};
inline constexpr Key kCostWeights{"cost.weights"};
inline constexpr Key kCostLearnedGain{"cost.learned_gain"};
inline constexpr Key kCostCensusShare{"cost.census_share"};

inline constexpr Key kBpData{"bp.data"};
inline constexpr Key kBpColor{"bp.color"};

inline constexpr Key kCostCensusWidth{"cost.census_width"};
inline constexpr Key kCostCensusHeight{"cost.census_height"};
inline constexpr Key kCostAdWindow{"cost.ad_window"};
inline constexpr Key kCostAdLimit{"cost.ad_limit"};
inline constexpr Key kCostCensusLambda{"cost.census_lambda"};
inline constexpr Key kCostAdLambda{"cost.ad_lambda"};
inline constexpr Key kCostCap{"cost.cap"};

inline constexpr Key kBpDataCap{"bp.data_cap"};
inline constexpr Key kBpWeight{"bp.weight"};

inline constexpr Key kAggregatePassesBefore{"aggregate.passes_before"};
inline constexpr Key kAggregatePassesAfter{"aggregate.passes_after"};
inline constexpr Key kAggregateMaxArm{"aggregate.max_arm"};
inline constexpr Key kAggregateThreshold{"aggregate.threshold"};

inline constexpr Key kSgmEnabled{"sgm.enabled"};
inline constexpr Key kSgmPaths{"sgm.paths"};
inline constexpr Key kSgmP1{"sgm.p1"};
inline constexpr Key kSgmP2{"sgm.p2"};
inline constexpr Key kSgmEdgeRelax{"sgm.edge_relax"};
inline constexpr Key kSgmEdgeThreshold{"sgm.edge_threshold"};
inline constexpr Key kSgmEdgeDeviations{"sgm.edge_deviations"};
inline constexpr Key kSgmEdgeTest{"sgm.edge_test"};
inline constexpr Key kSgmBothRelax{"sgm.both_relax"};
inline constexpr Key kSgmGroundBias{"sgm.ground_bias"};

inline constexpr Key kBpJump{"bp.jump"};
inline constexpr Key kBpJumpCap{"bp.jump_cap"};
inline constexpr Key kBpEdgeRelax{"bp.edge_relax"};
inline constexpr Key kBpEdgeThreshold{"bp.edge_threshold"};
inline constexpr Key kBpLevels{"bp.levels"};
inline constexpr Key kBpIterations{"bp.iterations"};
inline constexpr Key kBpCandidates{"bp.candidates"};
inline constexpr Key kBpPrecision{"bp.precision"};

inline constexpr Key kCheckEnabled{"check.enabled"};
inline constexpr Key kCheckRightView{"check.right_view"};
inline constexpr Key kCheckTolerance{"check.tolerance"};
inline constexpr Key kCheckUniqueness{"check.uniqueness"};
inline constexpr Key kCheckSpeckleSize{"check.speckle_size"};

inline constexpr Key kFillVoteRounds{"fill.vote_rounds"};
inline constexpr Key kFillVoteArm{"fill.vote_arm"};
inline constexpr Key kFillVoteThreshold{"fill.vote_threshold"};
inline constexpr Key kFillMinVotes{"fill.min_votes"};
inline constexpr Key kFillMinShare{"fill.min_share"};
inline constexpr Key kFillOcclusions{"fill.occlusions"};
inline constexpr Key kFillMismatches{"fill.mismatches"};
inline constexpr Key kFillLargestGuess{"fill.largest_guess"};

inline constexpr Key kRefineSubpixel{"refine.subpixel"};
inline constexpr Key kRefineDiscontinuity{"refine.discontinuity"};
inline constexpr Key kRefineDiscontinuityThreshold{"refine.discontinuity_threshold"};

inline constexpr Key kFilterGuidedMedian{"filter.guided_median"};
inline constexpr Key kFilterGuidedFalloff{"filter.guided_falloff"};
inline constexpr Key kFilterMedian{"filter.median"};
inline constexpr Key kFilterSmoothing{"filter.smoothing"};
inline constexpr Key kFilterSigma{"filter.sigma"};
inline constexpr Key kFilterLimit{"filter.limit"};

inline constexpr Key kRefinePasses{"refine.passes"};
inline constexpr Key kRefineDetail{"refine.detail"};
inline constexpr Key kRefineMinConfidence{"refine.min_confidence"};
inline constexpr Key kRefineWeights{"refine.weights"};

inline constexpr Key kOpencvMode{"opencv.mode"};
inline constexpr Key kOpencvColor{"opencv.color"};
inline constexpr Key kOpencvBlockSize{"opencv.block_size"};
inline constexpr Key kOpencvP1{"opencv.p1"};
inline constexpr Key kOpencvP2{"opencv.p2"};
inline constexpr Key kOpencvPreFilterType{"opencv.pre_filter_type"};
inline constexpr Key kOpencvPreFilterSize{"opencv.pre_filter_size"};
inline constexpr Key kOpencvPreFilterCap{"opencv.pre_filter_cap"};
inline constexpr Key kOpencvTextureThreshold{"opencv.texture_threshold"};
inline constexpr Key kOpencvUniquenessRatio{"opencv.uniqueness_ratio"};
inline constexpr Key kOpencvDisp12MaxDiff{"opencv.disp12_max_diff"};
inline constexpr Key kOpencvSpeckleWindowSize{"opencv.speckle_window_size"};
inline constexpr Key kOpencvSpeckleRange{"opencv.speckle_range"};
inline constexpr Key kNetworkFile{"network.file"};
inline constexpr Key kNetworkValues{"network.values"};
inline constexpr Key kNetworkChannels{"network.channels"};
inline constexpr Key kNetworkLayout{"network.layout"};
inline constexpr Key kNetworkOrder{"network.order"};
inline constexpr Key kNetworkOutput{"network.output"};
inline constexpr Key kNetworkSign{"network.sign"};
inline constexpr Key kNetworkMultiple{"network.multiple"};
inline constexpr Key kNetworkFit{"network.fit"};
inline constexpr Key kNetworkCheck{"network.check"};
inline constexpr Key kNetworkTimeout{"network.timeout"};
inline constexpr Key kTemporalFrames{"temporal.frames"};
inline constexpr Key kObjectsRate{"objects.rate"};
inline constexpr Key kObjectsMinHeight{"objects.min_height"};
inline constexpr Key kObjectsReach{"objects.reach"};
inline constexpr Key kStixelsGround{"stixels.ground"};
inline constexpr Key kStixelsHeight{"stixels.height"};
inline constexpr Key kStixelsPitch{"stixels.pitch"};
inline constexpr Key kStixelsRoll{"stixels.roll"};
inline constexpr Key kStixelsWidth{"stixels.width"};
inline constexpr Key kStixelsPlainContrast{"stixels.plain_contrast"};
inline constexpr Key kStixelsGuessWeight{"stixels.guess_weight"};
inline constexpr Key kStixelsBlindHeight{"stixels.blind_height"};
inline constexpr Key kStixelsMargin{"stixels.margin"};
inline constexpr Key kStixelsReduce{"stixels.reduce"};
inline constexpr Key kStixelsDataWeight{"stixels.data_weight"};
inline constexpr Key kStixelsObjectSigma{"stixels.object_sigma"};
inline constexpr Key kStixelsGroundSigma{"stixels.ground_sigma"};
inline constexpr Key kStixelsSkySigma{"stixels.sky_sigma"};
inline constexpr Key kStixelsPOut{"stixels.p_out"};
inline constexpr Key kStixelsPOutSky{"stixels.p_out_sky"};
inline constexpr Key kStixelsThickness{"stixels.thickness"};
inline constexpr Key kStixelsHeightSigma{"stixels.height_sigma"};
inline constexpr Key kStixelsPitchSigma{"stixels.pitch_sigma"};
inline constexpr Key kStixelsPInvalidGround{"stixels.p_invalid_ground"};
inline constexpr Key kStixelsPInvalidObject{"stixels.p_invalid_object"};
inline constexpr Key kStixelsPInvalidSky{"stixels.p_invalid_sky"};
inline constexpr Key kStixelsBaseReach{"stixels.base_reach"};
inline constexpr Key kStixelsEpsilon{"stixels.epsilon"};
inline constexpr Key kStixelsDepthGap{"stixels.depth_gap"};
inline constexpr Key kStixelsPGround{"stixels.p_ground"};
inline constexpr Key kStixelsPOrder{"stixels.p_order"};
inline constexpr Key kStixelsPFloat{"stixels.p_float"};
inline constexpr Key kStixelsPSunk{"stixels.p_sunk"};

inline constexpr Key kSuperresScale{"superres.scale"};
inline constexpr Key kSuperresRadius{"superres.radius"};
inline constexpr Key kSuperresMotion{"superres.motion"};
inline constexpr Key kSuperresMotionFile{"superres.motion_file"};
inline constexpr Key kSuperresTolerance{"superres.tolerance"};
inline constexpr Key kSuperresMethod{"superres.method"};
inline constexpr Key kSuperresPsfSigma{"superres.psf_sigma"};
inline constexpr Key kSuperresLambda{"superres.lambda"};
inline constexpr Key kSuperresAlpha{"superres.alpha"};
inline constexpr Key kSuperresBtvAlpha{"superres.btv_alpha"};
inline constexpr Key kSuperresWindow{"superres.window"};
inline constexpr Key kSuperresStep{"superres.step"};
inline constexpr Key kSuperresIterations{"superres.iterations"};

}  // namespace keys

namespace choices {

inline constexpr Choice kMatcherSgm{keys::kMatcher, "sgm"};
inline constexpr Choice kMatcherBp{keys::kMatcher, "bp"};

inline constexpr Choice kMatcherOpencvSgbm{keys::kMatcher, "opencv-sgbm"};
inline constexpr Choice kMatcherOpencvBm{keys::kMatcher, "opencv-bm"};
inline constexpr Choice kMatcherNetwork{keys::kMatcher, "network"};
inline constexpr Choice kOpencvModeThreeWay{keys::kOpencvMode, "sgbm-3way"};
inline constexpr Choice kOpencvPreFilterTypeXsobel{keys::kOpencvPreFilterType, "xsobel"};
inline constexpr Choice kNetworkFitStretch{keys::kNetworkFit, "stretch"};
inline constexpr Choice kCostTypeCensus{keys::kCostType, "census"};
inline constexpr Choice kCostTypeAd{keys::kCostType, "ad"};
inline constexpr Choice kCostTypeAdCensus{keys::kCostType, "ad-census"};
inline constexpr Choice kCostTypeLearned{keys::kCostType, "learned"};

inline constexpr Choice kBpDataAd{keys::kBpData, "ad"};
inline constexpr Choice kBpDataCensus{keys::kBpData, "census"};

inline constexpr Choice kSgmEdgeTestLeft{keys::kSgmEdgeTest, "left"};
inline constexpr Choice kSgmEdgeTestBoth{keys::kSgmEdgeTest, "both"};

inline constexpr Choice kBpPrecision16Bit{keys::kBpPrecision, "16-bit"};
inline constexpr Choice kBpPrecisionFloat{keys::kBpPrecision, "float"};

inline constexpr Choice kCheckRightViewVolume{keys::kCheckRightView, "volume"};
inline constexpr Choice kCheckRightViewMatch{keys::kCheckRightView, "match"};

inline constexpr Choice kFilterSmoothingOff{keys::kFilterSmoothing, "off"};
inline constexpr Choice kFilterSmoothingThreshold{keys::kFilterSmoothing, "threshold"};
inline constexpr Choice kFilterSmoothingBilateral{keys::kFilterSmoothing, "bilateral"};

inline constexpr Choice kStixelsGroundFitted{keys::kStixelsGround, "fitted"};
inline constexpr Choice kStixelsGroundGiven{keys::kStixelsGround, "given"};

inline constexpr Choice kStixelsReduceMean{keys::kStixelsReduce, "mean"};
inline constexpr Choice kStixelsReduceMedian{keys::kStixelsReduce, "median"};

inline constexpr Choice kSuperresMotionAuto{keys::kSuperresMotion, "auto"};
inline constexpr Choice kSuperresMotionFlow{keys::kSuperresMotion, "flow"};
inline constexpr Choice kSuperresMotionTranslation{keys::kSuperresMotion, "translation"};
inline constexpr Choice kSuperresMotionAffine{keys::kSuperresMotion, "affine"};
inline constexpr Choice kSuperresMotionHomography{keys::kSuperresMotion, "homography"};
inline constexpr Choice kSuperresMotionFile{keys::kSuperresMotion, "file"};

inline constexpr Choice kSuperresMethodMap{keys::kSuperresMethod, "map"};
inline constexpr Choice kSuperresMethodBtv{keys::kSuperresMethod, "btv"};

}  // namespace choices
}  // namespace vergence
