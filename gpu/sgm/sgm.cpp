#include "gpu/sgm/sgm.h"

#include "gpu/runtime/cell_group.h"
#include "gpu/runtime/for_each.h"
#include "gpu/sgm/half_paths.h"
#include "gpu/sgm/path_plan.h"

namespace vergence {
namespace {

/// Whether the fast kernels apply, which keep a path's cost in 8 bits and one penalty for all disparities.
bool fits_narrow_paths(const SgmSettings& settings) {
  return kMaxCost + settings.p2 <= UINT8_MAX && !settings.edges_in_both;
}

template <class Cell>
struct AddPlanes {
  Planes<const Cell> planes;
  uint16_t* sums;

  VERGENCE_HD void operator()(int group, int y) const {
    const size_t offset = planes.offset(0, y) + static_cast<size_t>(group) * kGroupCells;
    CellGroup<uint16_t> total{};
    for (int i = 0; i < planes.count; ++i) {
      const auto path = CellGroup<Cell>::load(planes.plane(i) + offset);
      for (int cell = 0; cell < kGroupCells; ++cell) total.cells[cell] += path.cells[cell];
    }
    total.store(sums + offset);
  }
};

template <class Cell>
SumVolume add_planes(Device& device, const VolumeShape& shape, const Cell* planes, int count) {
  SumVolume sums(device, shape);
  for_each(device, shape.width * shape.stride / kGroupCells, shape.height,
           AddPlanes<Cell>{{shape, planes, count}, sums.data()});
  return sums;
}

template <class Cell>
SumVolume walk_and_add(Device& device, const PathJob& job) {
  Buffer<Cell> storage(device, job.cost.cells() * job.paths);
  const Planes<Cell> planes{job.cost, storage.data(), job.paths};
  if (!device.is_cuda()) {
    walk_paths_on_cpu(device, job, planes);
  } else if constexpr (kBuiltWithCuda) {
    walk_paths_on_gpu(device, job, planes);
  }
  return add_planes(device, job.cost, storage.data(), job.paths);
}

template <class Cell>
void match_on_cpu(Device& device, const PathJob& job, const WinnerViews& winners) {
  const int bands = device.threads() <= 2 ? 1 : std::clamp(job.cost.height / 16, 1, device.threads());
  HalfPaths<Cell> halves(device, job, bands);
  walk_halves_on_cpu(device, job, halves);
  finish_paths_on_cpu(device, job, halves, winners);
}

Winners make_winners(Device& device, const VolumeShape& shape) {
  return {shape.range,
          {device, shape.width, shape.height},
          {device, shape.width, shape.height},
          {device, shape.width, shape.height},
          {}};
}

WinnerViews views_of(Winners& winners) {
  return {winners.left.writable(), winners.right.writable(), winners.offset.writable()};
}

}  // namespace

SumVolume sum_paths(Device& device, const CostVolume& cost, const Picture& left, const Picture& right,
                    const SgmSettings& settings) {
  const PathPlan plan(device, cost, left, right, settings);
  return fits_narrow_paths(settings) ? walk_and_add<uint8_t>(device, plan.job())
                                     : walk_and_add<uint16_t>(device, plan.job());
}

SumVolume widen(Device& device, const CostVolume& cost) {
  return add_planes(device, cost.shape(), cost.data(), 1);
}

Winners select_winners(Device& device, const SumVolume& sums) {
  Winners winners = make_winners(device, sums.shape());
  if (!device.is_cuda()) {
    select_on_cpu(device, sums.view(), views_of(winners));
  } else if constexpr (kBuiltWithCuda) {
    select_on_gpu(device, sums.view(), views_of(winners));
  }
  return winners;
}

Winners semi_global_match(Device& device, const CostVolume& cost, const Picture& left, const Picture& right,
                          const SgmSettings& settings) {
  const bool narrow = fits_narrow_paths(settings);
  if (device.is_cuda() && !narrow)
    return select_winners(device, sum_paths(device, cost, left, right, settings));

  const PathPlan plan(device, cost, left, right, settings);
  const PathJob& job = plan.job();
  Winners winners = make_winners(device, job.cost);
  if (!device.is_cuda()) {
    (narrow ? match_on_cpu<uint8_t> : match_on_cpu<uint16_t>)(device, job, views_of(winners));
  } else if constexpr (kBuiltWithCuda) {
    match_on_gpu(device, job, views_of(winners));
  }
  return winners;
}

}  // namespace vergence
