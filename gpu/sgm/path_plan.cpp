#include "gpu/sgm/path_plan.h"

#include "gpu/prepare/prepare.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

// A pixel's flags describe its neighbours to the left and above. The opposite steps read the neighbour's.
enum EdgeBit : uint8_t { kLeftEdge = 1, kUpEdge = 2, kUpLeftEdge = 4, kUpRightEdge = 8 };

struct EdgeFinder {
  ImageView<const uint16_t> picture;
  int threshold;
  bool diagonals;

  VERGENCE_HD bool differs(int x, int y, int dx, int dy) const {
    return picture.contains(x + dx, y + dy) && colour_step(picture, x, y, x + dx, y + dy) >= threshold;
  }

  VERGENCE_HD uint8_t flags(int x, int y) const {
    int bits = differs(x, y, -1, 0) * kLeftEdge + differs(x, y, 0, -1) * kUpEdge;
    if (diagonals) bits += differs(x, y, -1, -1) * kUpLeftEdge + differs(x, y, 1, -1) * kUpRightEdge;
    return bits;
  }
};

struct FlagLeftEdges {
  EdgeFinder finder;
  ImageView<uint8_t> edges;

  VERGENCE_HD void operator()(int x, int y) const { edges(x, y) = finder.flags(x, y); }
};

struct FlagRightEdges {
  EdgeFinder finder;
  ImageView<uint8_t> edges;
  int min_disparity;

  VERGENCE_HD void operator()(int column, int y) const {
    const int x = finder.picture.width - min_disparity - column;
    edges(column, y) = finder.picture.has_column(x) ? finder.flags(x, y) : 0;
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
    : left_edges_(device, left.width(), left.height()) {
  const int threshold = settings.edge_threshold * kGreyLevel;
  const bool diagonals = settings.paths == kMaxPaths;
  for_each(device, left.width(), left.height(),
           FlagLeftEdges{{left.view(), threshold, diagonals}, left_edges_.writable()});
  if (settings.edges_in_both) {
    right_edges_ = Image<uint8_t>(device, right.width() + cost.shape().stride + 1, right.height());
    for_each(device, right_edges_.width(), right.height(),
             FlagRightEdges{
                 {right.view(), threshold, diagonals}, right_edges_.writable(), cost.shape().range.min});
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
