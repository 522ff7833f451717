#include "app/pipeline/external_stages.h"

#include "app/external/opencv_matcher.h"
#include "app/external/user_network.h"
#include "app/pipeline/margin.h"
#include "app/stages/stage_names.h"
#include "app/stages/transfer.h"
#include "gpu/refine/borders.h"
#include "gpu/refine/check.h"

namespace vergence {
namespace {

/// A CPU's picture is not copied.
HostPicture picture_on_host(const Picture& picture) {
  if (picture.device().is_cuda()) return {download(picture), picture.channels()};
  return {{picture.height() * picture.channels(), picture.width(), const_cast<uint16_t*>(picture.data())},
          picture.channels()};
}

Lazy<DisparityMap> declare_external_map(const StageContext& context, const std::string& prefix,
                                        const Lazy<Views>& pictures) {
  const Parameters& p = context.parameters;
  const std::shared_ptr<UserNetwork> network =
      p.has_opencv_matcher() ? nullptr : UserNetwork::open(p, context.device);
  const auto match = [&device = context.device, &p, weak = std::weak_ptr(network)](const Views& views) {
    const HostPicture left = picture_on_host(views.left);
    const HostPicture right = picture_on_host(views.right);
    if (!p.has_opencv_matcher()) return upload(device, weak.lock()->match(left, right, p, device));
    OpenCvMatcher matcher(left, right, p);
    matcher.compute();
    return upload(device, matcher.disparity());
  };
  std::vector<double> settings = p.values_for(Stage::Cost);
  if (context.cache.keep(network)) settings.push_back(static_cast<double>(network->id()));
  return context.cache.stage(prefix + p.text(keys::kMatcher), settings, match, pictures);
}

/// The check takes whole disparities, counted from the lowest.
OutlierMap check_against_mirrored(Device& device, const DisparityMap& left, const DisparityMap& mirrored) {
  const cv::Mat1f map = download(left);
  cv::Mat1f right;
  cv::flip(download(mirrored), right, 1);
  double least = 0;
  double most = 0;
  cv::minMaxLoc(map, &least, &most, nullptr, nullptr, cv::abs(map) < map.cols);
  const DisparityRange range{cvFloor(least), cvCeil(most) - cvFloor(least) + 1};
  const auto indices = [&](const cv::Mat1f& disparity) {
    cv::Mat1s whole;
    disparity.convertTo(whole, CV_16S, 1, -range.min);
    whole.setTo(INT16_MIN / 2, ~(cv::abs(disparity) < map.cols));
    return upload(device, whole);
  };
  return check_left_right(device, indices(map), indices(right), range, 1);
}

}  // namespace

LevelOutputs declare_external_level(const StageContext& context, const LevelViews& views, LevelNeeds needs) {
  Device& device = context.device;
  const Parameters& p = context.parameters;
  Lazy<DisparityMap> disparity = declare_external_map(context, "", views.pictures);
  LevelOutputs outputs;
  outputs.maps = {{p.text(keys::kMatcher), disparity}};
  if (views.masks.exists()) {
    const auto clear = [&device](const DisparityMap& map, const Masks& valid) {
      return invalidate_border(device, map, valid.left);
    };
    disparity = context.cache.stage(stages::kClearBorders, {}, clear, disparity, views.masks);
  }
  Lazy<DisparityMap> mirrored = empty_stage<DisparityMap>();
  if (p.applies(keys::kNetworkCheck) && p.is_on(keys::kNetworkCheck))
    mirrored = declare_external_map(context, "right ", declare_mirrored(context, views.pictures));
  const auto classify = [&device](const DisparityMap& map, const DisparityMap& other) {
    OutlierMap classes = other.empty() ? all_consistent(device, map.width(), map.height())
                                       : check_against_mirrored(device, map, other);
    reject_holes(device, map, classes);
    return classes;
  };
  outputs.result = {disparity, context.cache.stage(stages::kCheck, {}, classify, disparity, mirrored)};
  outputs.checked = outputs.result.outliers;
  if (needs.probes) outputs.grey = declare_grey(context, stages::kPrepare, views.pictures);
  if (!needs.confidence) return outputs;
  // These matchers state no confidence, so it goes by how orderly the map is.
  const auto rate = [&device, &p](const DisparityMap& map, const OutlierMap& classes) {
    return upload(device, cv::Mat1f(1 / (1 + download(estimate_margins(
                                                 device, margin_estimate(p, map.view(), classes.view()))))));
  };
  outputs.result.confidence = context.cache.stage(stages::kConfidence, {}, rate, disparity, outputs.checked);
  return outputs;
}

}  // namespace vergence
