// The two ends of a pass, for one pixel: the channels that go into the network, and the disparity that comes
// of its outputs. resources/network/training/refiner.py has the same maths for training.
#pragma once

#include "gpu/refiner/refiner.h"
#include "gpu/refiner/unet_kernels.h"
#include "gpu/runtime/branchless.h"

namespace vergence {

/// The planes of an Appearance.
enum AppearancePlane {
  kLeftColours = 0,
  kContrast = 3,
  kBrightness = 4,
  kRightColours = 5,
  kAppearancePlanes = 8
};

/// Where each group of input channels starts. "Cost" is log(1.03 − similarity).
enum InputChannel {
  kCandidateCosts = 0,  ///< The first is that of the current disparity; the other costs are relative to it.
  kStepCosts = 32,      ///< At the current disparity plus each of eight steps.
  kBestCost = 40,
  kCandidateOffsets = 41,  ///< Each candidate but the first, less the current disparity.
  kInitialOffset = 72,
  kLeftAppearance = 73,
  kIsOccluded = 78,
  kIsMismatched = 79,
  kColourErrors = 80,  ///< The right view at the match, less the left.
  kHiddenness = 83,    ///< How far the match lies behind that of a nearer pixel.
  kOutsideness = 84,   ///< How far it lies outside the right view.
  kHasPrior = 85,
  kPriorConfidence = 86,
  kLastConfidence = 87,  ///< It is raised by a half, so that 0 can stand for the first pass.
};

inline constexpr int kPaddedInputs = round_up(kRefinerInputs, kSlabChannels);
inline constexpr int kPaddedOutputs = round_up(kRefinerOutputs, kSlabChannels);

/// The search for what hides a pixel skips along its row by this many.
inline constexpr int kMatchRun = 16;

/// Each member that takes `Maths` calls its log, asinh and exp, which replace `Count` floats in place.
struct RefinerPass {
  SimilarityView<const int16_t> similarity;
  ImageView<const int16_t> best;
  ImageView<const float> appearance;
  ImageView<const float> initial;
  ImageView<const uint8_t> classes;
  ImageView<const uint8_t> holes;
  ImageView<const float> current;
  ImageView<const float> leftmost_match;  ///< Of the pixels from this one to the end of its run.
  bool is_pyramid;
  ImageView<const float> prior;             ///< Without a coarser level, this is the initial map.
  ImageView<const float> prior_confidence;  ///< It is null without a coarser level.
  ImageView<const float> last_confidence;   ///< It is null in a level's first pass.
  ImageView<float> disparity;
  ImageView<float> confidence;
  ImageView<float> margin;

  VERGENCE_HD void find_candidates(int x, int y, float (&candidates)[kRefinerCandidates]) const {
    const auto column = [&](int step) {
      return step < 0 ? std::max(x + step, 0) : std::min(x + step, current.width - 1);
    };
    const auto row = [&](int step) {
      return step < 0 ? std::max(y + step, 0) : std::min(y + step, current.height - 1);
    };
    candidates[0] = current(x, y);
    candidates[1] = static_cast<float>(similarity.range.min + best(x, y));
    VERGENCE_UNROLL
    for (int i = 0; i < 6; ++i) {
      const int step = 1 << i;
      candidates[2 + 4 * i] = current(column(step), y);
      candidates[3 + 4 * i] = current(column(-step), y);
      candidates[4 + 4 * i] = current(x, row(step));
      candidates[5 + 4 * i] = current(x, row(-step));
    }
    candidates[26] = current(column(3), row(3));
    candidates[27] = current(column(-3), row(3));
    candidates[28] = current(column(3), row(-3));
    candidates[29] = current(column(-3), row(-3));
    candidates[30] = is_pyramid ? initial(x, y) : current(column(64), y);
    candidates[31] = is_pyramid ? prior(x, y) : current(column(-64), y);
  }

  /// 1.03 − the similarity at a disparity within the range, interpolated between a pixel's cells.
  VERGENCE_HD float dissimilarity(const int16_t* cells, float at) const {
    const float index = at - static_cast<float>(similarity.range.min);
    const int lower = static_cast<int>(index);
    const float below = read_only(cells + lower * kSimilarityTile);
    const float above = read_only(cells + std::min(lower + 1, similarity.range.count - 1) * kSimilarityTile);
    const float value = below + (index - static_cast<float>(lower)) * (above - below);
    return 1.03F - lesser(1, value * (1 / kSimilarityScale));
  }

  VERGENCE_HD float within_range(float value) const {
    // In this order, a value that is not a number becomes the lowest disparity.
    const auto lowest = static_cast<float>(similarity.range.min);
    return lesser(value > lowest ? value : lowest, static_cast<float>(similarity.range.max()));
  }

  template <class Maths>
  VERGENCE_HD void write_costs(int x, int y, const float (&candidates)[kRefinerCandidates],
                               float* inputs) const {
    const float steps[] = {-3, -2, -1, -0.5F, 0.5F, 1, 2, 3};
    const int16_t* cells = similarity.at(x, y);
    VERGENCE_UNROLL
    for (int i = 0; i < kRefinerCandidates; ++i)
      inputs[kCandidateCosts + i] = dissimilarity(cells, candidates[i]);
    VERGENCE_UNROLL
    for (int i = 0; i < kBestCost - kStepCosts; ++i)
      inputs[kStepCosts + i] = dissimilarity(cells, within_range(candidates[0] + steps[i]));
    Maths::template log<kBestCost>(inputs);
    const float own_cost = inputs[0];
    VERGENCE_UNROLL
    for (int i = 0; i < kBestCost; ++i) inputs[i] -= own_cost;
    inputs[kCandidateCosts] = 0.7F * own_cost + 1;
    inputs[kBestCost] = inputs[kCandidateCosts + 1];
  }

  template <class Maths>
  VERGENCE_HD void write_offsets(int x, int y, const float (&candidates)[kRefinerCandidates],
                                 float* inputs) const {
    float* offsets = inputs + kCandidateOffsets;
    VERGENCE_UNROLL
    for (int i = 1; i < kRefinerCandidates; ++i) offsets[i - 1] = 2 * (candidates[i] - candidates[0]);
    inputs[kInitialOffset] = initial(x, y) - candidates[0];
    Maths::template asinh<kRefinerCandidates>(offsets);
    VERGENCE_UNROLL
    for (int i = 0; i < kRefinerCandidates; ++i)
      offsets[i] *= kCandidateOffsets + i == kInitialOffset ? 0.5F : 0.4F;
  }

  /// The channels that tell what lies at the pixel's match in the right view.
  template <class Maths>
  VERGENCE_HD void write_match(int x, int y, float* inputs) const {
    const float match = static_cast<float>(x) - current(x, y);
    const auto last = static_cast<float>(current.width - 1);
    const float inside = std::clamp(match, 0.0F, last);
    const int column = static_cast<int>(inside);
    float errors[4] = {};
    VERGENCE_UNROLL
    for (int i = 0; i < 3; ++i) {
      const float before = appearance(column, y, kRightColours + i);
      const float after = appearance(std::min(column + 1, current.width - 1), y, kRightColours + i);
      const float colour = before + (inside - static_cast<float>(column)) * (after - before);
      errors[i] = 8 * (colour - appearance(x, y, kLeftColours + i));
    }
    Maths::template asinh<4>(errors);
    VERGENCE_UNROLL
    for (int i = 0; i < 3; ++i) inputs[kColourErrors + i] = 0.5F * errors[i];

    // A pixel further off than the range is wide cannot hide this one.
    float leftmost = leftmost_match(x, y);
    const int end = std::min(current.width, x + similarity.range.count);
    for (int run = round_up(x + 1, kMatchRun); run < end; run += kMatchRun)
      leftmost = lesser(leftmost, leftmost_match(run, y));
    inputs[kHiddenness] = 0.5F * lesser(2, match - leftmost);
    inputs[kOutsideness] = 0.5F - std::clamp(lesser(match, last - match), -8.0F, 8.0F) / 16;
  }

  /// Beyond the right and the bottom of the image, the edge pixel repeats.
  template <class Maths>
  VERGENCE_HD void write_inputs(int x, int y, float (&inputs)[kPaddedInputs]) const {
    x = std::min(x, current.width - 1);
    y = std::min(y, current.height - 1);
    float candidates[kRefinerCandidates];
    find_candidates(x, y, candidates);
    write_costs<Maths>(x, y, candidates, inputs);
    write_offsets<Maths>(x, y, candidates, inputs);
    VERGENCE_UNROLL
    for (int plane = 0; plane < kRightColours; ++plane)
      inputs[kLeftAppearance + plane] = appearance(x, y, plane);
    inputs[kIsOccluded] = classes(x, y) == kOccluded ? 1 : 0;
    inputs[kIsMismatched] = classes(x, y) == kMismatched ? 1 : 0;
    write_match<Maths>(x, y, inputs);
    inputs[kHasPrior] = prior_confidence.data != nullptr ? 1 : 0;
    inputs[kPriorConfidence] = prior_confidence.data != nullptr ? prior_confidence(x, y) : 0;
    inputs[kLastConfidence] =
        is_pyramid && last_confidence.data != nullptr ? last_confidence(x, y) + 0.5F : 0;
    VERGENCE_UNROLL
    for (int i = kRefinerInputs; i < kPaddedInputs; ++i) inputs[i] = 0;
  }

  template <class Maths>
  VERGENCE_HD void read_outputs(int x, int y, const float* outputs) const {
    float candidates[kRefinerCandidates];
    find_candidates(x, y, candidates);
    float greatest = outputs[0];
    VERGENCE_UNROLL
    for (int i = 1; i < kRefinerCandidates; ++i) greatest = std::max(greatest, outputs[i]);

    // One call gives the weights of the softmax, both halves of sinh, the odds against the pixel and its
    // margin.
    float powers[kRefinerCandidates + 4] = {};
    float* extra = powers + kRefinerCandidates;
    VERGENCE_UNROLL
    for (int i = 0; i < kRefinerCandidates; ++i) powers[i] = std::max(2 * (outputs[i] - greatest), -60.0F);
    extra[0] = std::clamp(outputs[kRefinerCandidates], -4.0F, 4.0F);
    extra[1] = -extra[0];
    extra[2] = std::clamp(-outputs[kRefinerCandidates + 1], -60.0F, 60.0F);
    extra[3] = std::clamp(outputs[kRefinerCandidates + 2], -10.0F, 10.0F);
    Maths::template exp<kRefinerCandidates + 4>(powers);

    float total = 0;
    float shift = 0;
    VERGENCE_UNROLL
    for (int i = 0; i < kRefinerCandidates; ++i) {
      total += powers[i];
      shift += powers[i] * (candidates[i] - candidates[0]);
    }
    disparity(x, y) = within_range(candidates[0] + shift / total + 0.25F * (extra[0] - extra[1]));
    confidence(x, y) = holes(x, y) == kConsistent ? 1 / (1 + extra[2]) : 0;
    margin(x, y) = extra[3];
  }
};

/// The stem or the head, with the finest level of the U-Net.
struct PassEnd {
  RefinerPass pass;
  LayerView layer;
  FeatureView finest;
};

void run_stem_on_cpu(Device& device, const PassEnd& work);
void run_head_on_cpu(Device& device, const PassEnd& work);
void run_stem_on_gpu(Device& device, const PassEnd& work);
void run_head_on_gpu(Device& device, const PassEnd& work);

}  // namespace vergence
