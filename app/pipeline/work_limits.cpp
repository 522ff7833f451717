#include "app/pipeline/work_limits.h"

#include <fmt/format.h>

#include <mutex>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "app/io/image_file.h"
#include "app/pipeline/scale_stages.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

/// Windows and paths reach over the crop's edge by this many pixels of the working size.
constexpr int kCropContext = 16;

struct IgnoreMask {
  cv::Mat1b pixels;
  cv::Rect rest;  ///< The box around the pixels that it leaves.
  uint64_t id = 0;
};

/// A mask is decoded again only when its file or the views' size has changed.
IgnoreMask load_mask(const Path& path, cv::Size size, bool is_transposed) {
  static std::mutex mutex;
  static std::tuple<std::string, int, int, bool> last_request;
  static IgnoreMask last;
  auto request = std::tuple(read_file(path), size.width, size.height, is_transposed);
  const std::scoped_lock lock(mutex);
  if (last.id != 0 && request == last_request) return last;

  cv::Mat grey = read_image(path);
  if (grey.channels() == 3) cv::cvtColor(grey, grey, cv::COLOR_BGR2GRAY);
  const cv::Size stored = is_transposed ? cv::Size(size.height, size.width) : size;
  if (std::abs(grey.size().aspectRatio() / stored.aspectRatio() - 1) >
      0.02 + 1.0 / std::min(size.width, size.height))
    fail_to_read(path, fmt::format("the mask is {}, which is not the shape of the views, {}",
                                   size_text(grey.size()), size_text(stored)));
  // Programs save masks as 0 and 1, as 0 and 255, and in more bits.
  double white = 0;
  cv::minMaxLoc(grey, nullptr, &white);
  cv::Mat1b pixels;
  cv::resize(grey > white / 2, pixels, stored, 0, 0, cv::INTER_NEAREST_EXACT);
  if (is_transposed) pixels = cv::Mat1b(pixels.t());
  last = {pixels, cv::boundingRect(~pixels), next_pair_id()};
  last_request = std::move(request);
  return last;
}

/// The disparity at the depth that this parameter gives.
float disparity_at(const StereoPair& pair, const Parameters& parameters, const Key& key, float if_off) {
  if (!parameters.is_on(key)) return if_off;
  if (!pair.geometry)
    throw Error(fmt::format("{} is in metres. {}", key.name, pair.why_no_metres.message),
                pair.why_no_metres.remedies);
  return static_cast<float>(pair.geometry->focal_times_baseline() / parameters.value(key) -
                            pair.geometry->doffs);
}

}  // namespace

cv::Rect crop_of(const Parameters& parameters, cv::Size size) {
  const cv::Point corner(parameters.integer(keys::kWorkCropX), parameters.integer(keys::kWorkCropY));
  return {corner.x, corner.y,
          parameters.is_on(keys::kWorkCropWidth) ? parameters.integer(keys::kWorkCropWidth)
                                                 : size.width - corner.x,
          parameters.is_on(keys::kWorkCropHeight) ? parameters.integer(keys::kWorkCropHeight)
                                                  : size.height - corner.y};
}

void set_crop(Parameters& parameters, cv::Rect crop) {
  parameters.set(keys::kWorkCropX, crop.x);
  parameters.set(keys::kWorkCropY, crop.y);
  parameters.set(keys::kWorkCropWidth, crop.width);
  parameters.set(keys::kWorkCropHeight, crop.height);
}

cv::Mat1b ignored_pixels(const Parameters& parameters, cv::Size size) {
  const Path path = parameters.text(keys::kWorkIgnore);
  return path.empty() ? cv::Mat1b() : load_mask(path, size, false).pixels;
}

DisparityRange searched_range(const StereoPair& pair, const Parameters& parameters) {
  const DisparityRange given = parameters.range();
  const auto within_reach = [&](float disparity) {
    const auto reach = static_cast<float>(std::max(pair.size().width, pair.size().height));
    return cvRound(std::clamp(disparity, -reach, reach));
  };
  // What lies beyond the far limit is still searched, since only its true match shows that it is too far.
  const int min =
      std::min(given.min, within_reach(disparity_at(pair, parameters, keys::kDepthFar, INFINITY)));
  const int max = parameters.is_on(keys::kDepthNear)
                      ? within_reach(disparity_at(pair, parameters, keys::kDepthNear, 0)) + 3
                      : given.max();
  if (!parameters.is_on(keys::kDepthNear) && !parameters.is_on(keys::kDepthFar)) return given;
  return {min, std::clamp(max - min + 1, 1, kMaxDisparityCount)};
}

WorkLimits work_limits(const StereoPair& pair, const Parameters& parameters, bool is_transposed) {
  const cv::Size size = pair.size();
  const cv::Size stored = is_transposed ? cv::Size(size.height, size.width) : size;
  const cv::Rect crop = crop_of(parameters, stored);
  if (crop.empty() || (crop & cv::Rect({}, stored)) != crop)
    throw Error(fmt::format("The crop must lie inside the picture, which is {}.", size_text(stored)));

  WorkLimits limits{.wanted = is_transposed ? cv::Rect(crop.y, crop.x, crop.height, crop.width) : crop,
                    .matched = {},
                    .shrink = parameters.integer(keys::kWorkShrink),
                    .range = searched_range(pair, parameters),
                    .lowest = disparity_at(pair, parameters, keys::kDepthFar, -INFINITY),
                    .highest = disparity_at(pair, parameters, keys::kDepthNear, INFINITY)};
  if (limits.lowest >= limits.highest) throw Error("depth.far must be greater than depth.near.");
  if (const Path path = parameters.text(keys::kWorkIgnore); !path.empty()) {
    const IgnoreMask mask = load_mask(path, size, is_transposed);
    limits.ignored = mask.pixels;
    limits.mask_id = mask.id;
    limits.wanted &= mask.rest;
    if (limits.wanted.empty()) fail_to_read(path, "the mask is white wherever there is something to match");
  }
  const int context = kCropContext * limits.shrink;
  const int nearest = std::max({0, limits.range.max(), parameters.range().max()});
  limits.matched = cv::Rect({}, size) &
                   cv::Rect(limits.wanted.tl() - cv::Point(context + nearest, context),
                            limits.wanted.br() + cv::Point(context - std::min(0, limits.range.min), context));
  return limits;
}

Parameters working_parameters(Parameters parameters, const WorkLimits& limits) {
  const Parameters none;
  for (const Parameter& parameter : parameter_table()) {
    if (parameter.stage == Stage::Limits) parameters.copy(parameter, none);
  }
  parameters.set_range(limits.range);
  return shrunken_parameters(std::move(parameters), limits.shrink);
}

}  // namespace vergence
