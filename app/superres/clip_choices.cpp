#include "app/superres/clip_choices.h"

#include "app/core/quantile.h"
#include "gpu/superres/data_term.h"
#include "gpu/superres/solver.h"

namespace vergence {
namespace {

/// A flow also follows noise and aliasing, so it fits a little better even where nothing else moves.
constexpr double kHarmlessExcess = 0.04;

float typical_mismatch(const Motion& motion, MotionModel model) {
  return quantile_of_known(motion.alignments.at(model).mismatch, 0.5);
}

/// By what share a model fits worse than the flow. The logarithm keeps one moving thing from deciding.
double excess_over_flow(const Motion& motion, MotionModel model) {
  const std::vector<float>& own = motion.alignments.at(model).mismatch;
  const std::vector<float>& flow = motion.alignments.at(MotionModel::Flow).mismatch;
  const double floor = typical_mismatch(motion, MotionModel::Flow) + 1;
  double sum = 0;
  int count = 0;
  for (size_t cell = 0; cell < own.size(); ++cell) {
    if (std::isnan(own[cell] + flow[cell])) continue;
    sum += std::log((own[cell] + floor) / (flow[cell] + floor));
    ++count;
  }
  return sum / std::max(count, 1);
}

}  // namespace

MotionModel simplest_motion(const Motions& motions) {
  if (motions.empty()) return MotionModel::Flow;
  std::array<double, kWholeFrameModels.size()> excess{};
  for (size_t i = 0; i < excess.size(); ++i) {
    for (const Motion* motion : motions)
      excess[i] += excess_over_flow(*motion, kWholeFrameModels[i]) / static_cast<double>(motions.size());
  }
  const double allowed = std::min(kHarmlessExcess, std::ranges::min(excess) + kHarmlessExcess / 4);
  for (size_t i = 0; i < excess.size(); ++i) {
    if (excess[i] <= allowed) return kWholeFrameModels[i];
  }
  return MotionModel::Flow;
}

ClipNoise measure_noise(const Motions& motions, MotionModel model) {
  // A lone frame tells nothing, and is taken for that of a good camera.
  if (motions.empty()) return {1.2F, 2};
  std::vector<float> all;
  std::vector<float> least = motions.front()->alignments.at(model).mismatch;
  for (const Motion* motion : motions) {
    const std::vector<float>& cells = motion->alignments.at(model).mismatch;
    all.insert(all.end(), cells.begin(), cells.end());
    // Aliasing differs little where a frame has moved by whole pixels, so the best fit is mostly noise.
    for (size_t cell = 0; cell < cells.size(); ++cell) least[cell] = std::fmin(least[cell], cells[cell]);
  }
  const auto root = [](float square) { return std::sqrt(std::max(square, 0.0F)); };
  return {root(quantile_of_known(least, 0.1)), root(quantile_of_known(all, 0.5))};
}

size_t frames_wanted(int scale, const ClipNoise& noise) {
  return std::lround(2 * scale * scale * std::max(1.0, std::pow(noise.noise / 2.5, 2)));
}

bool would_help(const Motion& candidate, const Motions& taken, MotionModel model) {
  if (!candidate.problem.empty()) return false;
  if (candidate.alignments.contains(MotionModel::Flow) &&
      excess_over_flow(candidate, model) > 2 * kHarmlessExcess)
    return false;
  float nearest = 0;
  for (size_t i = 0; i < std::min<size_t>(taken.size(), 4); ++i)
    nearest = std::max(nearest, typical_mismatch(*taken[i], model));
  return typical_mismatch(candidate, model) < 3 * nearest + 1;
}

float choose_tolerance(const ClipNoise& noise, MotionModel model) {
  // Where one motion holds for the whole frame, a difference is aliasing, which is the very detail that is
  // wanted. Under a flow it may as well be a wrong flow.
  const float levels = model == MotionModel::Flow ? 2 * noise.noise : 2 * noise.mismatch;
  return std::round(std::clamp(levels, 4.0F, 64.0F));
}

float choose_lambda(const ClipNoise& noise, size_t frames) {
  // The constants were fitted to shrunken clips with 1 to 8 levels of noise. The floor covers what the model
  // of the camera misses, which many frames turn into a fine grid.
  const double lambda = 0.075 * noise.noise * noise.noise / std::pow(frames, 0.6);
  const double least = std::clamp(0.01 * static_cast<double>(frames), 0.1, 0.16);
  return static_cast<float>(std::clamp(lambda, least, 2.0));
}

float choose_blur(Device& device, const Image<float>& reference, size_t frames,
                  const std::function<std::vector<Observation>()>& observe, int scale, float tolerance) {
  constexpr float kSharp = 0.38F;
  constexpr float kSoft = 0.45F;
  constexpr size_t kLeastFrames = 12;
  if (frames < kLeastFrames) return kSharp;
  std::vector<Observation> seen;
  std::vector<Observation> unseen;
  for (Observation& frame : observe())
    ((seen.size() + unseen.size()) % 3 == 1 ? unseen : seen).push_back(std::move(frame));
  if (unseen.empty()) return kSharp;
  const Samples training = gather_samples(device, reference, seen, scale, tolerance);
  const Samples test = gather_samples(device, reference, unseen, scale, tolerance);
  const auto error_with = [&](float blur) {
    // A strong prior would favour the sharp camera, whose result has less to smooth.
    const Image<float> sharp =
        solve_map(device, training, enlarge(device, reference, scale), {.psf_sigma = blur, .lambda = 0.05F},
                  [](const Image<float>&, double) {});
    return evaluate_data_term(device, test, sharp, blur, Loss::Squared).energy();
  };
  // Undoing too much blur leaves halos, so the soft camera must win clearly.
  return error_with(kSoft) < 0.99 * error_with(kSharp) ? kSoft : kSharp;
}

}  // namespace vergence
