// Where one disparity map is better than another, against the truth.
#pragma once

#include "app/core/stereo_pair.h"
#include "app/evaluate/evaluation.h"

namespace vergence {

/// A pixel is wrong if its error is above both of these.
struct WrongBeyond {
  double pixels;
  double share_of_truth = 0;
};

/// The rules of the first scores in kMetrics, in their order.
inline constexpr std::array<WrongBeyond, 6> kWrongRules = {{{3, 0.05}, {0.5}, {1}, {2}, {3}, {4}}};

enum class PixelVerdict : uint8_t { BothRight, BothWrong, Better, Worse, Unscored };

inline constexpr std::array<std::string_view, 4> kVerdictNames = {"both right", "both wrong", "better",
                                                                  "worse"};

struct Verdicts {
  cv::Mat1b classes;
  std::array<double, kVerdictNames.size()> shares{};  ///< In percent of the pixels of the headline score.
};

/// Compares two maps that were scored against the same truth. The share that got worse, minus the share that
/// got better, is the change in the rule's headline score.
Verdicts judge_change(const Evaluation& before, const Evaluation& now, WrongBeyond rule);

cv::Vec3b verdict_color(PixelVerdict verdict);

/// The left image shows dimly where both are right, and more dimly where nothing is scored.
cv::Mat3b render_verdicts(const Verdicts& verdicts, const HostPicture& left);

}  // namespace vergence
