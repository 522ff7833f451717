#include "app/training/shots.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "app/synthetic/random_scenes.h"
#include "app/synthetic/traced_images.h"

namespace vergence {
namespace {

struct DisparitySpan {
  float low = 0;
  float high = 0;
};

/// Without the outer hundredths, which a range may miss.
DisparitySpan span_of(const cv::Mat1f& map) {
  std::vector<float> values;
  for (int y = 0; y < map.rows; y += 5) {
    for (int x = 0; x < map.cols; x += 5) {
      if (std::isfinite(map(y, x))) values.push_back(map(y, x));
    }
  }
  if (values.empty()) return {};
  std::ranges::sort(values);
  return {values[values.size() / 200], values[values.size() * 99 / 100]};
}

/// Where a range starts, and what is added to the disparities by cropping the right view elsewhere.
struct RangePlacement {
  int least_disparity;
  float shift;
};

RangePlacement place_range(DisparitySpan span, int count, bool may_start_at_infinity, Random& random) {
  // Cameras that converge, as many consumer cameras do, see negative disparities.
  const int least = random.chance(0.15F) ? -random.integer(1, count / 2) : 0;
  if (may_start_at_infinity && least == 0 && random.chance(0.75F)) return {0, 0};
  const float slack = std::max(0.0F, static_cast<float>(count - 2) - (span.high - span.low));
  const float margin = random.uniform(0, std::min(slack, may_start_at_infinity ? 10.0F : 25.0F));
  return {least, static_cast<float>(least) + margin - span.low};
}

/// How many pixels too low the right view's rows lie.
float random_row_error(Random& random) {
  if (random.chance(0.08F)) return random.spread(2.6F);
  return random.spread(random.chance(0.35F) ? 1.3F : 0.4F);
}

trace::SceneBuilder random_scene(bool is_outdoor, cv::Size size, Random& random) {
  if (!is_outdoor) return trace::random_room(random, size.width, size.height);
  return (random.chance(0.22F) ? trace::random_garden : trace::random_street)(random, size.width,
                                                                              size.height);
}

cv::Mat3f linear_light(const cv::Mat3b& picture) {
  cv::Mat3f light;
  picture.convertTo(light, CV_32F, 1.0 / 255);
  return light.mul(light);
}

}  // namespace

std::vector<uint8_t> album_pixels(const std::vector<RealPair>& pairs) {
  constexpr size_t kMostPhotographs = 256;
  const size_t count = std::min(pairs.size(), kMostPhotographs);
  std::vector<uint8_t> pixels(count * trace::Album::kBytesEach);
  for (size_t i = 0; i < count; ++i) {
    cv::Mat3b photograph;
    cv::cvtColor(pairs[i * pairs.size() / count].left, photograph, cv::COLOR_BGR2RGB);
    uint8_t* next = &pixels[i * trace::Album::kBytesEach];
    for (int level = 0; level < trace::Album::kLevels; ++level) {
      const cv::Mat copy(trace::Album::kSide >> level, trace::Album::kSide >> level, CV_8UC3, next);
      cv::resize(photograph, copy, copy.size(), 0, 0, cv::INTER_AREA);
      next += 3 * copy.total();
    }
  }
  return pixels;
}

Shot render_shot(Device& device, trace::Album album, cv::Size size, int count, Random& random) {
  const bool is_outdoor = random.chance(0.45F);
  trace::SceneBuilder builder = random_scene(is_outdoor, size, random);
  const trace::Camera& left = builder.camera;
  trace::Tracer tracer(device, builder.scene, left.position, album);
  cv::Mat1f per_baseline;
  cv::divide(left.focal, download(tracer.depth(left)), per_baseline);

  const DisparitySpan unit_span = span_of(per_baseline);
  const float depth_of_field = std::max(1.0F, unit_span.high - (is_outdoor ? 0 : unit_span.low));
  const float widest = is_outdoor ? random.uniform(0.35F, 0.75F) : random.log_uniform(0.12F, 0.6F);
  const float baseline = std::min(
      widest, static_cast<float>(count) * random.uniform(is_outdoor ? 0.6F : 0.3F, 0.9F) / depth_of_field);
  const RangePlacement placement = place_range(
      {is_outdoor ? 0 : unit_span.low * baseline, unit_span.high * baseline}, count, is_outdoor, random);

  Footage footage = is_outdoor ? Footage::Outdoor : Footage::Indoor;
  if (!is_outdoor && random.chance(0.15F)) {
    footage = Footage::Infrared;
    trace::add_projector(builder, baseline, 2 * left.focal / (unit_span.low + unit_span.high));
    tracer = trace::Tracer(device, builder.scene, left.position, album);
  }
  trace::Camera right = left.moved_right(baseline);
  right.cx -= placement.shift;
  right.cy += random_row_error(random);
  right.row_slope = random.spread(0.002F);
  const cv::Mat3f left_light = download_bgr(tracer.picture(left));
  if (footage == Footage::Indoor && random.chance(0.1F)) {
    trace::change_lamps(builder);
    tracer = trace::Tracer(device, builder.scene, left.position, album);
  }
  return {{left_light, download_bgr(tracer.picture(right))},
          per_baseline * baseline + placement.shift,
          footage,
          placement.least_disparity};
}

Shot crop_shot(const RealPair& pair, cv::Size size, int count, Random& random) {
  const cv::Size2f wanted(size);
  const cv::Size2f whole(pair.left.size());
  const float scale = std::max(
      {random.log_uniform(0.7F, 1.5F), wanted.width / whole.width, 1.15F * wanted.height / whole.height});
  const float row_step = (random.chance(0.3F) ? -1 : 1) * random.uniform(0.87F, 1.15F) / scale;
  const float first_column = random.uniform(0, whole.width - wanted.width / scale);
  const float middle_row =
      whole.height / 2 + random.uniform(-0.5F, 0.5F) * (whole.height - wanted.height * std::abs(row_step));
  // Each row of the crop starts `shift + slant × row` of its pixels farther right.
  const auto cut = [&](const cv::Mat& image, float shift, float slant, float row_error, int interpolation) {
    const cv::Matx23f source_of(1 / scale, slant / scale, first_column + shift / scale, 0, row_step,
                                middle_row + row_step * (row_error - wanted.height / 2));
    cv::Mat crop;
    cv::warpAffine(image, crop, source_of, size, interpolation | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
    return crop;
  };

  const float slant = random.chance(0.3F) ? random.uniform(-0.05F, 0.2F) : 0;
  cv::Mat1f truth = cut(pair.truth, 0, 0, 0, cv::INTER_NEAREST);
  for (int y = 0; y < size.height; ++y) truth.row(y) = truth.row(y) * scale + slant * static_cast<float>(y);
  const RangePlacement placement = place_range(span_of(truth), count, false, random);
  Shot shot{{linear_light(cut(pair.left, 0, 0, 0, cv::INTER_CUBIC)),
             linear_light(cut(pair.right, placement.shift, slant, random.spread(0.5F), cv::INTER_CUBIC))},
            truth + placement.shift,
            Footage::Photograph,
            placement.least_disparity};
  if (random.chance(0.5F)) {
    for (cv::Mat3f& light : shot.light) cv::cvtColor(light, light, cv::COLOR_BGR2RGB);
  }
  return shot;
}

}  // namespace vergence
