#include "gpu/refiner/refiner.h"

#include "gpu/refine/fill.h"
#include "gpu/refiner/pixel.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

/// Gives a picture's colours at zero mean and about unit variance.
struct StandardColours {
  ImageView<const uint16_t> picture;
  float mean;
  float scale;

  // Two more grey levels of deviation keep the noise of a blank picture small.
  VERGENCE_HD StandardColours(const ImageView<const uint16_t>& view, const GreyMoments& moments)
      : picture(view),
        mean(static_cast<float>(moments.mean)),
        scale(static_cast<float>(1 / (moments.deviation + 2 * kGreyLevel))) {}

  VERGENCE_HD float operator()(int x, int y, int channel) const {
    return (static_cast<float>(picture(x, y, std::min(channel, picture.channels - 1))) - mean) * scale;
  }
};

struct DescribeViews {
  ImageView<const uint16_t> left_picture;
  ImageView<const uint16_t> right_picture;
  const GreyMoments* left_moments;
  const GreyMoments* right_moments;
  ImageView<const uint16_t> grey;
  ImageView<float> appearance;

  VERGENCE_HD float local_mean(int x, int y) const {
    int sum = 0;
    int count = 0;
    VERGENCE_UNROLL
    for (int i = 0; i < 25; ++i) {
      const int u = x + i % 5 - 2;
      const int v = y + i / 5 - 2;
      if (!grey.contains(u, v)) continue;
      sum += grey(u, v);
      ++count;
    }
    return static_cast<float>(sum) / static_cast<float>(count);
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const StandardColours left(left_picture, *left_moments);
    const StandardColours right(right_picture, *right_moments);
    const float level = grey(x, y);
    appearance(x, y, kContrast) = 0.5F * asinhf((level - local_mean(x, y)) * (0.5F / kGreyLevel));
    appearance(x, y, kBrightness) = level / (128 * kGreyLevel) - 1;
    for (int channel = 0; channel < 3; ++channel) {
      appearance(x, y, kLeftColours + channel) = left(x, y, channel);
      appearance(x, y, kRightColours + channel) = right(x, y, channel);
    }
  }
};

struct MarkHoles {
  ImageView<const float> disparity;
  ImageView<const uint8_t> classes;
  DisparityRange range;
  ImageView<float> bounded;
  ImageView<uint8_t> marked;
  ImageView<uint8_t> holes;

  VERGENCE_HD void operator()(int x, int y) const {
    const auto lowest = static_cast<float>(range.min);
    const bool is_hole = disparity(x, y) == kInvalidDisparity;
    bounded(x, y) = is_hole ? lowest : std::clamp(disparity(x, y), lowest, static_cast<float>(range.max()));
    marked(x, y) = is_hole ? uint8_t{kOccluded} : classes(x, y);
    holes(x, y) = is_hole ? kOccluded : kConsistent;
  }
};

struct MakePrior {
  ImageView<const float> initial;
  ImageView<const uint8_t> classes;
  ImageView<const float> enlarged;
  DisparityRange range;
  ImageView<float> prior;
  ImageView<float> start;

  VERGENCE_HD void operator()(int x, int y) const {
    const float coarse = enlarged(x, y) == kInvalidDisparity ? initial(x, y) : enlarged(x, y);
    prior(x, y) = std::clamp(coarse, static_cast<float>(range.min), static_cast<float>(range.max()));
    start(x, y) = classes(x, y) == kConsistent ? initial(x, y) : prior(x, y);
  }
};

struct FindLeftmostMatches {
  [[maybe_unused]] static constexpr int kBlockRows = 2;

  ImageView<const float> disparity;
  ImageView<float> leftmost;

  VERGENCE_HD void operator()(int run, int y) const {
    float matches[kMatchRun];
    VERGENCE_UNROLL
    for (int i = 0; i < kMatchRun; ++i) {
      const int x = std::min(run * kMatchRun + i, disparity.width - 1);
      matches[i] = static_cast<float>(x) - disparity(x, y);
    }
    float least = matches[kMatchRun - 1];
    VERGENCE_UNROLL
    for (int i = kMatchRun - 1; i >= 0; --i) {
      least = lesser(least, matches[i]);
      if (run * kMatchRun + i < disparity.width) leftmost(run * kMatchRun + i, y) = least;
    }
  }
};

struct DropDoubtful {
  ImageView<const float> refined;
  ImageView<const float> confidence;
  float min_confidence;
  ImageView<float> kept;

  VERGENCE_HD void operator()(int x, int y) const {
    kept(x, y) =
        confidence(x, y) > 0 && confidence(x, y) >= min_confidence ? refined(x, y) : float{kInvalidDisparity};
  }
};

}  // namespace

Appearance describe_views(Device& device, const Picture& left, const Picture& right,
                          const Buffer<GreyMoments>& left_moments, const Buffer<GreyMoments>& right_moments) {
  const Picture grey = to_grey(device, left);
  Appearance appearance(device, left.width(), left.height(), kAppearancePlanes);
  for_each(device, left.width(), left.height(),
           DescribeViews{left.view(), right.view(), left_moments.data(), right_moments.data(), grey.view(),
                         appearance.writable()});
  return appearance;
}

InitialMaps close_holes(Device& device, const DisparityMap& disparity, const OutlierMap& classes,
                        DisparityRange range) {
  const int width = disparity.width();
  const int height = disparity.height();
  DisparityMap bounded(device, width, height);
  OutlierMap marked(device, width, height);
  OutlierMap holes(device, width, height);
  for_each(device, width, height,
           MarkHoles{disparity.view(), classes.view(), range, bounded.writable(), marked.writable(),
                     holes.writable()});
  DisparityMap filled = fill_outliers(device, bounded, holes, {.occlusions = true, .mismatches = false});
  return {std::move(filled), std::move(marked), std::move(holes)};
}

Prior make_prior(Device& device, const InitialMaps& initial, const DisparityMap& enlarged,
                 DisparityRange range) {
  Prior prior{{device, enlarged.width(), enlarged.height()}, {device, enlarged.width(), enlarged.height()}};
  for_each(device, enlarged.width(), enlarged.height(),
           MakePrior{initial.disparity.view(), initial.classes.view(), enlarged.view(), range,
                     prior.disparity.writable(), prior.start.writable()});
  return prior;
}

RefinedMaps refine_once(Device& device, const DeviceUNet& network, const PassInputs& inputs) {
  const auto& [similarity, appearance, initial, prior, prior_confidence, before, is_pyramid] = inputs;
  const bool has_prior = !prior.disparity.empty();
  const DisparityMap& current = !before.disparity.empty() ? before.disparity
                                : has_prior               ? prior.start
                                                          : initial.disparity;
  const int width = current.width();
  const int height = current.height();
  Image<float> leftmost_match(device, width, height);
  for_each(device, divide_up(width, kMatchRun), height,
           FindLeftmostMatches{current.view(), leftmost_match.writable()});

  RefinedMaps refined{{device, width, height}, {device, width, height}, {device, width, height}};
  const RefinerPass pass{.similarity = similarity.view(),
                         .best = similarity.best.view(),
                         .appearance = appearance.view(),
                         .initial = initial.disparity.view(),
                         .classes = initial.classes.view(),
                         .holes = initial.holes.view(),
                         .current = current.view(),
                         .leftmost_match = leftmost_match.view(),
                         .is_pyramid = is_pyramid,
                         .prior = (has_prior ? prior.disparity : initial.disparity).view(),
                         .prior_confidence = prior_confidence.view(),
                         .last_confidence = before.confidence.view(),
                         .disparity = refined.disparity.writable(),
                         .confidence = refined.confidence.writable(),
                         .margin = refined.margin.writable()};
  Features finest = blank_features(device, round_up(width, network.alignment()),
                                   round_up(height, network.alignment()), network.stem.outputs);
  if (!device.is_cuda()) {
    run_stem_on_cpu(device, {pass, network.stem, finest});
    run_unet(device, network, finest);
    run_head_on_cpu(device, {pass, network.head, finest});
  } else if constexpr (kBuiltWithCuda) {
    run_stem_on_gpu(device, {pass, network.stem, finest});
    run_unet(device, network, finest);
    run_head_on_gpu(device, {pass, network.head, finest});
  }
  return refined;
}

DisparityMap drop_doubtful(Device& device, const RefinedMaps& refined, float min_confidence) {
  DisparityMap kept(device, refined.disparity.width(), refined.disparity.height());
  for_each(
      device, kept.width(), kept.height(),
      DropDoubtful{refined.disparity.view(), refined.confidence.view(), min_confidence, kept.writable()});
  return kept;
}

}  // namespace vergence
