#include "app/superres/cross_validation.h"

#include <algorithm>
#include <cmath>

#include "gpu/superres/blur.h"
#include "gpu/superres/solver.h"

namespace vergence {
namespace {

constexpr int kPatchesAcross = 3;
static_assert(kPatchesAcross * kPatchesAcross <= Mosaic::kMostPatches);
/// A patch's rim is not scored, since its neighbours in the mosaic blur into it.
constexpr int kPatchRim = 3;
constexpr int kTrialIterations = 10;
/// The reference and two more.
constexpr size_t kLeastTrialFrames = 3;

/// Each ninth of the frame gets a patch, around the cell in which the frames differ most from the reference.
/// That is where the detail to be won lies, and also the wrong motion that a bold choice turns into ghosts.
Mosaic place_patches(const std::vector<float>& mismatch, cv::Size size) {
  const int columns = std::min(kPatchesAcross, size.width / Mosaic::kSide);
  const int rows = std::min(kPatchesAcross, size.height / Mosaic::kSide);
  Mosaic mosaic{.count = columns * rows};
  if (mosaic.count == 0) return mosaic;
  std::vector<float> worst(mosaic.count, -1);
  const std::vector<PixelArea> cells = match_cell_areas(size.width, size.height);
  for (size_t k = 0; k < cells.size(); ++k) {
    const int x = cells[k].x + cells[k].width / 2;
    const int y = cells[k].y + cells[k].height / 2;
    const int patch = y * rows / size.height * columns + x * columns / size.width;
    if (mismatch[k] <= worst[patch]) continue;
    worst[patch] = mismatch[k];
    mosaic.lefts[patch] = std::clamp(x - Mosaic::kSide / 2, 0, size.width - Mosaic::kSide);
    mosaic.tops[patch] = std::clamp(y - Mosaic::kSide / 2, 0, size.height - Mosaic::kSide);
  }
  return mosaic;
}

}  // namespace

CrossValidation::CrossValidation(Device& device, Neighbourhood& frames, int scale)
    : device_(device), frames_(frames), scale_(scale) {
  if (frames.usable_frames().size() < kLeastTrialFrames) return;
  mosaic_ = place_patches(frames.cell_mismatch(), frames.frame_size());
  if (!is_possible()) return;
  reference_ = frames.reference_mosaic(mosaic_);
  expected_ = reference_.download();
}

const Samples& CrossValidation::samples_for(const ClipChoice& choice) {
  frames_.use(choice.motion, choice.radius);
  const std::tuple key(choice.motion, choice.radius, choice.tolerance);
  if (key != samples_key_) {
    samples_ = gather_samples(device_, reference_, frames_.observe_others(mosaic_), scale_,
                              static_cast<float>(choice.tolerance));
    samples_key_ = key;
  }
  return samples_;
}

PatchErrors CrossValidation::errors_with(const ClipChoice& choice) {
  const MapSettings settings{.psf_sigma = static_cast<float>(choice.psf_sigma),
                             .lambda = static_cast<float>(choice.lambda),
                             .iterations = kTrialIterations};
  const Image<float> sharp = solve_map(device_, samples_for(choice), enlarge(device_, reference_, scale_),
                                       settings, [](const Image<float>&, double) {});
  const Image<float> blurred = gaussian_blur(device_, sharp, static_cast<float>(scale_) * settings.psf_sigma);
  const std::vector<float> predicted = sample_centres(device_, blurred, scale_).download();

  constexpr int kScoredSide = Mosaic::kSide - 2 * kPatchRim;
  PatchErrors errors(mosaic_.count);
  for (int patch = 0; patch < mosaic_.count; ++patch) {
    const int left = patch * Mosaic::kSide + kPatchRim;
    for (int y = kPatchRim; y < kPatchRim + kScoredSide; ++y) {
      for (int x = left; x < left + kScoredSide; ++x) {
        const int pixel = y * reference_.width() + x;
        const double levels = 255 * (predicted[pixel] - expected_[pixel]);
        errors[patch] += levels * levels / (kScoredSide * kScoredSide);
      }
    }
  }
  return errors;
}

}  // namespace vergence
