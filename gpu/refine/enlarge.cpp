#include "gpu/refine/enlarge.h"

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct MapCopier {
  MapSetView from;
  ImageView<float> disparity;
  ImageView<uint8_t> classes;
  ImageView<float> confidence;
  ImageView<float> margin;

  MapCopier(const MapSetView& source, MapSet& target)
      : from(source),
        disparity(target.disparity.writable()),
        classes(target.classes.writable()),
        confidence(target.confidence.writable()),
        margin(target.margin.writable()) {}

  /// Gives (x, y) this disparity, and the rest from the source's (u, v).
  VERGENCE_HD void take(int x, int y, float value, int u, int v, float scale) const {
    disparity(x, y) = value;
    classes(x, y) = from.classes(u, v);
    if (confidence.data != nullptr) confidence(x, y) = from.confidence(u, v);
    if (margin.data != nullptr) margin(x, y) = scale * from.margin(u, v);
  }
};

MapSet blank_maps_like(Device& device, const MapSetView& maps, int width, int height) {
  const auto like = [&](const ImageView<const float>& map) {
    return map.data != nullptr ? Image<float>(device, width, height) : Image<float>();
  };
  return {like(maps.disparity), {device, width, height}, like(maps.confidence), like(maps.margin)};
}

struct EnlargeMaps : MapCopier {
  /// Neighbours that differ by less than this, in the small map's pixels, lie on one surface.
  static constexpr float kSurfaceStep = 0.75F;

  ImageView<const uint16_t> left;
  ImageView<const uint16_t> right;
  ImageView<const uint16_t> small_left;
  PixelArea area;
  int factor;

  /// Interpolates between those of the four nearest that lie on the surface with this disparity.
  VERGENCE_HD float on_surface(int x, int y, float surface) const {
    const float across = (static_cast<float>(x) + 0.5F) / static_cast<float>(factor) + 0.5F;
    const float down = (static_cast<float>(y) + 0.5F) / static_cast<float>(factor) + 0.5F;
    const int u = static_cast<int>(across);
    const int v = static_cast<int>(down);
    const float along = across - static_cast<float>(u);
    const float below = down - static_cast<float>(v);
    const auto at = [&](int column, int row) {
      const float value = from.disparity.clamped(column, row);
      return std::abs(value - surface) < kSurfaceStep ? value : surface;
    };
    const float upper = at(u - 1, v - 1) + along * (at(u, v - 1) - at(u - 1, v - 1));
    const float lower = at(u - 1, v) + along * (at(u, v) - at(u - 1, v));
    return upper + below * (lower - upper);
  }

  VERGENCE_HD bool is_on_outline(int u, int v) const {
    float least = from.disparity(u, v);
    float most = least;
    VERGENCE_UNROLL
    for (int i = 0; i < 9; ++i) {
      const float value = from.disparity.clamped(u + i % 3 - 1, v + i / 3 - 1);
      least = std::min(least, value);
      if (value != kInvalidDisparity) most = std::max(most, value);
    }
    return most - least > 2 * kSurfaceStep;
  }

  /// How unlike the pixel is to the small map's (u, v), and to its own match under that one's disparity.
  VERGENCE_HD float misfit(int x, int y, int u, int v) const {
    const float match = static_cast<float>(area.x + x) - static_cast<float>(factor) * from.disparity(u, v);
    const float inside = std::clamp(match, 0.0F, static_cast<float>(right.width - 1));
    const int column = static_cast<int>(inside);
    float colour = 0;
    float residual = 0;
    for (int channel = 0; channel < left.channels; ++channel) {
      const float own = left(area.x + x, area.y + y, channel);
      const int right_channel = std::min(channel, right.channels - 1);
      const float before = right(column, area.y + y, right_channel);
      const float after = right.clamped(column + 1, area.y + y, right_channel);
      colour += std::abs(own - static_cast<float>(small_left(u, v, channel)));
      residual += std::abs(own - before - (inside - static_cast<float>(column)) * (after - before));
    }
    const float unit = 1.0F / static_cast<float>(kGreyLevel * left.channels);
    const float across =
        static_cast<float>(2 * x + 1 - factor * (2 * u + 1)) / static_cast<float>(2 * factor);
    const float down = static_cast<float>(2 * y + 1 - factor * (2 * v + 1)) / static_cast<float>(2 * factor);
    return unit * colour + 0.5F * std::min(unit * residual, 20.0F) + 6 * (across * across + down * down);
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const int own_u = x / factor;
    const int own_v = y / factor;
    int best_u = own_u;
    int best_v = own_v;
    if (from.disparity(own_u, own_v) == kInvalidDisparity)
      return take(x, y, kInvalidDisparity, own_u, own_v, 1);
    if (is_on_outline(own_u, own_v)) {
      float least = kInvalidDisparity;
      for (int i = 0; i < 9; ++i) {
        const int u = clamp_index(own_u + i % 3 - 1, small_left.width);
        const int v = clamp_index(own_v + i / 3 - 1, small_left.height);
        const float cost = from.disparity(u, v) != kInvalidDisparity ? misfit(x, y, u, v) : least;
        if (cost >= least) continue;
        least = cost;
        best_u = u;
        best_v = v;
      }
    }
    const auto scale = static_cast<float>(factor);
    take(x, y, scale * on_surface(x, y, from.disparity(best_u, best_v)), best_u, best_v, scale);
  }
};

struct TakeDetail : MapCopier {
  ImageView<const float> detail;

  VERGENCE_HD void operator()(int x, int y) const {
    const float own = from.disparity(x, y);
    const bool is_better = from.margin(x, y) > 1 && std::abs(detail(x, y) - own) < 0.6F * from.margin(x, y);
    take(x, y, is_better ? detail(x, y) : own, x, y, 1);
  }
};

struct PlaceMaps : MapCopier {
  Placement where;

  VERGENCE_HD bool is_too_near(int u, int v) const {
    if (where.coarse.data == nullptr) return false;
    const float coarse = where.coarse(u / where.coarse_factor, v / where.coarse_factor);
    return coarse != kInvalidDisparity &&
           (coarse - 1) * static_cast<float>(where.coarse_factor) > where.highest;
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const int u = x - where.matched.x;
    const int v = y - where.matched.y;
    if (where.wanted.contains(x, y) && (where.ignored.data == nullptr || where.ignored(x, y) == 0)) {
      const float value = from.disparity(u, v);
      if (value == kInvalidDisparity ||
          (value >= where.lowest && value <= where.highest && !is_too_near(u, v)))
        return take(x, y, value, u, v, 1);
    }
    disparity(x, y) = kInvalidDisparity;
    classes(x, y) = kNoEvidence;
    if (confidence.data != nullptr) confidence(x, y) = 0;
    if (margin.data != nullptr) margin(x, y) = kInvalidDisparity;
  }
};

}  // namespace

MapSet enlarge_maps(Device& device, const MapSetView& small, const EnlargingGuide& guide) {
  MapSet large = blank_maps_like(device, small, guide.area.width, guide.area.height);
  for_each(device, guide.area.width, guide.area.height,
           EnlargeMaps{{small, large},
                       guide.left.view(),
                       guide.right.view(),
                       guide.small_left.view(),
                       guide.area,
                       guide.factor});
  return large;
}

MapSet take_detail(Device& device, const MapSetView& maps, const DisparityMap& detail) {
  MapSet detailed = blank_maps_like(device, maps, detail.width(), detail.height());
  for_each(device, detail.width(), detail.height(), TakeDetail{{maps, detailed}, detail.view()});
  return detailed;
}

MapSet place_maps(Device& device, const MapSetView& maps, const Placement& placement) {
  MapSet placed = blank_maps_like(device, maps, placement.width, placement.height);
  for_each(device, placement.width, placement.height, PlaceMaps{{maps, placed}, placement});
  return placed;
}

}  // namespace vergence
