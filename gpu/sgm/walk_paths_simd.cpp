#include <hwy/cache_control.h>

#include "gpu/sgm/half_paths.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/sgm/walk_paths_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/sgm/path_step-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

/// Has `walk(direction, begin, end)` called for strips of neighbouring lines. Wide strips read memory in long
/// runs, and narrow ones keep their front in the cache and go round the threads.
template <class Cell, class Walk>
void for_strips_of_lines(Device& device, const PathJob& job, const Walk& walk) {
  const VolumeShape& shape = job.cost;
  const int directions = job.paths - 2;
  const int strips = std::max(divide_up(2 * device.threads(), directions),
                              divide_up(shape.width * shape.stride * sizeof(Cell), 128 << 10));
  device.parallel_for(directions * strips, [&](int begin, int end) {
    for (int task = begin; task < end; ++task) {
      const int direction = task % directions;
      const int lines = job.directions[direction].dx == 0 ? shape.width : PathFront<Cell>::lines(shape);
      const int strip = task / directions;
      walk(direction, lines * strip / strips, lines * (strip + 1) / strips);
    }
    hwy::FlushStream();
  });
}

template <class Cell>
void walk_planes(Device& device, const PathJob& job, const Planes<Cell>& planes) {
  const size_t lines = PathFront<Cell>::lines(planes);
  const int across = job.paths - 2;
  Buffer<Cell> costs(device, across * lines * planes.stride);
  Buffer<Cell> least(device, across * lines);
  for_strips_of_lines<Cell>(device, job, [&](int direction, int begin, int end) HWY_ATTR {
    const PathStepper<Cell> stepper(job, job.directions[direction]);
    const PathFront<Cell> front{costs.data() + direction * lines * planes.stride,
                                least.data() + direction * lines};
    for (int step = 0; step < planes.height; ++step)
      stepper.template advance<true>(front, step, begin, end, planes.plane(direction));
  });
  device.parallel_for(planes.height, [&](int begin, int end) HWY_ATTR {
    const PathStepper<Cell> leftward(job, job.directions[across]);
    const PathStepper<Cell> rightward(job, job.directions[across + 1]);
    for (int y = begin; y < end; ++y) {
      walk_row(leftward, rightward, planes, y, planes.plane(across) + planes.offset(0, y),
               planes.plane(across + 1) + planes.offset(0, y));
    }
  });
}

template <class Cell>
void walk_halves(Device& device, const PathJob& job, HalfPaths<Cell>& halves) {
  const size_t stride = job.cost.stride;
  for_strips_of_lines<Cell>(device, job, [&](int direction, int begin, int end) HWY_ATTR {
    const PathStepper<Cell> stepper(job, job.directions[direction]);
    int step = 0;
    for (; step < halves.first_step(direction, 0); ++step)
      stepper.template advance<true>(halves.front(direction, 0), step, begin, end, halves.plane(direction));
    for (int band = 1; band < halves.bands(); ++band) {
      const PathFront<Cell> before = halves.front(direction, band - 1);
      const PathFront<Cell> front = halves.front(direction, band);
      std::copy(before.costs + begin * stride, before.costs + end * stride, front.costs + begin * stride);
      std::copy(before.least + begin, before.least + end, front.least + begin);
      for (; step < halves.first_step(direction, band); ++step) stepper.advance(front, step, begin, end);
    }
  });
}

// Highway dispatches to plain names.
constexpr auto& walk_narrow_planes = walk_planes<uint8_t>;
constexpr auto& walk_wide_planes = walk_planes<uint16_t>;
constexpr auto& walk_narrow_halves = walk_halves<uint8_t>;
constexpr auto& walk_wide_halves = walk_halves<uint16_t>;

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "gpu/runtime/cell_dispatch.h"

namespace vergence {

HWY_EXPORT(walk_narrow_planes);
HWY_EXPORT(walk_wide_planes);
HWY_EXPORT(walk_narrow_halves);
HWY_EXPORT(walk_wide_halves);

void walk_paths_on_cpu(Device& device, const PathJob& job, const Planes<uint8_t>& planes) {
  VERGENCE_DISPATCH_CELLS(walk_narrow_planes, job.cost)(device, job, planes);
}

void walk_paths_on_cpu(Device& device, const PathJob& job, const Planes<uint16_t>& planes) {
  VERGENCE_DISPATCH_CELLS(walk_wide_planes, job.cost)(device, job, planes);
}

void walk_halves_on_cpu(Device& device, const PathJob& job, HalfPaths<uint8_t>& halves) {
  VERGENCE_DISPATCH_CELLS(walk_narrow_halves, job.cost)(device, job, halves);
}

void walk_halves_on_cpu(Device& device, const PathJob& job, HalfPaths<uint16_t>& halves) {
  VERGENCE_DISPATCH_CELLS(walk_wide_halves, job.cost)(device, job, halves);
}

}  // namespace vergence
#endif
