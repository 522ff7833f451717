// To add a slider, add a row here and read it in its stage.
#include "app/params/parameters.h"
#include "gpu/cost/census.h"
#include "gpu/refine/median.h"
#include "gpu/runtime/limits.h"
#include "gpu/sgm/sgm.h"

namespace vergence {
namespace {

Domain integers(double min, double max, double step = 1) {
  return {Domain::Kind::Integer, min, max, step, min, max, {}};
}

Domain reals(double min, double max, double step) {
  return {Domain::Kind::Real, min, max, step, min, max, {}};
}

Domain on_or_off() {
  return {Domain::Kind::Switch, 0, 1, 1, 0, 1, {}};
}

Domain with_slider(Domain domain, double min, double max) {
  domain.slider_min = min;
  domain.slider_max = max;
  return domain;
}

bool uses_sgm(const Parameters& p) {
  return p.is_on("sgm.enabled");
}

bool checks(const Parameters& p) {
  return p.is_on("check.enabled");
}

}  // namespace

const std::vector<Parameter>& parameter_table() {
  // clang-format off
  static const std::vector<Parameter> table = {
    {.key = "range.min", .group = "Range", .label = "Lowest",
     .help = "The smallest disparity searched; negative for cameras that converge.",
     .unit = "px", .domain = with_slider(integers(-kMaxSide, kMaxSide), -128, 128), .initial = 0,
     .stage = Stage::Cost},
    {.key = "range.count", .group = "Range", .label = "Disparities",
     .help = "How many disparities are searched. Too few lose the nearest objects; more cost time.",
     .unit = "px", .domain = with_slider(integers(1, kMaxDisparityCount), 1, 512), .initial = 128,
     .stage = Stage::Cost},

    {.key = "cost.census_width", .group = "Cost", .label = "Census width",
     .help = "A wider window is steadier in weak texture, and fattens objects.",
     .unit = "px", .domain = integers(3, kMaxCensusSide, 2), .initial = 9, .stage = Stage::Cost},
    {.key = "cost.census_height", .group = "Cost", .label = "Census height",
     .help = "A taller window is steadier in weak texture, and worse on floors and roads.",
     .unit = "px", .domain = integers(3, kMaxCensusSide, 2), .initial = 7, .stage = Stage::Cost},
    {.key = "cost.cap", .group = "Cost", .label = "Cap",
     .help = "Costs above this count the same, so one bad pixel weighs less. 63 is off.",
     .domain = integers(1, kMaxCost), .initial = 24, .stage = Stage::Cost},

    {.key = "sgm.enabled", .group = "Penalties", .label = "Semi-global matching",
     .help = "Makes neighbours agree. Without it, each pixel takes its own cheapest disparity.",
     .domain = on_or_off(), .initial = 1, .stage = Stage::Optimise},
    {.key = "sgm.paths", .group = "Penalties", .label = "Paths",
     .help = "Eight adds the diagonals: fewer streaks, for more time and memory.",
     .domain = integers(4, 8, 4), .initial = 4, .stage = Stage::Optimise, .applies = uses_sgm},
    {.key = "sgm.p1", .group = "Penalties", .label = "P1",
     .help = "The price of a one-pixel step in disparity. Higher is smoother, and terraces slopes.",
     .domain = with_slider(integers(0, kMaxPenalty), 0, 120), .initial = 28, .stage = Stage::Optimise,
     .applies = uses_sgm},
    {.key = "sgm.p2", .group = "Penalties", .label = "P2",
     .help = "The price of a larger jump. Higher removes noise, then thin objects. Over 192 is slower.",
     .domain = with_slider(integers(0, kMaxPenalty), 0, 400), .initial = 150, .stage = Stage::Optimise,
     .applies = uses_sgm},
    {.key = "sgm.edge_threshold", .group = "Penalties", .label = "Edge threshold",
     .help = "An intensity step this large is an edge, where disparity may jump more cheaply.",
     .unit = "levels", .domain = with_slider(integers(1, 255), 1, 100), .initial = 16, .stage = Stage::Optimise,
     .applies = uses_sgm},
    {.key = "sgm.edge_relax", .group = "Penalties", .label = "Edge relaxation",
     .help = "Divides the penalties at an edge. Higher follows outlines more closely, and texture too.",
     .unit = "×", .domain = reals(1, 16, 0.1), .initial = 4, .stage = Stage::Optimise, .applies = uses_sgm},

    {.key = "check.enabled", .group = "Outliers", .label = "Left-right check",
     .help = "Finds the pixels on which the two views disagree.",
     .domain = on_or_off(), .initial = 1, .stage = Stage::Check},
    {.key = "check.tolerance", .group = "Outliers", .label = "Tolerance",
     .help = "How far the two views may disagree. Lower marks more outliers.",
     .unit = "px", .domain = integers(0, 16), .initial = 1, .stage = Stage::Check, .applies = checks},
    {.key = "check.speckle_size", .group = "Outliers", .label = "Speckle size",
     .help = "Isolated patches smaller than this become mismatches. 0 is off.",
     .unit = "px", .domain = with_slider(integers(0, 10000), 0, 1000), .initial = 100, .stage = Stage::Check},

    {.key = "fill.occlusions", .group = "Fill", .label = "Fill occlusions",
     .help = "Gives pixels that the right camera cannot see the background's disparity. Off leaves them invalid.",
     .domain = on_or_off(), .initial = 1, .stage = Stage::Fill, .applies = checks},
    {.key = "fill.mismatches", .group = "Fill", .label = "Fill mismatches",
     .help = "Gives mismatched pixels the median of their surroundings. Off leaves them invalid.",
     .domain = on_or_off(), .initial = 1, .stage = Stage::Fill},

    {.key = "refine.subpixel", .group = "Filters", .label = "Subpixel",
     .help = "Interpolates between whole disparities, which smooths terraces.",
     .domain = on_or_off(), .initial = 1, .stage = Stage::Subpixel},
    {.key = "filter.median", .group = "Filters", .label = "Median",
     .help = "A larger window removes more noise, and rounds corners. 1 is off.",
     .unit = "px", .domain = integers(1, kMaxMedianWindow, 2), .initial = 5, .stage = Stage::Median},
  };
  // clang-format on
  return table;
}

}  // namespace vergence
