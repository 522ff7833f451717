#include "app/calibrate/calibrator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <opencv2/core.hpp>

#include "app/calibrate/lag.h"
#include "app/calibrate/mounting.h"
#include "app/calibrate/poses.h"
#include "app/calibrate/relative_pose.h"
#include "app/core/quantile.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

constexpr size_t kFewestPoses = 6;
constexpr size_t kMostPoses = 40;
/// The solvers are slow, and this many corners of a pair are enough to choose among models and pairs.
constexpr size_t kTrialCorners = 30;
const std::string kMisfit = "it does not fit the others, as when the board moved or is blurred";

double median_error(std::vector<double> errors) {
  return quantile(std::move(errors), 0.5);
}

double root_mean_square(const std::vector<double>& values) {
  return values.empty() ? INFINITY : cv::norm(values) / std::sqrt(values.size());
}

/// More poses add little but time, and repeated ones would make the error on left-out pairs look too good.
BoardPairs with_distinct_poses(BoardPairs boards) {
  const std::vector<size_t> picked = pick_distinct(boards.observations(), boards.image, 0.2, kMostPoses);
  size_t index = 0;
  for (BoardPair& pair : boards.pairs) {
    if (pair.left_out.empty() && !std::ranges::binary_search(picked, index++))
      pair.left_out = "its pose is much like another's";
  }
  return boards;
}

void check_enough_poses(const BoardPairs& boards) {
  const size_t distinct = pick_distinct(boards.observations(), boards.image, 1, kFewestPoses).size();
  if (distinct >= kFewestPoses) return;
  const auto found =
      std::ranges::count_if(boards.pairs, [](const BoardPair& pair) { return !pair.observation.empty(); });
  const std::string trouble =
      std::cmp_less(found, kFewestPoses)
          ? fmt::format("Too few pairs show the board in both views: {} of {}", found, boards.pairs.size())
          : fmt::format("The poses are too similar: of {} pairs, {} can be used and really differ", found,
                        distinct);
  throw Error(
      fmt::format("{}. Photograph at least {} poses, and better 15, with the board tilted in different "
                  "ways and in different parts of the picture. A chessboard must be whole in both views.",
                  trouble, kFewestPoses));
}

/// A board that always faces one way cannot tell the focal length from the distance.
void check_tilts(const RawRig& rig, const std::vector<BoardObservation>& observations) {
  constexpr double kLeastSpread = 15 * CV_PI / 180;
  std::vector<cv::Vec3d> normals;
  for (const BoardObservation& observation : observations) {
    const cv::Vec3d normal = board_normal(placed_board(rig.left, observation, 0));
    if (std::ranges::any_of(
            normals, [&](const cv::Vec3d& other) { return normal.dot(other) < std::cos(kLeastSpread); }))
      return;
    normals.push_back(normal);
  }
  throw Error(
      "The poses are too similar: the board faces the same way in all of them, which leaves the focal "
      "length open. Photograph it tilted by about 30° to the left, to the right, up and down.");
}

[[noreturn]] void fail_to_fit(const std::string& how) {
  throw Error(how +
              ". Check that the board is flat and its size is right, that both views are taken at the same "
              "moment, and that the poses are tilted and reach the edges of the picture.");
}

/// Fits each model to the pairs in use, and gives the fits that succeed in the order of `models`.
std::vector<RigFit> fit_each(const BoardPairs& boards, const Lenses& start,
                             const std::vector<LensTerms>& models) {
  const std::vector<BoardObservation> observations = boards.observations();
  std::vector<std::optional<RigFit>> tried(models.size());
  tbb::parallel_for(size_t{0}, models.size(), [&](size_t i) {
    tried[i] = fit_rig(observations, boards.image, start, models[i], kTrialCorners);
  });
  std::vector<RigFit> fits;
  for (const std::optional<RigFit>& fit : tried) {
    if (fit) fits.push_back(*fit);
  }
  if (fits.empty())
    fail_to_fit(fmt::format("No {} model fits these pairs without folding over",
                            models.front().kind == models.back().kind ? name_of(models[0].kind) : "lens"));
  return fits;
}

const RigFit& closest_fit(const std::vector<RigFit>& fits) {
  return *std::ranges::min_element(fits, {}, &RigFit::rms_px);
}

/// Gives each pair its error, leaves out those that stand out and takes back those that no longer do. It
/// returns whether that changed which are used.
bool sort_out_misfits(BoardPairs& boards, const RawRig& rig, int round) {
  std::vector<double> errors;
  for (BoardPair& pair : boards.pairs) {
    if (pair.left_out.empty() || pair.left_out == kMisfit)
      errors.push_back(pair.error_px = reprojection_error(rig, pair.observation));
  }
  // Bad pairs hide each other at first. Later, a sound pair that went with them looks worse for being left
  // out.
  const double limit = std::max(0.5, (round < 2 ? 3 : 5) * median_error(errors));
  bool has_changed = false;
  for (BoardPair& pair : boards.pairs) {
    const std::string verdict = pair.error_px > limit ? kMisfit : "";
    if (!std::isnan(pair.error_px)) has_changed |= std::exchange(pair.left_out, verdict) != verdict;
  }
  return has_changed;
}

struct LeftOutErrors {
  double corners_px;
  double rows_px;
};

/// Cross-validation: each third of the pairs is measured under a fit to the others.
LeftOutErrors errors_when_left_out(const std::vector<BoardObservation>& observations, cv::Size image,
                                   const Lenses& start, LensTerms model) {
  constexpr size_t kFolds = 3;
  std::array<std::optional<RigFit>, kFolds> fits;
  tbb::parallel_for(size_t{0}, kFolds, [&](size_t fold) {
    std::vector<BoardObservation> others;
    for (size_t i = 0; i < observations.size(); ++i) {
      if (i % kFolds != fold) others.push_back(observations[i]);
    }
    fits[fold] = fit_rig(others, image, start, model, kTrialCorners);
  });
  std::vector<double> corners;
  std::vector<double> rows;
  for (size_t i = 0; i < observations.size(); ++i) {
    const std::optional<RigFit>& fit = fits[i % kFolds];
    if (!fit) continue;
    corners.push_back(reprojection_error(fit->rig, observations[i]));
    std::ranges::copy(epipolar_errors(fit->rig, observations[i], image), std::back_inserter(rows));
  }
  return {root_mean_square(corners), root_mean_square(rows)};
}

/// The trials are in the order of their simplicity, so a later one has to be clearly better. The winner is
/// fitted again with all corners.
RigCalibration choose_model(const std::vector<RigFit>& trials, const BoardPairs& boards, const Lenses& start,
                            bool views_are_swapped) {
  const std::vector<BoardObservation> observations = boards.observations();
  std::vector<LeftOutErrors> errors(trials.size());
  tbb::parallel_for(size_t{0}, trials.size(), [&](size_t i) {
    errors[i] = errors_when_left_out(observations, boards.image, start, trials[i].model);
  });
  size_t best = 0;
  for (size_t i = 1; i < trials.size(); ++i) {
    const double least = errors[best].corners_px;
    if (errors[i].corners_px < std::min(0.95 * least, least - 0.02)) best = i;
  }
  const std::optional<RigFit> fit = fit_rig(observations, boards.image, start, trials[best].model);
  if (!fit || !std::isfinite(errors[best].rows_px))
    fail_to_fit("The fit is not stable, so it cannot be trusted");
  return {*fit, boards, errors[best].rows_px, views_are_swapped};
}

/// A joint fit hides a board that moved between the two exposures, by bending the lenses and the baseline.
/// Lenses that were fitted apart cannot do so. This throws if they give other metres, and else may warn.
Findings compare_with_own_lenses(const RigCalibration& calibration, const Lenses& lenses,
                                 const Remedies& remedies) {
  // Sound rigs miss the corners by up to twice as much together as apart, since no rig or board is perfect.
  constexpr double kSoundRatio = 2;
  constexpr double kWarningRatio = 3;
  constexpr double kNegligiblePx = 0.15;
  // The worse the cameras agree, the less the metres may differ: 5 % at a ratio of 3, and 1 % at 15.
  constexpr double kMostChangeTimesRatio = 0.15;
  const std::vector<BoardObservation> observations = calibration.boards.observations();
  std::vector<double> errors;
  for (const BoardObservation& observation : observations) {
    for (size_t view = 0; view < 2; ++view)
      errors.push_back(reprojection_error(lenses[view], observation, view));
  }
  const RigFit& fit = calibration.fit;
  const double apart_px = root_mean_square(errors);
  const double ratio = fit.rms_px / apart_px;
  if (ratio < kSoundRatio || fit.rms_px < kNegligiblePx) return {};

  const double baseline_m = cv::norm(fit_relative_pose(lenses, observations).right_from_left.translation());
  const double change = std::max(std::abs(calibration.baseline_m() / baseline_m - 1),
                                 std::abs(fit.rig.left.matrix(0, 0) / lenses[0].matrix(0, 0) - 1));
  const std::string message = fmt::format(
      "The cameras seem not to be synchronised, or not rigidly joined. Each fits its own pictures to {:.2f} "
      "px, but "
      "together they miss the corners by {:.2f} px, and distances may be off by {:.1f} % or more. Hold the "
      "board still for each pair, so that a camera's lag does no harm.",
      apart_px, fit.rms_px, 100 * change);
  if (change * ratio > kMostChangeTimesRatio) throw Error(message, remedies);
  if (ratio < kWarningRatio) return {};
  return {{"views_disagree", message, Severity::Warning, remedies}};
}

void swap_views(BoardPairs& boards) {
  for (BoardPair& pair : boards.pairs) {
    std::swap(pair.observation.corners[0], pair.observation.corners[1]);
    std::swap(pair.previews[0], pair.previews[1]);
  }
}

Lenses lenses_of(const BoardPairs& boards) {
  const std::optional<Lenses> lenses = fit_lenses(boards.observations(), boards.image);
  if (!lenses) fail_to_fit("No lens model fits these pairs");
  return *lenses;
}

/// Names the pairs by their reason, since a video has hundreds with the same one.
Findings pairs_left_out(const BoardPairs& boards) {
  constexpr size_t kMostNamed = 12;
  std::map<std::string, std::vector<std::string>> names;
  for (const BoardPair& pair : boards.pairs) {
    if (!pair.left_out.empty()) names[pair.left_out].push_back(in_quotes(pair.name));
  }
  Findings notices;
  for (const auto& [reason, some] : names) {
    const size_t named = std::min(some.size(), kMostNamed);
    notices.push_back(
        {"pairs_left_out",
         fmt::format("Left out {}{}: {}{}", fmt::join(some.begin(), some.begin() + named, ", "),
                     named < some.size() ? fmt::format(" and {} more", some.size() - named) : "", reason,
                     reason.ends_with('.') ? "" : ".")});
  }
  return notices;
}

std::string lag_text(double lag_frames) {
  return fmt::format(
      "The cameras are not synchronised: the {} one lags by {:.3g} frame{}. The calibration is corrected for "
      "that, but whatever moves in such footage will get a wrong depth.",
      lag_frames > 0 ? "right" : "left", std::abs(lag_frames), std::abs(lag_frames) == 1 ? "" : "s");
}

Findings notices_of(const RigCalibration& calibration) {
  Findings notices = pairs_left_out(calibration.boards);
  if (calibration.views_are_swapped) {
    notices.push_back({"cameras_swapped",
                       "The cameras are swapped: the first view is the right or the lower camera's. The "
                       "calibration has them in their true order.",
                       Severity::Warning,
                       {{"swap", {}, "with footage that is ordered like this"}}});
  }
  if (calibration.lag_frames != 0)
    notices.push_back({"camera_lags", lag_text(calibration.lag_frames), Severity::Warning});
  const std::string advice = next_pose_advice(calibration.boards.observations(), calibration.boards.image);
  if (!advice.empty()) notices.push_back({"more_poses", "More pairs would make it surer. " + advice});
  return notices;
}

}  // namespace

double RigCalibration::baseline_m() const {
  return cv::norm(fit.rig.translation);
}

std::string RigCalibration::summary() const {
  return fmt::format(
      "A {} model from {} pairs, with a focal length of {:.1f} px and a baseline of {:.2f} mm. It misses the "
      "corners by {:.2f} px, and the rows of left-out pairs line up to {:.2f} px.",
      name_of(fit.model.kind), boards.observations().size(), fit.rig.left.matrix(0, 0), 1000 * baseline_m(),
      fit.rms_px, row_error_px);
}

RigCalibration calibrate_rig(const BoardPairs& found, std::optional<LensKind> kind) {
  // A pinhole's third radial term often runs wild where no board has been, so it is tried without that too.
  std::vector<LensTerms> models = {
      {LensKind::Pinhole, 1}, {LensKind::Pinhole}, {LensKind::Fisheye}, {LensKind::Rational}};
  std::erase_if(models, [kind](LensTerms model) { return kind && model.kind != kind; });
  BoardPairs boards = with_distinct_poses(found);
  check_enough_poses(boards);
  Lenses lenses = lenses_of(boards);
  // The lag comes first, since a board that swings the other way looks like a camera that is upside down.
  const double lag = estimate_lag(found, lenses);
  if (lag != 0) {
    boards = with_distinct_poses(without_lag(found, lag));
    check_enough_poses(boards);
  }
  check_mounting(lenses, boards.observations());

  const cv::Affine3d pose = fit_relative_pose(lenses, boards.observations()).right_from_left;
  const RawRig first{lenses[0], lenses[1], pose.rotation(), pose.translation()};
  const BoardObservation some = boards.observations().front();
  if (cv::norm(first.translation) < 0.01 * cv::norm(some.on_board[1] - some.on_board[0]))
    throw Error("Both views are taken from the same place, so give the pictures of two cameras.");
  const bool are_swapped = first.translation[first.is_vertical() ? 1 : 0] > 0;
  if (are_swapped) {
    swap_views(boards);
    std::swap(lenses[0], lenses[1]);
  }

  constexpr int kMostRounds = 4;
  std::vector<RigFit> fits = fit_each(boards, lenses, models);
  for (int round = 0; round < kMostRounds && sort_out_misfits(boards, closest_fit(fits).rig, round);
       ++round) {
    check_enough_poses(boards);
    fits = fit_each(boards, lenses, models);
  }
  check_tilts(closest_fit(fits).rig, boards.observations());

  RigCalibration calibration = choose_model(fits, boards, lenses, are_swapped);
  calibration.lag_frames = are_swapped && lag != 0 ? -lag : lag;
  Remedies remedies;
  if (kind) remedies = {{"model", {"auto"}, "if the lenses are of another kind"}};
  const Findings doubts = compare_with_own_lenses(calibration, lenses, remedies);
  const double most_px = 1.5 * std::max(1.0, std::max(boards.image.width, boards.image.height) / 1280.0);
  if (calibration.fit.rms_px > most_px)
    fail_to_fit(fmt::format("The {} model misses the corners by {:.1f} px",
                            name_of(calibration.fit.model.kind), calibration.fit.rms_px));
  for (BoardPair& pair : calibration.boards.pairs) {
    if (!pair.observation.empty()) pair.error_px = reprojection_error(calibration.fit.rig, pair.observation);
  }
  calibration.notices = notices_of(calibration);
  add_new(calibration.notices, doubts);
  return calibration;
}

}  // namespace vergence
