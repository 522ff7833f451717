#include "gpu/sequence/agreement.h"

#include <algorithm>

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

/// About so many pixels are judged, which gives the score to a tenth of a percent.
constexpr double kFlickerSamples = 30'000;

enum FlickerVerdict : uint8_t { kOutOfView, kCalm, kFlickers };

struct JudgeFlicker {
  ImageView<const uint16_t> left;
  ImageView<const uint16_t> right;
  bool is_vertical;
  ImageView<const uint8_t> classes;
  ImageView<const float> now;
  ImageView<const float> before;
  StereoHomography to_before;
  int stride;
  ImageView<uint8_t> verdicts;

  /// Whether the window has texture that does not correlate with the right view at the map's disparity.
  VERGENCE_HD bool is_refuted(int x, int y) const {
    constexpr int kRadius = 2;
    constexpr float kPixels = (2 * kRadius + 1) * (2 * kRadius + 1);
    constexpr float kLeastDeviation = 4 * kGreyLevel;
    constexpr float kLeastPatchCorrelation = 0.2F;
    const bool is_hole = now(x, y) == kInvalidDisparity;
    const int shift = is_hole ? 0 : whole_disparity(now(x, y));
    const int u = is_vertical ? x : x - shift;
    const int v = is_vertical ? y - shift : y;
    if (!right.contains(u - kRadius, v - kRadius) || !right.contains(u + kRadius, v + kRadius)) return false;
    float sum_a = 0;
    float sum_b = 0;
    float aa = 0;
    float bb = 0;
    float ab = 0;
    for (int j = -kRadius; j <= kRadius; ++j) {
      const uint16_t* first = left.row(y + j, left.channels / 2) + x;
      const uint16_t* second = right.row(v + j, right.channels / 2) + u;
      for (int i = -kRadius; i <= kRadius; ++i) {
        const auto a = static_cast<float>(first[i]);
        const auto b = static_cast<float>(second[i]);
        sum_a += a;
        sum_b += b;
        aa += a * a;
        bb += b * b;
        ab += a * b;
      }
    }
    aa -= sum_a * sum_a / kPixels;
    bb -= sum_b * sum_b / kPixels;
    ab -= sum_a * sum_b / kPixels;
    if (aa < kPixels * kLeastDeviation * kLeastDeviation) return false;
    return is_hole ||
           (classes(x, y) != kOccluded && ab <= kLeastPatchCorrelation * sqrtf(aa * std::max(bb, 0.0F)));
  }

  VERGENCE_HD void operator()(int column, int row) const {
    const int x = 2 + column * stride;
    const int y = 2 + row * stride;
    const bool is_hole = now(x, y) == kInvalidDisparity;
    const StereoPoint p = to_before({static_cast<float>(x), static_cast<float>(y), is_hole ? 0 : now(x, y)});
    FlickerVerdict verdict = kOutOfView;
    if (GreyLevel{nullptr, 0, now.width, now.height}.contains(p.x, p.y)) {
      const float earlier = before(nearest_pixel(p.x), nearest_pixel(p.y));
      const bool jumps = is_hole ? earlier != kInvalidDisparity : std::abs(earlier - p.disparity) > 1;
      verdict = jumps || is_refuted(x, y) ? kFlickers : kCalm;
    }
    verdicts(column, row) = verdict;
  }
};

struct MarkStillPixels {
  FrameView now;
  FrameView before;
  StereoHomography to_before;
  ImageView<uint8_t> still;

  VERGENCE_HD void operator()(int x, int y) const {
    constexpr float kMostShift = 0.6F;
    constexpr float kMostChange = 10;
    const StereoPoint p = to_before({static_cast<float>(x), static_cast<float>(y), now.disparity(x, y)});
    const bool is_still =
        now.classes(x, y) == kConsistent && before.grey.contains(p.x, p.y) &&
        std::abs(before.disparity(nearest_pixel(p.x), nearest_pixel(p.y)) - p.disparity) < kMostShift &&
        std::abs(before.grey.bilinear(p.x, p.y) - now.grey.row(y)[x]) < kMostChange;
    still(x, y) = is_still ? UINT8_MAX : 0;
  }
};

}  // namespace

std::optional<double> measure_flicker(Device& device, const FlickerInputs& inputs) {
  const int width = inputs.now.width() - 4;
  const int height = inputs.now.height() - 4;
  if (width < 1 || height < 1) return std::nullopt;
  const int stride = static_cast<int>(std::ceil(std::sqrt(1.0 * width * height / kFlickerSamples)));
  Image<uint8_t> verdicts(device, divide_up(width, stride), divide_up(height, stride));
  for_each(
      device, verdicts.width(), verdicts.height(),
      JudgeFlicker{inputs.left.view(), inputs.right.view(), inputs.is_vertical, inputs.classes.view(),
                   inputs.now.view(), inputs.before.view(), inputs.to_before, stride, verdicts.writable()});
  const std::vector<uint8_t> all = verdicts.download();
  const auto count = [&](FlickerVerdict verdict) {
    return static_cast<double>(std::ranges::count(all, verdict));
  };
  const double seen = count(kCalm) + count(kFlickers);
  if (2 * seen < count(kOutOfView)) return std::nullopt;
  return 100 * count(kFlickers) / seen;
}

Image<uint8_t> mark_still_pixels(Device& device, const SequenceFrame& now, const SequenceFrame& before,
                                 const StereoHomography& to_before) {
  Image<uint8_t> still(device, now.disparity.width(), now.disparity.height());
  for_each(device, still.width(), still.height(),
           MarkStillPixels{now.view(), before.view(), to_before, still.writable()});
  return still;
}

}  // namespace vergence
