#include "app/superres/clip_choices.h"

#include <initializer_list>
#include <utility>

#include "app/superres/cross_validation.h"

namespace vergence {
namespace {

/// What one choice must show against another, as ratios of their errors.
struct TrialMargin {
  double total;  ///< The ratio over all patches must be below this.
  double patch = 1;
  double share = 0.75;  ///< This share of the patches must have a ratio below `patch`.
};

constexpr TrialMargin kSteadyGain{0.985};
constexpr TrialMargin kPlainGain{0.95};
/// A trial lacks the reference, so it is short of samples and flatters a wider tolerance.
constexpr TrialMargin kLargeGain{0.75};
/// The flow and the trust were fitted to the very frame that is predicted, which is worth about this much.
constexpr TrialMargin kNoLoss{1.08, 1.25, 1};
/// A prediction is blurred, which hides most of the grain that smoothing removes, so smoothing needs less.
constexpr TrialMargin kGainInMostPatches{1.01, 1, 0.65};
constexpr TrialMargin kSlightLoss{1.02, 1.1, 1};

/// Where one motion holds for the whole frame, a difference is aliasing or noise, and its sample is wanted.
constexpr double kWholeFrameTolerance = 16;

bool beats(const PatchErrors& challenger, const PatchErrors& incumbent, const TrialMargin& needed) {
  double excess = 0;
  double wins = 0;
  for (size_t i = 0; i < challenger.size(); ++i) {
    excess += challenger[i] - needed.total * incumbent[i];
    wins += challenger[i] < needed.patch * incumbent[i] ? 1 : 0;
  }
  return excess < 0 && wins >= needed.share * static_cast<double>(challenger.size());
}

class ChoiceSearch {
 public:
  ChoiceSearch(CrossValidation& validation, const ClipChoice& start)
      : validation_(validation), best_(start), errors_(validation.errors_with(start)) {}

  const ClipChoice& best() const { return best_; }

  bool take_if_better(const ClipChoice& challenger, const TrialMargin& needed) {
    if (challenger == best_) return false;
    PatchErrors errors = validation_.errors_with(challenger);
    if (!beats(errors, errors_, needed)) return false;
    best_ = challenger;
    errors_ = std::move(errors);
    return true;
  }

  /// Takes one value after the other while each is better, and says whether it took any.
  bool climb(double ClipChoice::*parameter, std::initializer_list<double> values, const TrialMargin& needed) {
    const ClipChoice start = best_;
    for (const double value : values) {
      ClipChoice challenger = best_;
      challenger.*parameter = value;
      if (!take_if_better(challenger, needed)) break;
    }
    return best_ != start;
  }

  void widen(const Neighbourhood& frames) {
    if (!frames.has_frames_beyond(kStandardRadius)) return;
    // Farther frames are costly to read and align, so the outer ones at hand must first prove their worth.
    if (!beats(errors_, validation_.errors_with(with_radius(kStandardRadius / 2)), kSteadyGain)) return;
    if (!take_if_better(with_radius(2 * kStandardRadius), kSteadyGain)) return;
    if (frames.has_frames_beyond(best_.radius)) take_if_better(with_radius(kWidestRadius), kNoLoss);
  }

 private:
  ClipChoice with_radius(size_t radius) const {
    ClipChoice choice = best_;
    choice.radius = radius;
    return choice;
  }

  CrossValidation& validation_;
  ClipChoice best_;
  PatchErrors errors_;
};

}  // namespace

ClipChoice standard_choice(const GivenChoices& given) {
  ClipChoice choice;
  choice.motion = given.motion.value_or(choice.motion);
  choice.radius = given.radius.value_or(choice.radius);
  choice.tolerance = given.tolerance.value_or(choice.tolerance);
  return choice;
}

ClipChoice choose_by_validation(Device& device, Neighbourhood& frames, const GivenChoices& given) {
  const ClipChoice standard = standard_choice(given);
  frames.use(standard.motion, standard.radius);
  CrossValidation validation(device, frames, given.scale);
  if (!validation.is_possible()) return standard;

  ChoiceSearch search(validation, standard);
  if (!given.radius) search.widen(frames);

  ClipChoice whole = search.best();
  whole.motion = given.motion.value_or(kAutomaticWholeFrameModel);
  whole.tolerance = given.tolerance.value_or(kWholeFrameTolerance);
  const bool moves_as_one = whole.motion != MotionModel::Flow && search.take_if_better(whole, kNoLoss);
  // A wider tolerance lets more of the far frames in, so they get a second chance.
  if (moves_as_one && !given.radius && search.best().radius == kStandardRadius) search.widen(frames);

  // Under a flow, more blur may win just by smoothing over noise, so it must win by more.
  const TrialMargin for_blur = search.best().motion == MotionModel::Flow ? kPlainGain : kSteadyGain;
  // Less blur and less smoothing are not tried: a trial prefers both even where they harm the result.
  search.climb(&ClipChoice::psf_sigma, {0.45, 0.55, 0.65}, for_blur);
  search.climb(&ClipChoice::lambda, {0.15, 0.25, 0.4}, moves_as_one ? kSlightLoss : kGainInMostPatches);
  if (!given.tolerance && !moves_as_one && !search.climb(&ClipChoice::tolerance, {8, 16}, kLargeGain))
    search.climb(&ClipChoice::tolerance, {2}, kPlainGain);
  return search.best();
}

}  // namespace vergence
