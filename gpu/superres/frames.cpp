#include "gpu/superres/frames.h"

#include "gpu/runtime/for_each_team.h"
#include "gpu/superres/taps.h"

namespace vergence {
namespace {

constexpr int kMatchCellSide = 8;

int match_cell_columns(int width) {
  return std::min(32, width / kMatchCellSide);
}

int match_cell_rows(int height) {
  return std::min(24, height / kMatchCellSide);
}

struct FramePoint {
  float x;
  float y;
};

VERGENCE_HD FramePoint warp_pixel(const FrameWarp& warp, int column, int row) {
  const auto x = static_cast<float>(column);
  const auto y = static_cast<float>(row);
  if (warp.flow.data == nullptr) {
    const std::array<float, 9>& h = warp.homography;
    const float w = h[6] * x + h[7] * y + h[8];
    return {(h[0] * x + h[1] * y + h[2]) / w, (h[3] * x + h[4] * y + h[5]) / w};
  }
  const PixelFlow flow = warp.flow(column, row);
  return {x + flow.u, y + flow.v};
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

struct ObserveMosaic {
  ConvertFrame convert;
  FrameWarp warp;
  Mosaic mosaic;
  ImageView<float> positions;

  VERGENCE_HD static int nearest_pixel(float place, int size) {
    return static_cast<int>(std::fmin(std::fmax(place + 0.5F, 0.0F), static_cast<float>(size - 1)));
  }

  VERGENCE_HD void operator()(int x, int y) const {
    constexpr int kHalf = Mosaic::kSide / 2;
    const int patch = x / Mosaic::kSide;
    const int width = convert.frame.width;
    const int height = convert.frame.height;
    // The warp leads to the reference, so a fixed-point iteration finds the pixel that lands mid-patch.
    int middle_x = mosaic.lefts[patch] + kHalf;
    int middle_y = mosaic.tops[patch] + kHalf;
    const FramePoint target{static_cast<float>(middle_x), static_cast<float>(middle_y)};
    for (int step = 0; step < 2; ++step) {
      const FramePoint landed = warp_pixel(warp, middle_x, middle_y);
      middle_x = nearest_pixel(static_cast<float>(middle_x) + target.x - landed.x, width);
      middle_y = nearest_pixel(static_cast<float>(middle_y) + target.y - landed.y, height);
    }
    ConvertFrame shifted = convert;
    shifted.part.x = std::clamp(middle_x - kHalf, 0, width - Mosaic::kSide) - patch * Mosaic::kSide;
    shifted.part.y = std::clamp(middle_y - kHalf, 0, height - Mosaic::kSide);
    shifted(x, y);

    const FramePoint point = warp_pixel(warp, shifted.part.x + x, shifted.part.y + y);
    const float across = point.x - static_cast<float>(mosaic.lefts[patch]);
    // What lands beside its patch is put outside the mosaic, or it would count for the next patch.
    const bool is_inside = across >= -0.5F && across < Mosaic::kSide - 0.5F;
    positions(x, y, 0) = is_inside ? across + static_cast<float>(patch * Mosaic::kSide) : -2;
    positions(x, y, 1) = point.y - static_cast<float>(mosaic.tops[patch]);
  }
};

/// A team takes a cell.
struct MatchCells {
  static constexpr int kPixels = kMatchCellSide * kMatchCellSide;
  using Members = Team<kPixels>;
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

  /// One pixel's part in its cell's means.
  VERGENCE_HD CellMatch match_pixel(int x, int y) const {
    const FramePoint point = warp_pixel(warp, x, y);
    const bool is_inside = point.x >= 0 && point.x <= static_cast<float>(frame.width - 1) && point.y >= 0 &&
                           point.y <= static_cast<float>(frame.height - 1);
    if (!is_inside) return {NAN, NAN, NAN, NAN, NAN};
    const float difference = 255 * (bicubic_at(reference, point.x, point.y, 0) - frame(x, y));
    const float own = detail_at(blurred_frame, {static_cast<float>(x), static_cast<float>(y)});
    const float other = detail_at(blurred_reference, point);
    constexpr float kShare = 1.0F / kPixels;
    return {kShare * difference, kShare * difference * difference, kShare * own * own, kShare * other * other,
            kShare * own * other};
  }

  VERGENCE_HD void operator()(int column, int row) const {
    VERGENCE_TEAM_LOCAL CellMatch parts[kPixels];
    const int left = column * frame.width / cells.width;
    const int top = row * frame.height / cells.height;
    Members::share(
        kPixels, [&](int i) { parts[i] = match_pixel(left + i % kMatchCellSide, top + i / kMatchCellSide); });
    Members::meet();
    if (Members::rank() != 0) return;
    // One member adds them, so that both devices round alike.
    CellMatch sum{};
    for (const CellMatch& part : parts) {
      sum.difference += part.difference;
      sum.squared_difference += part.squared_difference;
      sum.own_detail += part.own_detail;
      sum.other_detail += part.other_detail;
      sum.shared_detail += part.shared_detail;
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

Observation observe_mosaic(Device& device, const Picture& frame, const FrameWarp& warp, const Mosaic& mosaic,
                           float gain, float offset) {
  const int width = mosaic.count * Mosaic::kSide;
  Observation seen{Image<float>(device, width, Mosaic::kSide), Image<float>(device, width, Mosaic::kSide, 2)};
  const ConvertFrame convert{frame.view(), {}, seen.pixels.writable(), gain, offset};
  for_each(device, width, Mosaic::kSide, ObserveMosaic{convert, warp, mosaic, seen.positions.writable()});
  return seen;
}

std::vector<CellMatch> match_cells(Device& device, const GreyFrame& frame, const GreyFrame& reference,
                                   const FrameWarp& warp) {
  const int columns = match_cell_columns(frame.values.width());
  const int rows = match_cell_rows(frame.values.height());
  if (columns == 0 || rows == 0) return {};
  Image<CellMatch> cells(device, columns, rows);
  for_each_team(device, columns, rows,
                MatchCells{frame.values.view(), reference.values.view(), frame.pyramid.front().view(),
                           reference.pyramid.front().view(), warp, cells.writable()});
  return cells.download();
}

std::vector<PixelArea> match_cell_areas(int width, int height) {
  const int columns = match_cell_columns(width);
  const int rows = match_cell_rows(height);
  std::vector<PixelArea> areas;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column)
      areas.push_back({column * width / columns, row * height / rows, kMatchCellSide, kMatchCellSide});
  }
  return areas;
}

Image<float> interleave_part(Device& device, const Image<float>& image, PixelArea part, int channels) {
  Image<float> pixels(device, part.width * channels, part.height);
  for_each(device, part.width, part.height, InterleavePart{image.view(), part, channels, pixels.writable()});
  return pixels;
}

}  // namespace vergence
