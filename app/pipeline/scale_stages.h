// The stages that lead to a smaller size and back, for the pyramid and for the working limits.
#pragma once

#include "app/pipeline/matchers/matchers.h"
#include "app/stages/transfer.h"
#include "gpu/refine/enlarge.h"

namespace vergence {

/// They are 0 where a view has no image.
struct Masks {
  Image<uint8_t> left;
  Image<uint8_t> right;

  size_t bytes() const { return left.bytes() + right.bytes(); }
};

/// A pair at one size.
struct LevelViews {
  Lazy<Views> pictures;
  Lazy<Masks> masks;  ///< It does not exist if all is valid.
  cv::Size size;
};

struct ResultMaps {
  Lazy<DisparityMap> disparity;
  Lazy<OutlierMap> outliers;
  Lazy<Image<float>> confidence = empty_stage<Image<float>>();
  Lazy<Image<float>> margin = empty_stage<Image<float>>();
};

/// A map from the host. `id` must differ whenever the pixels do.
template <class T>
Lazy<Image<T>> declare_upload(const StageContext& context, const std::string& name, const cv::Mat_<T>& host,
                              uint64_t id = next_pair_id()) {
  if (host.empty()) return empty_stage<Image<T>>();
  return context.cache.stage(stages::kUpload + " " + name, {static_cast<double>(id)},
                             [&device = context.device, host] { return upload(device, host); });
}

/// Declares a stage whose result is `change(maps, other...)`.
template <class Change, class... Other>
ResultMaps declare_changed_maps(const StageContext& context, const std::string& name,
                                const std::vector<double>& settings, const Change& change,
                                const ResultMaps& maps, const Lazy<Other>&... other) {
  const auto compute = [change](const DisparityMap& disparity, const OutlierMap& classes,
                                const Image<float>& confidence, const Image<float>& margin,
                                const Other&... rest) {
    return change(MapSetView{disparity.view(), classes.view(), confidence.view(), margin.view()}, rest...);
  };
  const Lazy<MapSet> changed = context.cache.stage(name, settings, compute, maps.disparity, maps.outliers,
                                                   maps.confidence, maps.margin, other...);
  return {part_of(changed, &MapSet::disparity), part_of(changed, &MapSet::classes),
          maps.confidence.exists() ? part_of(changed, &MapSet::confidence) : maps.confidence,
          maps.margin.exists() ? part_of(changed, &MapSet::margin) : maps.margin};
}

/// The same parameters, with their range and speckle size for views that are `factor` times smaller.
Parameters shrunken_parameters(Parameters parameters, int factor);

/// An area of the views, made `factor` times smaller. The left view has no image where `ignored` is set.
LevelViews declare_shrunken(const StageContext& context, const LevelViews& views, cv::Rect area, int factor,
                            const Lazy<Image<uint8_t>>& ignored = empty_stage<Image<uint8_t>>());

/// The maps of such views at the size of the area.
ResultMaps declare_enlarged(const StageContext& context, const ResultMaps& maps, const LevelViews& small,
                            const LevelViews& large, cv::Rect area, int factor);

}  // namespace vergence
