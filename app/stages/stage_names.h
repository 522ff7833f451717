// The names of the cached stages, as the window's Stages panel and `bench` show them.
#pragma once

#include <string>

namespace vergence::stages {

/// Stages whose names start with this copy inputs to the device. They are left out of the times.
inline const std::string kUpload = "upload";
inline const std::string kUploadWeights = kUpload + " weights";

inline const std::string kEqualise = "equalise";
inline const std::string kPrepare = "prepare";
inline const std::string kMasks = "masks";
inline const std::string kFeatures = "features";
inline const std::string kCost = "cost";
inline const std::string kAggregate = "aggregate";
inline const std::string kOptimise = "optimise";
inline const std::string kSum = "sum";
inline const std::string kAggregateAgain = "aggregate again";
inline const std::string kSelect = "select";
inline const std::string kBp = "bp";
inline const std::string kMirror = "mirror";
inline const std::string kCheck = "check";
inline const std::string kExcludeBorders = "exclude borders";
inline const std::string kSubpixel = "subpixel";
inline const std::string kVote = "vote";
inline const std::string kFill = "fill";
inline const std::string kClearBorders = "clear borders";
inline const std::string kDiscontinuity = "discontinuity";
inline const std::string kGuidedMedian = "guided median";
inline const std::string kMedian = "median";
inline const std::string kSmooth = "smooth";
inline const std::string kRefinerFeatures = "refiner features";
inline const std::string kSimilarity = "similarity";
inline const std::string kAppearance = "appearance";
inline const std::string kCloseHoles = "close holes";
inline const std::string kDropDoubtful = "drop doubtful";
inline const std::string kPlainRegions = "plain regions";
inline const std::string kLimitConfidence = "limit confidence";
inline const std::string kShrink = "shrink";
inline const std::string kShrinkMasks = "shrink masks";
inline const std::string kEnlarge = "enlarge";
inline const std::string kDetail = "detail";
inline const std::string kPrior = "prior";
inline const std::string kLimits = "limits";
inline const std::string kConfidence = "confidence";
inline const std::string kMargin = "margin";
inline const std::string kGround = "ground";
inline const std::string kStixels = "stixels";
inline const std::string kEarlierFrames = "earlier frames";
inline const std::string kMotion = "motion";
inline const std::string kTemporal = "temporal";
inline const std::string kFlicker = "flicker";
inline const std::string kObjects = "objects";

/// The refining network has a stage for each pass: "pass 1", "pass 2" and so on.
inline std::string pass(int number) {
  return "pass " + std::to_string(number);
}

inline bool is_pass(const std::string& stage) {
  return stage.starts_with("pass ");
}

/// The result of a coarser level of the pyramid: "level 1/2", "level 1/4" and so on.
inline std::string level(int scale) {
  return "level 1/" + std::to_string(scale);
}

inline bool is_level(const std::string& stage) {
  return stage.starts_with("level ");
}

}  // namespace vergence::stages
