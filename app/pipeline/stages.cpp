#include "app/pipeline/stages.h"

#include "gpu/cost/census.h"
#include "gpu/prepare/prepare.h"
#include "gpu/refine/check.h"
#include "gpu/refine/fill.h"
#include "gpu/refine/median.h"

namespace vergence {
namespace {

struct Views {
  Picture left;
  Picture right;

  size_t bytes() const { return left.bytes() + right.bytes(); }
};

Picture upload(Device& device, const HostPicture& host) {
  Picture picture(device, host.size().width, host.size().height, host.channels);
  picture.upload(host.planes[0]);
  return picture;
}

SgmSettings sgm_settings(const Parameters& p) {
  return {.paths = p.integer("sgm.paths"),
          .p1 = p.integer("sgm.p1"),
          .p2 = p.integer("sgm.p2"),
          .edge_threshold = p.integer("sgm.edge_threshold"),
          .edge_relax = p.real("sgm.edge_relax")};
}

}  // namespace

MatchOutputs declare_match(StageCache& cache, Device& device, const StereoPair& pair,
                           const Parameters& parameters) {
  const Parameters& p = parameters;
  const auto pictures = cache.stage(kUploadStage, {static_cast<double>(pair.id)}, [&] {
    return Views{upload(device, pair.left), upload(device, pair.right)};
  });
  const auto grey = cache.stage(
      "prepare", p.values_for(Stage::Prepare),
      [&](const Views& views) {
        return Views{to_grey(device, views.left), to_grey(device, views.right)};
      },
      pictures);
  const auto cost = cache.stage(
      "cost", p.values_for(Stage::Cost),
      [&](const Views& views) {
        return census_cost(device, views.left, views.right, p.range(),
                           {p.integer("cost.census_width"), p.integer("cost.census_height")},
                           p.integer("cost.cap"));
      },
      grey);
  const auto winners = cache.stage(
      "optimise", p.values_for(Stage::Optimise),
      [&](const CostVolume& costs, const Views& views) {
        if (!p.is_on("sgm.enabled")) return select_winners(device, costs);
        return semi_global_match(device, costs, views.left, views.right, sgm_settings(p));
      },
      cost, pictures);
  const auto outliers = cache.stage(
      "check", p.values_for(Stage::Check),
      [&](const Winners& best) {
        OutlierMap classes = p.is_on("check.enabled")
                                 ? check_left_right(device, best, p.integer("check.tolerance"))
                                 : all_consistent(device, best.left.width(), best.left.height());
        remove_speckles(device, best.left, p.integer("check.speckle_size"), classes);
        return classes;
      },
      winners);
  auto disparity = cache.stage(
      "subpixel", p.values_for(Stage::Subpixel),
      [&](const Winners& best) { return to_disparity(device, best, p.is_on("refine.subpixel")); }, winners);
  disparity = cache.stage(
      "fill", p.values_for(Stage::Fill),
      [&](const OutlierMap& classes, const DisparityMap& map) {
        return fill_outliers(device, map, classes, {p.is_on("fill.occlusions"), p.is_on("fill.mismatches")});
      },
      outliers, disparity);
  if (p.integer("filter.median") > 1) {
    disparity = cache.stage(
        "median", p.values_for(Stage::Median),
        [&](const DisparityMap& map) { return median_filter(device, map, p.integer("filter.median")); },
        disparity);
  }
  return {disparity, outliers};
}

}  // namespace vergence
