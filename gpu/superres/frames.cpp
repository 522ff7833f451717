#include "gpu/superres/frames.h"

#include "gpu/runtime/for_each.h"
#include "gpu/superres/taps.h"

namespace vergence {
namespace {

constexpr int kMatchCellSide = 8;

struct FramePoint {
  float x;
  float y;
};

VERGENCE_HD FramePoint warp_pixel(const FrameWarp& warp, int column, int row) {
  const auto x = static_cast<float>(column);
  const auto y = static_cast<float>(row);
  if (warp.patches.data == nullptr) {
    const std::array<float, 9>& h = warp.homography;
    const float w = h[6] * x + h[7] * y + h[8];
    return {(h[0] * x + h[1] * y + h[2]) / w, (h[3] * x + h[4] * y + h[5]) / w};
  }
  const float across = (x - flow_patch_centre(0)) / kFlowPatchStride;
  const float down = (y - flow_patch_centre(0)) / kFlowPatchStride;
  const float left = std::floor(across);
  const float top = std::floor(down);
  FramePoint flow{};
  for (int j = 0; j < 2; ++j) {
    for (int i = 0; i < 2; ++i) {
      const PatchFlow& patch = warp.patches.clamped(static_cast<int>(left) + i, static_cast<int>(top) + j);
      const float weight =
          (i == 0 ? left + 1 - across : across - left) * (j == 0 ? top + 1 - down : down - top);
      flow = {flow.x + weight * patch.u, flow.y + weight * patch.v};
    }
  }
  return {x + flow.x, y + flow.y};
}

struct ConvertFrame {
  ImageView<const uint16_t> frame;
  PixelArea part;
  ImageView<float> values;
  float gain;
  float offset;

  VERGENCE_HD void operator()(int x, int y) const {
    const auto stored = [&](int channel) {
      return static_cast<float>(frame(part.x + x, part.y + y, std::min(channel, frame.channels - 1)));
    };
    if (values.channels == 1) {
      values(x, y) = gain * ((77 * stored(0) + 150 * stored(1) + 29 * stored(2)) / 256) + offset;
      return;
    }
    for (int channel = 0; channel < values.channels; ++channel)
      values(x, y, channel) = gain * stored(channel) + offset;
  }
};

struct WarpFrame {
  FrameWarp warp;
  PixelArea part;
  FramePoint origin;
  ImageView<float> positions;

  VERGENCE_HD void operator()(int x, int y) const {
    const FramePoint point = warp_pixel(warp, part.x + x, part.y + y);
    positions(x, y, 0) = point.x - origin.x;
    positions(x, y, 1) = point.y - origin.y;
  }
};

struct MatchCells {
  [[maybe_unused]] static constexpr int kBlockRows = 1;
  ImageView<const float> frame;
  ImageView<const float> reference;
  ImageView<const float> blurred_frame;
  ImageView<const float> blurred_reference;
  FrameWarp warp;
  ImageView<CellMatch> cells;

  /// The detail is of middle size: coarser than most noise, and finer than what a flow can fake.
  VERGENCE_HD static float detail_at(const ImageView<const float>& blurred, FramePoint point) {
    const float right = point.x - std::floor(point.x);
    const float down = point.y - std::floor(point.y);
    const auto at = [&](int i, int j) {
      const float* upper = blurred.row(static_cast<int>(point.y) + kFlowBorder + j) +
                           static_cast<int>(point.x) + kFlowBorder + i;
      const float* lower = upper + blurred.width;
      return (1 - down) * (upper[0] + right * (upper[1] - upper[0])) +
             down * (lower[0] + right * (lower[1] - lower[0]));
    };
    return at(0, 0) - (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) / 4;
  }

  VERGENCE_HD void operator()(int column, int row) const {
    const int left = column * frame.width / cells.width;
    const int top = row * frame.height / cells.height;
    CellMatch sum{};
    for (int y = top; y < top + kMatchCellSide; ++y) {
      for (int x = left; x < left + kMatchCellSide; ++x) {
        const FramePoint point = warp_pixel(warp, x, y);
        const bool is_inside = point.x >= 0 && point.x <= static_cast<float>(frame.width - 1) &&
                               point.y >= 0 && point.y <= static_cast<float>(frame.height - 1);
        if (!is_inside) {
          cells(column, row) = {NAN, NAN, NAN, NAN, NAN};
          return;
        }
        const float difference = 255 * (bicubic_at(reference, point.x, point.y, 0) - frame(x, y));
        const float own = detail_at(blurred_frame, {static_cast<float>(x), static_cast<float>(y)});
        const float other = detail_at(blurred_reference, point);
        constexpr float kShare = 1.0F / (kMatchCellSide * kMatchCellSide);
        sum.difference += kShare * difference;
        sum.squared_difference += kShare * difference * difference;
        sum.own_detail += kShare * own * own;
        sum.other_detail += kShare * other * other;
        sum.shared_detail += kShare * own * other;
      }
    }
    cells(column, row) = sum;
  }
};

struct InterleavePart {
  ImageView<const float> image;
  PixelArea part;
  int channels;
  ImageView<float> pixels;

  VERGENCE_HD void operator()(int x, int y) const {
    for (int channel = 0; channel < channels; ++channel) {
      const float value = image(part.x + x, part.y + y, (channels - 1 - channel) % image.channels);
      pixels(x * channels + channel, y) = std::min(std::max(value, 0.0F), 1.0F);
    }
  }
};

}  // namespace

Image<float> frame_values(Device& device, const Picture& frame, PixelArea part, int channels, float gain,
                          float offset) {
  Image<float> values(device, part.width, part.height, channels);
  for_each(device, part.width, part.height,
           ConvertFrame{frame.view(), part, values.writable(), gain, offset});
  return values;
}

Image<float> frame_positions(Device& device, const FrameWarp& warp, PixelArea part, int origin_x,
                             int origin_y) {
  Image<float> positions(device, part.width, part.height, 2);
  const FramePoint origin{static_cast<float>(origin_x), static_cast<float>(origin_y)};
  for_each(device, part.width, part.height, WarpFrame{warp, part, origin, positions.writable()});
  return positions;
}

std::vector<CellMatch> match_cells(Device& device, const GreyFrame& frame, const GreyFrame& reference,
                                   const FrameWarp& warp) {
  const int columns = std::min(32, frame.values.width() / kMatchCellSide);
  const int rows = std::min(24, frame.values.height() / kMatchCellSide);
  if (columns == 0 || rows == 0) return {};
  Image<CellMatch> cells(device, columns, rows);
  for_each(device, columns, rows,
           MatchCells{frame.values.view(), reference.values.view(), frame.pyramid.front().view(),
                      reference.pyramid.front().view(), warp, cells.writable()});
  return cells.download();
}

Image<float> interleave_part(Device& device, const Image<float>& image, PixelArea part, int channels) {
  Image<float> pixels(device, part.width * channels, part.height);
  for_each(device, part.width, part.height, InterleavePart{image.view(), part, channels, pixels.writable()});
  return pixels;
}

}  // namespace vergence
