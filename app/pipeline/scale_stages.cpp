#include "app/pipeline/scale_stages.h"

namespace vergence {
namespace {

std::vector<double> settings_of(cv::Rect area, int factor) {
  return {1.0 * area.x, 1.0 * area.y, 1.0 * area.width, 1.0 * area.height, 1.0 * factor};
}

}  // namespace

Parameters shrunken_parameters(Parameters parameters, int factor) {
  const int lowest = cvFloor(1.0 * parameters.range().min / factor);
  parameters.set_range({lowest, cvFloor(1.0 * parameters.range().max() / factor) - lowest + 1});
  parameters.set(keys::kCheckSpeckleSize,
                 divide_up(parameters.integer(keys::kCheckSpeckleSize), factor * factor));
  return parameters;
}

LevelViews declare_shrunken(const StageContext& context, const LevelViews& views, cv::Rect area, int factor,
                            const Lazy<Image<uint8_t>>& ignored) {
  Device& device = context.device;
  const PixelArea cut = pixel_area(area);
  LevelViews small{
      views.pictures, views.masks, {divide_up(area.width, factor), divide_up(area.height, factor)}};
  const auto shrink = [&device, cut, factor](const Views& large) {
    return Views{shrink_picture(device, large.left, cut, factor),
                 shrink_picture(device, large.right, cut, factor)};
  };
  if (small.size != views.size)
    small.pictures = context.cache.stage(stages::kShrink, settings_of(area, factor), shrink, views.pictures);
  const auto shrink_masks = [&device, cut, factor](const Masks& large, const Image<uint8_t>& left_out) {
    return Masks{shrink_mask(device, large.left, left_out, cut, factor),
                 shrink_mask(device, large.right, {}, cut, factor)};
  };
  if (ignored.exists() || (views.masks.exists() && small.size != views.size))
    small.masks = context.cache.stage(stages::kShrinkMasks, settings_of(area, factor), shrink_masks,
                                      views.masks, ignored);
  return small;
}

ResultMaps declare_enlarged(const StageContext& context, const ResultMaps& maps, const LevelViews& small,
                            const LevelViews& large, cv::Rect area, int factor) {
  const auto enlarge = [&device = context.device, area, factor](
                           const MapSetView& coarse, const Views& small_views, const Views& views) {
    return enlarge_maps(device, coarse,
                        {views.left, views.right, small_views.left, pixel_area(area), factor});
  };
  return declare_changed_maps(context, stages::kEnlarge, settings_of(area, factor), enlarge, maps,
                              small.pictures, large.pictures);
}

}  // namespace vergence
