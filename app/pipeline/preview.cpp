#include "app/pipeline/preview.h"

#include <opencv2/imgproc.hpp>

#include "app/pipeline/scale_stages.h"
#include "app/pipeline/work_limits.h"

namespace vergence {
namespace {

constexpr double kPreviewMs = 30;

HostPicture shrunken_view(const HostPicture& picture, cv::Size size) {
  HostPicture small{cv::Mat_<uint16_t>(size.height * picture.channels, size.width), picture.channels};
  for (int channel = 0; channel < picture.channels; ++channel)
    cv::resize(picture.plane(channel), small.plane(channel), size, 0, 0, cv::INTER_AREA);
  if (!picture.valid.empty()) cv::resize(picture.valid, small.valid, size, 0, 0, cv::INTER_NEAREST_EXACT);
  return small;
}

cv::Mat enlarged_map(const cv::Mat& map, cv::Size size, double gain = 1) {
  cv::Mat large;
  if (!map.empty()) cv::resize(map * gain, large, size, 0, 0, cv::INTER_NEAREST);
  return large;
}

}  // namespace

int PreviewPipeline::reduction_for(double full_ms) {
  // Rows, columns and disparities all shrink, but the steps after matching gain from only two of them.
  return std::max(2, static_cast<int>(std::ceil(std::pow(full_ms / kPreviewMs, 0.4))));
}

SharedResult PreviewPipeline::match(const SharedPair& pair, const Parameters& parameters,
                                    const Extras& extras, int reduction) {
  const cv::Size size(divide_up(pair->size().width, reduction), divide_up(pair->size().height, reduction));
  const double gain =
      pair->is_vertical ? 1.0 * pair->size().height / size.height : 1.0 * pair->size().width / size.width;
  if (shrunken_from_ != std::pair(pair->id, reduction)) {
    StereoPair small{shrunken_view(pair->left, size),
                     shrunken_view(pair->right, size),
                     {},
                     next_pair_id(),
                     pair->geometry};
    small.is_vertical = pair->is_vertical;
    if (small.geometry) {
      small.geometry->focal_px /= gain;
      small.geometry->doffs /= gain;
    }
    shrunken_ = std::make_shared<const StereoPair>(std::move(small));
    shrunken_from_ = {pair->id, reduction};
  }
  Parameters reduced = shrunken_parameters(parameters, reduction);
  reduced.set(keys::kWorkShrink, 1);
  const cv::Rect crop = crop_of(parameters, pair->size());
  set_crop(reduced, cv::Rect({}, size) & cv::Rect(crop.x / reduction, crop.y / reduction,
                                                  divide_up(crop.width, reduction),
                                                  divide_up(crop.height, reduction)));

  MatchResult result = *pipeline_.match(
      shrunken_, reduced,
      {.confidence = extras.confidence, .margin = extras.margin, .map_after = extras.map_after});
  result.pair = pair;
  result.parameters = parameters;
  result.range = searched_range(*pair, parameters);
  result.reduction = reduction;
  result.margin = enlarged_map(result.margin, pair->size(), gain);
  result.disparity = enlarged_map(result.disparity, pair->size(), gain);
  result.stage_map = enlarged_map(result.stage_map, pair->size(), gain);
  result.outliers = enlarged_map(result.outliers, pair->size());
  result.confidence = enlarged_map(result.confidence, pair->size());
  return std::make_shared<const MatchResult>(std::move(result));
}

}  // namespace vergence
