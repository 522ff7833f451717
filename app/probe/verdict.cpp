#include "app/probe/verdict.h"

#include <fmt/format.h>

#include "app/probe/advice.h"
#include "app/probe/evidence.h"
#include "app/stages/stage_names.h"

namespace vergence {
namespace {

std::string disparity_text(float value) {
  return std::isfinite(value) ? fmt::format("{:.2f}", value) : "–";
}

bool is_outlier(const ProbeReading& reading) {
  return reading.probe.outlier_class != kConsistent;
}

bool is_filling(const std::string& stage) {
  return stage == stages::kFill || stage == stages::kVote;
}

bool is_filtered(const PixelProbe::Value& value) {
  return std::isfinite(value.disparity) && !is_filling(value.stage) && value.stage != stages::kSubpixel;
}

std::string step_name(const std::string& stage) {
  if (is_filling(stage)) return "filling from its neighbours";
  if (stage == stages::kSubpixel) return "subpixel interpolation";
  if (stages::is_pass(stage)) return "the network's " + stage;
  return "the " + (stage == stages::kSmooth ? "smoothing" : stage) + " filter";
}

/// What became of a pixel that the check threw out.
std::string outlier_outcome_text(const ProbeReading& reading) {
  return std::isfinite(reading.disparity) ? "its value is a guess from its neighbours"
                                          : "it was left invalid";
}

std::string ambiguity_text(const CostCurve& raw) {
  return raw.is_flat() ? "No disparity matches better than any other"
                       : "The texture is weak or repeats, so several disparities look alike";
}

Verdict judge_right(const ProbeReading& reading, const CostCurve& raw) {
  if (const PixelProbe::Value* repair = last_crossing(reading.probe, reading.truth)) {
    if (agree(static_cast<float>(reading.probe.winner), reading.truth)) {
      const PixelProbe::Value& spoiled = *crossings(reading.probe, reading.truth).front();
      return {Cause::Repaired,
              fmt::format("Matching was right with {}, but {} moved it to {}, and {} put that right.",
                          reading.probe.winner, step_name(spoiled.stage), disparity_text(spoiled.disparity),
                          step_name(repair->stage))};
    }
    if (repair->stage != stages::kSubpixel) {
      return {Cause::Repaired, fmt::format("Matching chose {}, but {} put that right.", reading.probe.winner,
                                           step_name(repair->stage))};
    }
  }
  if (!raw.favours(reading.truth)) {
    return {Cause::Overruled,
            fmt::format("On its own it would match at {}, but smoothing made it follow its neighbours.",
                        raw.best())};
  }
  if (raw.is_ambiguous())
    return {Cause::Ambiguous, ambiguity_text(raw) + ", but its neighbours chose the true one."};
  return {Cause::Clear, "The raw cost has one clear minimum, at the truth."};
}

/// The causes that no matcher could have overcome.
std::optional<Verdict> judge_unmatchable(const ProbeReading& reading) {
  const DisparityRange range = reading.parameters.range();
  const bool is_below = reading.truth < static_cast<float>(range.min);
  if (is_below || reading.truth > static_cast<float>(range.max())) {
    return Verdict{
        Cause::OutOfRange,
        fmt::format("The truth lies outside the disparities searched, {} to {}.", range.min, range.max()),
        advice_to_widen(is_below)};
  }
  const int column = reading.column() - static_cast<int>(std::lround(reading.truth));
  const bool is_beyond = column < 0 || column >= reading.image_width;
  if (!is_beyond && !reading.is_hidden) return std::nullopt;
  const std::string reason = is_beyond ? "Its match lies beyond the edge of the right image"
                                       : "Something nearer hides it from the right camera";
  return Verdict{is_beyond ? Cause::OutOfSight : Cause::Occluded,
                 reason + (is_outlier(reading) ? ", so " + outlier_outcome_text(reading) + "."
                                               : ", and no check caught the false match."),
                 is_outlier(reading) ? advice_to_fill(reading) : advice_to_reject_more(reading.parameters)};
}

Verdict judge_spoiled(const ProbeReading& reading, const PixelProbe::Value& spoiled) {
  if (spoiled.stage == stages::kSubpixel) {
    return {Cause::Fraction,
            fmt::format("The winner, {}, is next to the truth, but the curve leans the other way.",
                        reading.probe.winner),
            advice_for_slopes()};
  }
  if (!is_filtered(spoiled)) {
    return {Cause::Rejected,
            "The match was right, but it was thrown out as an outlier, and " + outlier_outcome_text(reading) +
                ".",
            advice_to_reject_less(reading.parameters)};
  }
  return {Cause::Filtered,
          fmt::format("It was right until {} moved it to {}.", step_name(spoiled.stage),
                      disparity_text(spoiled.disparity)),
          advice_to_filter_less(spoiled.stage)};
}

Verdict judge_mismatch(const ProbeReading& reading, const CostCurve& raw) {
  const int winner = reading.probe.winner;
  const bool is_close = std::abs(static_cast<float>(winner) - reading.truth) <= 3;
  if (!raw.covers(reading.truth)) {
    return {Cause::NoCandidate, "The truth was dropped on a coarser level, and is not among the candidates.",
            advice_for_candidates()};
  }
  if (!raw.favours(reading.truth)) {
    return {
        Cause::Misled,
        fmt::format("The images look more alike at {} than at the truth, as at a depth edge, on a reflection "
                    "or in noise.",
                    raw.best()),
        advice_for_cost()};
  }
  if (raw.is_ambiguous()) {
    return {Cause::Ambiguous, ambiguity_text(raw) + fmt::format(", and {} won.", winner),
            advice_to_smooth_more(reading.parameters)};
  }
  return {Cause::Overruled,
          fmt::format("The raw cost is right, but smoothing overruled it: its neighbours pulled it to {}.",
                      winner),
          advice_to_smooth_less(is_close)};
}

Verdict judge_wrong(const ProbeReading& reading, const CostCurve& raw) {
  const PixelProbe::Value* spoiled = last_crossing(reading.probe, reading.truth);
  // Filling can get right what cannot be matched, and then the filter that undid it is to blame.
  if (spoiled == nullptr || !is_filtered(*spoiled)) {
    if (std::optional<Verdict> verdict = judge_unmatchable(reading)) return *verdict;
  }
  if (spoiled != nullptr) return judge_spoiled(reading, *spoiled);
  Verdict verdict = judge_mismatch(reading, raw);
  if (is_outlier(reading))
    verdict.why += " It was caught as an outlier, and " + outlier_outcome_text(reading) + ".";
  return verdict;
}

Verdict judge_without_truth(const ProbeReading& reading, const CostCurve& raw) {
  const PixelProbe& probe = reading.probe;
  const auto winner = static_cast<float>(probe.winner);
  if (probe.winner == reading.parameters.range().max()) {
    return {Cause::OutOfRange, "The winner is the last disparity searched, so the true one may lie beyond.",
            advice_to_widen(false)};
  }
  if (probe.outlier_class == kOccluded) {
    return {Cause::Occluded,
            "Nothing in the right view matches back to it, so " + outlier_outcome_text(reading) + ".",
            advice_to_fill(reading)};
  }
  if (is_outlier(reading)) {
    return {Cause::Rejected,
            "Its match was thrown out as an outlier, so " + outlier_outcome_text(reading) + ".",
            advice_to_smooth_more(reading.parameters)};
  }
  const PixelProbe::Value* moved = last_crossing(probe, winner);
  if (moved != nullptr && !agree(reading.disparity, winner)) {
    return {Cause::Filtered,
            fmt::format("Matching chose {}, and {} moved it.", probe.winner, step_name(moved->stage)),
            advice_to_filter_less(moved->stage)};
  }
  if (raw.is_ambiguous()) {
    return {Cause::Ambiguous, ambiguity_text(raw) + ", and its neighbours decided.",
            advice_to_smooth_more(reading.parameters)};
  }
  if (raw.favours(winner))
    return {Cause::Clear, "The raw cost has one clear minimum, and its neighbours agree."};
  return {Cause::Overruled,
          fmt::format("On its own it would match at {}, but smoothing made it follow its neighbours.",
                      raw.best()),
          advice_to_smooth_less(std::abs(raw.best() - probe.winner) <= 3)};
}

Verdict judge_without_costs(const ProbeReading& reading) {
  if (!std::isfinite(reading.disparity)) {
    return {Cause::Rejected,
            "The matcher left a hole here.",
            {{keys::kOpencvUniquenessRatio, "lowering %1"}, {keys::kOpencvDisp12MaxDiff, "raising %1"}}};
  }
  return {is_outlier(reading) ? Cause::Rejected : Cause::NoCosts,
          is_outlier(reading) ? "The map of the right view does not agree with it."
                              : "This matcher gives only its map, so there are no costs to explain it."};
}

}  // namespace

Verdict judge(const ProbeReading& reading) {
  if (!reading.has_image) return {Cause::NoImage, "Rectification left no image here."};
  if (reading.probe.is_left_out) return {Cause::NoImage, "The mask or a limit in metres leaves it out."};
  if (reading.is_blown_out && !(reading.has_truth() && agree(reading.disparity, reading.truth))) {
    return {Cause::BlownOut, fmt::format("The picture is blown out here, so there is nothing to match, and "
                                         "{}. Only a shorter exposure helps.",
                                         outlier_outcome_text(reading))};
  }
  if (reading.probe.outlier_class == kNoEvidence) {
    return {Cause::NoEvidence,
            fmt::format("It lies in a large plain region, where the views cannot tell the distance, so {}.",
                        std::isfinite(reading.disparity) ? "its value is the network's guess"
                                                         : "it was left invalid"),
            advice_to_guess_more()};
  }
  const CostCurve raw(reading.probe, &PixelProbe::Cost::raw);
  Verdict verdict = reading.probe.costs.empty()               ? judge_without_costs(reading)
                    : !reading.has_truth()                    ? judge_without_truth(reading, raw)
                    : agree(reading.disparity, reading.truth) ? judge_right(reading, raw)
                                                              : judge_wrong(reading, raw);
  std::erase_if(verdict.advice,
                [&](const Advice& advice) { return !reading.parameters.applies(advice.key); });
  verdict.advice.resize(std::min<size_t>(verdict.advice.size(), 2));
  return verdict;
}

std::string outcome_text(const ProbeReading& reading) {
  if (!std::isfinite(reading.disparity)) return "Invalid";
  if (!reading.has_truth()) return "No truth";
  if (agree(reading.disparity, reading.truth)) return "Correct";
  return "Wrong by " + disparity_text(std::abs(reading.disparity - reading.truth)) + " px";
}

}  // namespace vergence
