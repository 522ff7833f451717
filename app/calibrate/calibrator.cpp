#include "app/calibrate/calibrator.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "app/calibrate/poses.h"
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
void keep_distinct_poses(BoardPairs& boards) {
  const std::vector<size_t> picked = pick_distinct(boards.sightings(), boards.image, 0.2, kMostPoses);
  size_t index = 0;
  for (BoardPair& pair : boards.pairs) {
    if (pair.left_out.empty() && !std::ranges::binary_search(picked, index++))
      pair.left_out = "its pose is much like another's";
  }
}

void check_enough_poses(const BoardPairs& boards) {
  const size_t distinct = pick_distinct(boards.sightings(), boards.image, 1, kFewestPoses).size();
  if (distinct >= kFewestPoses) return;
  const auto found =
      std::ranges::count_if(boards.pairs, [](const BoardPair& pair) { return !pair.sighting.empty(); });
  const std::string trouble =
      std::cmp_less(found, kFewestPoses)
          ? fmt::format("Too few pairs show the board in both views: {} of {}", found, boards.pairs.size())
          : fmt::format("The poses are too similar: of {} pairs, {} can be used and really differ", found,
                        distinct);
  throw Error(
      fmt::format("{}. Photograph at least {} poses, and better 15, with the board tilted in different "
                  "ways and in different parts of the picture.",
                  trouble, kFewestPoses));
}

/// A board that always faces one way cannot tell the focal length from the distance.
void check_tilts(const RawRig& rig, const std::vector<Sighting>& sightings) {
  constexpr double kLeastSpread = 15 * CV_PI / 180;
  std::vector<cv::Vec3d> normals;
  for (const Sighting& sighting : sightings) {
    const cv::Vec3d normal = board_normal(rig, sighting);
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
std::vector<RigFit> fit_each(const BoardPairs& boards, const std::vector<LensTerms>& models) {
  const std::vector<Sighting> sightings = boards.sightings();
  std::vector<std::optional<RigFit>> tried(models.size());
  tbb::parallel_for(size_t{0}, models.size(),
                    [&](size_t i) { tried[i] = fit_rig(sightings, boards.image, models[i], kTrialCorners); });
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
      errors.push_back(pair.error_px = sighting_error(rig, pair.sighting));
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
LeftOutErrors errors_when_left_out(const std::vector<Sighting>& sightings, cv::Size image, LensTerms model) {
  constexpr size_t kFolds = 3;
  std::array<std::optional<RigFit>, kFolds> fits;
  tbb::parallel_for(size_t{0}, kFolds, [&](size_t fold) {
    std::vector<Sighting> others;
    for (size_t i = 0; i < sightings.size(); ++i) {
      if (i % kFolds != fold) others.push_back(sightings[i]);
    }
    fits[fold] = fit_rig(others, image, model, kTrialCorners);
  });
  std::vector<double> corners;
  std::vector<double> rows;
  for (size_t i = 0; i < sightings.size(); ++i) {
    const std::optional<RigFit>& fit = fits[i % kFolds];
    if (!fit) continue;
    corners.push_back(sighting_error(fit->rig, sightings[i]));
    std::ranges::copy(row_errors(fit->rig, sightings[i], image), std::back_inserter(rows));
  }
  return {root_mean_square(corners), root_mean_square(rows)};
}

/// The trials are in the order of their simplicity, so a later one has to be clearly better. The winner is
/// fitted again with all corners.
RigCalibration choose_model(const std::vector<RigFit>& trials, const BoardPairs& boards,
                            bool views_are_swapped) {
  const std::vector<Sighting> sightings = boards.sightings();
  std::vector<LeftOutErrors> errors(trials.size());
  tbb::parallel_for(size_t{0}, trials.size(), [&](size_t i) {
    errors[i] = errors_when_left_out(sightings, boards.image, trials[i].model);
  });
  size_t best = 0;
  for (size_t i = 1; i < trials.size(); ++i) {
    const double least = errors[best].corners_px;
    if (errors[i].corners_px < std::min(0.95 * least, least - 0.02)) best = i;
  }
  const std::optional<RigFit> fit = fit_rig(sightings, boards.image, trials[best].model);
  if (!fit || !std::isfinite(errors[best].rows_px))
    fail_to_fit("The fit is not stable, so it cannot be trusted");
  return {*fit, boards, errors[best].rows_px, views_are_swapped};
}

std::vector<std::string> notices_of(const RigCalibration& calibration) {
  std::vector<std::string> notices;
  if (calibration.views_are_swapped) {
    notices.emplace_back(
        "The cameras are swapped: the first view is the right or the lower camera's. The calibration has "
        "them in "
        "their true order, so give --swap with footage that is ordered like this.");
  }
  const std::string advice = next_pose_advice(calibration.boards.sightings(), calibration.boards.image);
  if (!advice.empty()) notices.push_back("More pairs would make it surer. " + advice);
  return notices;
}

}  // namespace

std::vector<Sighting> BoardPairs::sightings() const {
  std::vector<Sighting> used;
  for (const BoardPair& pair : pairs) {
    if (pair.left_out.empty()) used.push_back(pair.sighting);
  }
  return used;
}

double RigCalibration::baseline_m() const {
  return cv::norm(fit.rig.translation);
}

std::string RigCalibration::summary() const {
  return fmt::format(
      "A {} model from {} pairs, with a focal length of {:.1f} px and a baseline of {:.2f} mm. It misses the "
      "corners by {:.2f} px, and the rows of left-out pairs line up to {:.2f} px.",
      name_of(fit.model.kind), boards.sightings().size(), fit.rig.left.matrix(0, 0), 1000 * baseline_m(),
      fit.rms_px, row_error_px);
}

RigCalibration calibrate_rig(BoardPairs boards, std::optional<LensKind> kind) {
  // A pinhole's third radial term often runs wild where no board has been, so it is tried without that too.
  std::vector<LensTerms> models = {
      {LensKind::Pinhole, 1}, {LensKind::Pinhole}, {LensKind::Fisheye}, {LensKind::Rational}};
  std::erase_if(models, [kind](LensTerms model) { return kind && model.kind != kind; });
  keep_distinct_poses(boards);
  check_enough_poses(boards);
  std::vector<RigFit> fits = fit_each(boards, models);

  const RawRig first = closest_fit(fits).rig;
  const Sighting some = boards.sightings().front();
  if (cv::norm(first.translation) < 0.01 * cv::norm(some.on_board[1] - some.on_board[0]))
    throw Error("Both views are taken from the same place, so give the pictures of two cameras.");
  const bool are_swapped = first.translation[first.is_vertical() ? 1 : 0] > 0;
  if (are_swapped) {
    for (BoardPair& pair : boards.pairs) {
      std::swap(pair.sighting.corners[0], pair.sighting.corners[1]);
      std::swap(pair.previews[0], pair.previews[1]);
    }
    fits = fit_each(boards, models);
  }

  constexpr int kMostRounds = 4;
  for (int round = 0; round < kMostRounds && sort_out_misfits(boards, closest_fit(fits).rig, round);
       ++round) {
    check_enough_poses(boards);
    fits = fit_each(boards, models);
  }
  check_tilts(closest_fit(fits).rig, boards.sightings());

  RigCalibration calibration = choose_model(fits, boards, are_swapped);
  const double most_px = 1.5 * std::max(1.0, std::max(boards.image.width, boards.image.height) / 1280.0);
  if (calibration.fit.rms_px > most_px)
    fail_to_fit(fmt::format("The {} model misses the corners by {:.1f} px",
                            name_of(calibration.fit.model.kind), calibration.fit.rms_px));
  for (BoardPair& pair : calibration.boards.pairs) {
    if (!pair.sighting.empty()) pair.error_px = sighting_error(calibration.fit.rig, pair.sighting);
  }
  calibration.notices = notices_of(calibration);
  return calibration;
}

}  // namespace vergence
