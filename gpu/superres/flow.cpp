#include "gpu/superres/flow.h"

#include "gpu/runtime/for_each.h"
#include "gpu/superres/blur.h"

namespace vergence {
namespace {

constexpr int kFlowPatchPixels = kFlowPatchSide * kFlowPatchSide;
constexpr int kLeastPyramidSide = 12;
constexpr int kWidestShiftSearch = 12;
constexpr int kFlowSteps = 4;
constexpr int kFlowSmoothings = 2;
/// Aliasing and noise would pull the patches about, and most of both lies in the finest detail.
constexpr float kFlowBlurSigma = 0.8F;
/// In squared grey levels for a pixel of movement. It holds a plain patch where the coarser level put it.
constexpr float kFlowDamping = 100;
/// A neighbour's flow must fit this much better than a patch's own to take its place.
constexpr float kClearlyBetterFit = 0.7F;
/// A neighbour hardly smooths a patch if their squared difference is more than this many of its variances.
constexpr float kFlowEdge = 10;

using FlowLevel = ImageView<const float>;

VERGENCE_HD int inner_side(int side) {
  return side - 2 * kFlowBorder;
}

struct PadFlowLevel {
  ImageView<const float> grey;
  ImageView<float> padded;

  VERGENCE_HD void operator()(int x, int y) const {
    padded(x, y) = grey.clamped(x - kFlowBorder, y - kFlowBorder);
  }
};

struct HalveFlowLevel {
  FlowLevel fine;
  ImageView<float> coarse;

  VERGENCE_HD void operator()(int x, int y) const {
    const int left = 2 * clamp_index(x - kFlowBorder, inner_side(coarse.width)) + kFlowBorder - 1;
    const int top = 2 * clamp_index(y - kFlowBorder, inner_side(coarse.height)) + kFlowBorder - 1;
    const auto across = [&](int row) {
      const float* values = fine.row(top + row) + left;
      return values[0] + 3 * (values[1] + values[2]) + values[3];
    };
    coarse(x, y) = (across(0) + 3 * (across(1) + across(2)) + across(3)) / 64;
  }
};

/// The variance of the difference where two shifted frames overlap, with a slight preference for no shift.
struct ScoreShifts {
  FlowLevel frame;
  FlowLevel reference;
  ImageView<float> scores;

  VERGENCE_HD void operator()(int column, int row) const {
    const int u = column - scores.width / 2;
    const int v = row - scores.height / 2;
    float sum = 0;
    float squares = 0;
    float count = 0;
    for (int y = kFlowBorder + std::max(0, -v); y < frame.height - kFlowBorder - std::max(0, v); ++y) {
      for (int x = kFlowBorder + std::max(0, -u); x < frame.width - kFlowBorder - std::max(0, u); ++x) {
        const float difference = reference(x + u, y + v) - frame(x, y);
        sum += difference;
        squares += difference * difference;
        ++count;
      }
    }
    scores(column, row) = ((squares - sum * sum / count) / count + 1) *
                          (1 + 0.1F * static_cast<float>(std::abs(u) + std::abs(v)));
  }
};

/// Writes the best shift as the one patch of a still coarser level.
struct PickShift {
  ImageView<const float> scores;
  PatchFlow* coarser;

  VERGENCE_HD void operator()(int /*x*/, int /*y*/) const {
    int best = 0;
    for (int i = 1; i < scores.width * scores.height; ++i)
      best = scores.data[i] < scores.data[best] ? i : best;
    const int u = best % scores.width - scores.width / 2;
    const int v = best / scores.width - scores.height / 2;
    *coarser = {static_cast<float>(u) / 2, static_cast<float>(v) / 2, 0, 0, 0};
  }
};

/// Sums over a patch of the differences from the reference, and of their products with the frame's slopes.
struct PatchSums {
  float squares;
  float along_x;
  float along_y;
};

/// Gauss-Newton steps on the frame's own slopes, which stay the same from step to step. The patch's mean is
/// left out, so that a change of exposure does not count as motion.
class FlowPatch {
 public:
  VERGENCE_HD FlowPatch(const FlowLevel& frame, int left, int top) : left_(left), top_(top) {
    float mean_x = 0;
    float mean_y = 0;
    for (int j = 0; j < kFlowPatchSide; ++j) {
      const float* row = frame.row(top + j) + left;
      for (int i = 0; i < kFlowPatchSide; ++i) {
        values_[j][i] = row[i];
        mean_x += slopes_x_[j][i] = (row[i + 1] - row[i - 1]) / 2;
        mean_y += slopes_y_[j][i] = (row[i + frame.width] - row[i - frame.width]) / 2;
      }
    }
    for (int j = 0; j < kFlowPatchSide; ++j) {
      for (int i = 0; i < kFlowPatchSide; ++i) {
        const float x = slopes_x_[j][i] -= mean_x / kFlowPatchPixels;
        const float y = slopes_y_[j][i] -= mean_y / kFlowPatchPixels;
        xx_ += x * x;
        xy_ += x * y;
        yy_ += y * y;
      }
    }
  }

  VERGENCE_HD PatchSums compare(const FlowLevel& reference, float u, float v) const {
    const float x =
        std::clamp(static_cast<float>(left_) + u, 0.0F, static_cast<float>(reference.width - kFlowBorder));
    const float y =
        std::clamp(static_cast<float>(top_) + v, 0.0F, static_cast<float>(reference.height - kFlowBorder));
    const float right = x - std::floor(x);
    const float down = y - std::floor(y);
    // Each column has its own sums, which lets the CPU use vectors and still round as the GPU does.
    float sums[4][kFlowPatchSide] = {};
    for (int j = 0; j < kFlowPatchSide; ++j) {
      const float* upper = reference.row(static_cast<int>(y) + j) + static_cast<int>(x);
      const float* lower = upper + reference.width;
      VERGENCE_VECTORISE
      for (int i = 0; i < kFlowPatchSide; ++i) {
        const float above = upper[i] + right * (upper[i + 1] - upper[i]);
        const float below = lower[i] + right * (lower[i + 1] - lower[i]);
        const float difference = above + down * (below - above) - values_[j][i];
        sums[0][i] += difference;
        sums[1][i] += difference * difference;
        sums[2][i] += difference * slopes_x_[j][i];
        sums[3][i] += difference * slopes_y_[j][i];
      }
    }
    for (auto& sum : sums) {
      for (int i = 1; i < kFlowPatchSide; ++i) sum[0] += sum[i];
    }
    return {std::max(0.0F, sums[1][0] - sums[0][0] * sums[0][0] / kFlowPatchPixels), sums[2][0], sums[3][0]};
  }

  /// `sums` are those at the start.
  VERGENCE_HD PatchFlow descend(const FlowLevel& reference, float start_u, float start_v,
                                PatchSums sums) const {
    const float xx = xx_ + kFlowDamping;
    const float yy = yy_ + kFlowDamping;
    const float determinant = xx * yy - xy_ * xy_;
    float u = start_u;
    float v = start_v;
    for (int step = 0; step < kFlowSteps; ++step) {
      const float pull_x = sums.along_x + kFlowDamping * (u - start_u);
      const float pull_y = sums.along_y + kFlowDamping * (v - start_v);
      const float step_u = std::clamp((yy * pull_x - xy_ * pull_y) / determinant, -1.0F, 1.0F);
      const float step_v = std::clamp((xx * pull_y - xy_ * pull_x) / determinant, -1.0F, 1.0F);
      u -= step_u;
      v -= step_v;
      if (std::abs(step_u) + std::abs(step_v) < 0.02F) break;
      sums = compare(reference, u, v);
    }
    const float variance = sums.squares / kFlowPatchPixels + 1;
    return {u, v, xx_ / variance + 1, xy_ / variance, yy_ / variance + 1};
  }

 private:
  int left_;
  int top_;
  float values_[kFlowPatchSide][kFlowPatchSide];
  float slopes_x_[kFlowPatchSide][kFlowPatchSide];
  float slopes_y_[kFlowPatchSide][kFlowPatchSide];
  float xx_ = 0;
  float xy_ = 0;
  float yy_ = 0;
};

struct TrackPatches {
  [[maybe_unused]] static constexpr int kBlockRows = 2;
  FlowLevel frame;
  FlowLevel reference;
  ImageView<const PatchFlow> coarser;
  ImageView<PatchFlow> patches;

  VERGENCE_HD void operator()(int column, int row) const {
    constexpr int kCorner = kFlowBorder - (kFlowPatchSide - kFlowPatchStride) / 2;
    const FlowPatch patch(frame, column * kFlowPatchStride + kCorner, row * kFlowPatchStride + kCorner);
    const PatchFlow own = coarser.clamped(column / 2, row / 2);
    PatchFlow start = own;
    PatchSums least = patch.compare(reference, 2 * own.u, 2 * own.v);
    // The coarser level blurs the outlines of moving things, and a neighbour on the proper side mends that.
    for (int side = 0; side < 4; ++side) {
      const int offset = side % 2 == 0 ? -2 : 2;
      const PatchFlow other =
          coarser.clamped(column / 2 + (side < 2 ? offset : 0), row / 2 + (side < 2 ? 0 : offset));
      if (std::abs(other.u - own.u) + std::abs(other.v - own.v) < 0.25F) continue;
      const PatchSums sums = patch.compare(reference, 2 * other.u, 2 * other.v);
      if (sums.squares >= kClearlyBetterFit * least.squares) continue;
      start = other;
      least = sums;
    }
    patches(column, row) = patch.descend(reference, 2 * start.u, 2 * start.v, least);
  }
};

/// Each flow becomes the mean of those around it, weighted by what each knows in each direction.
struct SmoothPatches {
  ImageView<const PatchFlow> patches;
  ImageView<PatchFlow> smooth;

  VERGENCE_HD void operator()(int column, int row) const {
    const PatchFlow own = patches(column, row);
    PatchFlow sum{};
    float total = 0;
    for (int i = 0; i < 9; ++i) {
      const PatchFlow other = patches.clamped(column + i % 3 - 1, row + i / 3 - 1);
      const float u = other.u - own.u;
      const float v = other.v - own.v;
      const float weight = 1 / (1 + (own.xx * u * u + 2 * own.xy * u * v + own.yy * v * v) / kFlowEdge);
      sum.u += weight * (other.xx * u + other.xy * v);
      sum.v += weight * (other.xy * u + other.yy * v);
      sum.xx += weight * other.xx;
      sum.xy += weight * other.xy;
      sum.yy += weight * other.yy;
      total += weight;
    }
    const float determinant = sum.xx * sum.yy - sum.xy * sum.xy;
    smooth(column, row) = {own.u + (sum.yy * sum.u - sum.xy * sum.v) / determinant,
                           own.v + (sum.xx * sum.v - sum.xy * sum.u) / determinant, sum.xx / total,
                           sum.xy / total, sum.yy / total};
  }
};

Image<PatchFlow> find_whole_shift(Device& device, const Image<float>& frame, const Image<float>& reference) {
  const auto shifts = [](int side) { return 2 * std::min(inner_side(side) / 3, kWidestShiftSearch) + 1; };
  Image<float> scores(device, shifts(frame.width()), shifts(frame.height()));
  for_each(device, scores.width(), scores.height(),
           ScoreShifts{frame.view(), reference.view(), scores.writable()});
  Image<PatchFlow> shift(device, 1, 1);
  for_each(device, 1, 1, PickShift{scores.view(), shift.data()});
  return shift;
}

}  // namespace

FlowPyramid make_flow_pyramid(Device& device, const Image<float>& grey) {
  FlowPyramid levels;
  const auto add_level = [&](int width, int height) -> Image<float>& {
    return levels.emplace_back(device, width + 2 * kFlowBorder, height + 2 * kFlowBorder);
  };
  int width = grey.width();
  int height = grey.height();
  const Image<float> blurred = gaussian_blur(device, grey, kFlowBlurSigma, 255);
  Image<float>& finest = add_level(width, height);
  for_each(device, finest.width(), finest.height(), PadFlowLevel{blurred.view(), finest.writable()});
  while (std::min(width, height) >= 2 * kLeastPyramidSide) {
    width = divide_up(width, 2);
    height = divide_up(height, 2);
    const FlowLevel fine = levels.back().view();
    Image<float>& coarse = add_level(width, height);
    for_each(device, coarse.width(), coarse.height(), HalveFlowLevel{fine, coarse.writable()});
  }
  return levels;
}

Image<PatchFlow> track_patches(Device& device, const FlowPyramid& frame, const FlowPyramid& reference) {
  Image<PatchFlow> flow = find_whole_shift(device, frame.back(), reference.back());
  for (size_t level = frame.size(); level-- > 0;) {
    const int columns = divide_up(inner_side(frame[level].width()), kFlowPatchStride);
    const int rows = divide_up(inner_side(frame[level].height()), kFlowPatchStride);
    Image<PatchFlow> next(device, columns, rows);
    for_each(device, columns, rows,
             TrackPatches{frame[level].view(), reference[level].view(), flow.view(), next.writable()});
    flow = Image<PatchFlow>(device, columns, rows);
    std::swap(flow, next);
    for (int round = 0; round < kFlowSmoothings; ++round) {
      for_each(device, columns, rows, SmoothPatches{flow.view(), next.writable()});
      std::swap(flow, next);
    }
  }
  return flow;
}

}  // namespace vergence
