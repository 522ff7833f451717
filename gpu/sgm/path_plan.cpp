#include "gpu/sgm/path_plan.h"

#include "gpu/prepare/prepare.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

// A pixel's flags describe its neighbours to the left and above. The opposite steps read the neighbour's.
enum EdgeBit : uint8_t { kLeftEdge = 1, kUpEdge = 2, kUpLeftEdge = 4, kUpRightEdge = 8 };

struct EdgeThreshold {
  int levels;
  const GreyMoments* moments;
  double deviations;

  /// It is in a Picture's units.
  VERGENCE_HD int value() const {
    if (moments == nullptr) return levels * kGreyLevel;
    return std::max(1, static_cast<int>(lround(deviations * (moments->deviation / kGreyLevel)))) * kGreyLevel;
  }
};

struct FlagEdges {
  ImageView<const uint16_t> picture;
  EdgeThreshold edge_threshold;
  bool diagonals;
  ImageView<uint8_t> edges;

  template <class Visit>
  VERGENCE_HD void for_neighbours(const Visit& visit) const {
    visit(-1, 0, kLeftEdge);
    visit(0, -1, kUpEdge);
    if (!diagonals) return;
    visit(-1, -1, kUpLeftEdge);
    visit(1, -1, kUpRightEdge);
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const int threshold = edge_threshold.value();
    int bits = 0;
    for_neighbours([&](int dx, int dy, EdgeBit bit) {
      if (picture.contains(x + dx, y + dy) && colour_step(picture, x, y, x + dx, y + dy) >= threshold)
        bits |= bit;
    });
    edges(x, y) = bits;
  }

  /// The same for a whole row, in loops that vectorise.
  void flag_row(int y) const {
    uint8_t* const flags = edges.row(y);
    std::fill_n(flags, edges.width, 0);
    const int threshold = edge_threshold.value();
    if (threshold > UINT16_MAX) return;
    for_neighbours([&](int dx, int dy, EdgeBit bit) {
      const auto least = static_cast<uint16_t>(threshold);
      const int end = edges.width - std::max(0, dx);
      for (int channel = 0; channel < picture.channels && y + dy >= 0; ++channel) {
        const uint16_t* own = picture.row(y, channel);
        const uint16_t* other = picture.row(y + dy, channel);
        VERGENCE_VECTORISE
        for (int x = std::max(0, -dx); x < end; ++x) {
          const uint16_t a = own[x];
          const uint16_t b = other[x + dx];
          flags[x] |= static_cast<uint16_t>(a > b ? a - b : b - a) >= least ? bit : 0;
        }
      }
    });
  }
};

Image<uint8_t> find_edges(Device& device, const Picture& picture, const SgmSettings& settings) {
  Image<uint8_t> edges(device, picture.width(), picture.height());
  const FlagEdges step{picture.view(),
                       {settings.edge_threshold, settings.moments, settings.edge_deviations},
                       settings.paths == kMaxPaths,
                       edges.writable()};
  if (device.is_cuda()) {
    for_each(device, edges.width(), edges.height(), step);
  } else {
    device.parallel_for(edges.height(), [&](int begin, int end) {
      for (int y = begin; y < end; ++y) step.flag_row(y);
    });
  }
  return edges;
}

struct ArrangeRightEdges {
  ImageView<const uint8_t> edges;
  int min_disparity;
  ImageView<uint8_t> arranged;

  VERGENCE_HD void operator()(int column, int y) const {
    const int x = edges.width - min_disparity - column;
    arranged(column, y) = edges.has_column(x) ? edges(x, y) : 0;
  }
};

Direction make_direction(int dx, int dy, const SgmSettings& settings) {
  const bool looks_back = dy < 0 || (dy == 0 && dx < 0);
  Direction direction{};
  direction.dx = dx;
  direction.dy = dy;
  direction.edge_bit = dy == 0 ? kLeftEdge : dx == 0 ? kUpEdge : dx == dy ? kUpLeftEdge : kUpRightEdge;
  direction.edge_dx = looks_back ? -dx : 0;
  direction.edge_dy = looks_back ? -dy : 0;

  const float relax[3] = {1, settings.edge_relax, settings.edge_relax * settings.both_relax};
  const float lower_bias = dx == 0 && dy > 0 ? settings.ground_bias : 1;
  const float higher_bias = dx == 0 && dy < 0 ? settings.ground_bias : 1;
  for (int edges = 0; edges < 3; ++edges) {
    const auto relaxed = [&](int penalty, float bias) {
      return static_cast<uint16_t>(std::lround(static_cast<float>(penalty) / (relax[edges] * bias)));
    };
    // A step never costs more than a jump, so the limit changes nothing, and keeps P1 within a path's bits.
    const uint16_t jump = relaxed(settings.p2, 1);
    direction.penalties[edges] = {std::min(relaxed(settings.p1, lower_bias), jump),
                                  std::min(relaxed(settings.p1, higher_bias), jump), jump};
  }
  return direction;
}

}  // namespace

PathPlan::PathPlan(Device& device, const CostVolume& cost, const Picture& left, const Picture& right,
                   const SgmSettings& settings)
    : left_edges_(find_edges(device, left, settings)) {
  if (settings.edges_in_both) {
    const Image<uint8_t> edges = find_edges(device, right, settings);
    right_edges_ = Image<uint8_t>(device, right.width() + cost.shape().stride + 1, right.height());
    for_each(device, right_edges_.width(), right.height(),
             ArrangeRightEdges{edges.view(), cost.shape().range.min, right_edges_.writable()});
  }

  job_.cost = cost.view();
  job_.left_edges = left_edges_.view();
  job_.right_edges = right_edges_.view();
  job_.paths = settings.paths;
  constexpr int kSteps[kMaxPaths][2] = {{1, 1}, {-1, -1}, {-1, 1}, {1, -1}, {0, 1}, {0, -1}, {-1, 0}, {1, 0}};
  for (int i = 0; i < settings.paths; ++i) {
    const auto [dx, dy] = kSteps[kMaxPaths - settings.paths + i];
    job_.directions[i] = make_direction(dx, dy, settings);
  }
}

}  // namespace vergence
