#include "gpu/superres/dense_flow.h"

#include <cmath>

#include "gpu/runtime/for_each.h"
#include "gpu/superres/blur.h"
#include "gpu/superres/taps.h"

namespace vergence {
namespace {

constexpr int kFlowReweightings = 2;
constexpr int kFlowSweeps = 3;
constexpr float kOverRelaxation = 1.6F;
/// The weight of the flow's total variation, against that of the distance by which a pixel misses.
constexpr float kFlowSmoothness = 1.1F;
/// In squared levels for a pixel. A slope below it says little about the motion.
constexpr float kFaintSlope = 10;
/// In squared pixels. It rounds off the absolute values at 0.
constexpr float kCharbonnierFloor = 1e-4F;
/// A difference that is as wide as this is a change of lighting.
constexpr float kLightingSigma = 3;

/// The brightness constancy of a pixel, to first order: x·u + y·v + rest = 0.
struct FlowConstraint {
  float x;
  float y;
  float rest;
};

struct FlowWeights {
  float data;
  float smoothness;  ///< Toward the pixels to the right and below.
};

/// Interpolates the patches' flow, and measures the difference that it leaves.
struct SpreadPatches {
  ImageView<const PatchFlow> patches;
  ImageView<const float> frame;
  ImageView<const float> reference;
  ImageView<PixelFlow> flows;
  ImageView<float> differences;

  VERGENCE_HD void operator()(int x, int y) const {
    const float across = (static_cast<float>(x) - flow_patch_centre(0)) / kFlowPatchStride;
    const float down = (static_cast<float>(y) - flow_patch_centre(0)) / kFlowPatchStride;
    const float left = std::floor(across);
    const float top = std::floor(down);
    PixelFlow flow{};
    for (int j = 0; j < 2; ++j) {
      for (int i = 0; i < 2; ++i) {
        const PatchFlow& patch = patches.clamped(static_cast<int>(left) + i, static_cast<int>(top) + j);
        const float weight =
            (i == 0 ? left + 1 - across : across - left) * (j == 0 ? top + 1 - down : down - top);
        flow = {flow.u + weight * patch.u, flow.v + weight * patch.v};
      }
    }
    flows(x, y) = flow;
    const float to_x = static_cast<float>(x) + flow.u;
    const float to_y = static_cast<float>(y) + flow.v;
    const bool is_inside = to_x > -1 && to_x < static_cast<float>(flows.width) && to_y > -1 &&
                           to_y < static_cast<float>(flows.height);
    differences(x, y) = is_inside ? bicubic_at(reference, to_x + kFlowBorder, to_y + kFlowBorder, 0) -
                                        frame(x + kFlowBorder, y + kFlowBorder)
                                  : 0;
  }
};

struct LineariseFlow {
  ImageView<const float> frame;
  ImageView<const float> differences;
  ImageView<const float> lighting;
  ImageView<const PixelFlow> flows;
  ImageView<FlowConstraint> constraints;

  /// The mean of the slopes of the frame and of the warped reference.
  VERGENCE_HD float slope(int x, int y, int dx, int dy) const {
    const int column = x + kFlowBorder;
    const int row = y + kFlowBorder;
    return (frame(column + dx, row + dy) - frame(column - dx, row - dy)) / 2 +
           (differences.clamped(x + dx, y + dy) - differences.clamped(x - dx, y - dy)) / 4;
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const float across = slope(x, y, 1, 0);
    const float down = slope(x, y, 0, 1);
    const PixelFlow flow = flows(x, y);
    constraints(x, y) = {across, down, differences(x, y) - lighting(x, y) - across * flow.u - down * flow.v};
  }
};

/// The weights with which least squares stand in for the absolute values, at the present flow.
struct WeighFlow {
  ImageView<const FlowConstraint> constraints;
  ImageView<const PixelFlow> flows;
  ImageView<FlowWeights> weights;

  VERGENCE_HD static float squared_distance(PixelFlow a, PixelFlow b) {
    return (a.u - b.u) * (a.u - b.u) + (a.v - b.v) * (a.v - b.v);
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const FlowConstraint c = constraints(x, y);
    const PixelFlow flow = flows(x, y);
    const float norm = c.x * c.x + c.y * c.y + kFaintSlope;
    const float miss = c.x * flow.u + c.y * flow.v + c.rest;
    const float variation =
        squared_distance(flow, flows.clamped(x + 1, y)) + squared_distance(flow, flows.clamped(x, y + 1));
    weights(x, y) = {1 / std::sqrt(norm * (miss * miss + kCharbonnierFloor * norm)),
                     kFlowSmoothness / std::sqrt(variation + kCharbonnierFloor)};
  }
};

/// Successive over-relaxation on one colour of a chessboard, which reads only the other and so has no order.
struct RelaxFlow {
  ImageView<const FlowConstraint> constraints;
  ImageView<const FlowWeights> weights;
  ImageView<PixelFlow> flows;
  int colour;

  VERGENCE_HD void operator()(int pair, int y) const {
    const int x = 2 * pair + (y + colour) % 2;
    if (x >= flows.width) return;
    const FlowWeights own = weights(x, y);
    const float to_left = weights.clamped(x - 1, y).smoothness;
    const float to_top = weights.clamped(x, y - 1).smoothness;
    const PixelFlow left = flows.clamped(x - 1, y);
    const PixelFlow top = flows.clamped(x, y - 1);
    const PixelFlow right = flows.clamped(x + 1, y);
    const PixelFlow bottom = flows.clamped(x, y + 1);
    const float total = 2 * own.smoothness + to_left + to_top;
    const float u = (own.smoothness * (right.u + bottom.u) + to_left * left.u + to_top * top.u) / total;
    const float v = (own.smoothness * (right.v + bottom.v) + to_left * left.v + to_top * top.v) / total;

    const FlowConstraint c = constraints(x, y);
    const float pull = own.data * (c.x * u + c.y * v + c.rest) / (total + own.data * (c.x * c.x + c.y * c.y));
    PixelFlow& flow = flows(x, y);
    flow = {flow.u + kOverRelaxation * (u - c.x * pull - flow.u),
            flow.v + kOverRelaxation * (v - c.y * pull - flow.v)};
  }
};

}  // namespace

Image<PixelFlow> refine_flow(Device& device, const Image<PatchFlow>& patches, const FlowPyramid& frame,
                             const FlowPyramid& reference) {
  const int width = frame.front().width() - 2 * kFlowBorder;
  const int height = frame.front().height() - 2 * kFlowBorder;
  Image<PixelFlow> flows(device, width, height);
  Image<float> differences(device, width, height);
  for_each(device, width, height,
           SpreadPatches{patches.view(), frame.front().view(), reference.front().view(), flows.writable(),
                         differences.writable()});
  const Image<float> lighting = gaussian_blur(device, differences, kLightingSigma);
  Image<FlowConstraint> constraints(device, width, height);
  for_each(device, width, height,
           LineariseFlow{frame.front().view(), differences.view(), lighting.view(), flows.view(),
                         constraints.writable()});

  Image<FlowWeights> weights(device, width, height);
  for (int round = 0; round < kFlowReweightings; ++round) {
    for_each(device, width, height, WeighFlow{constraints.view(), flows.view(), weights.writable()});
    for (int half = 0; half < 2 * kFlowSweeps; ++half) {
      for_each(device, divide_up(width, 2), height,
               RelaxFlow{constraints.view(), weights.view(), flows.writable(), half % 2});
    }
  }
  return flows;
}

}  // namespace vergence
