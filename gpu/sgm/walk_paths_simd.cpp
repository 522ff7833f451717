#include <hwy/cache_control.h>

#include "gpu/sgm/sgm_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/sgm/walk_paths_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/sgm/path_step-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

/// Walks neighbouring lines down or up together. Diagonal lines wrap around the image's sides, where
/// a new path starts, so no line depends on another.
template <class Cell>
void walk_lines(const PathJob& job, const Direction& direction, Cell* plane, int begin, int end) {
  const hn::ScalableTag<Cell> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const VolumeShape shape = job.cost;
  const PathStepper<Cell> stepper(job, direction);

  // Each line's last costs, then their minimum. They stay in the cache while the plane is streamed out.
  const size_t pitch = shape.stride + lanes;
  const auto states = hwy::AllocateAligned<Cell>(pitch * (end - begin));
  for (int step = 0; step < shape.height; ++step) {
    const int y = direction.dy > 0 ? step : shape.height - 1 - step;
    const int entry = direction.dx > 0 ? 0 : direction.dx < 0 ? shape.width - 1 : -1;
    int x = ((begin + step * direction.dx) % shape.width + shape.width) % shape.width;
    const auto row = stepper.row(y);
    Cell* const plane_row = plane + shape.offset(0, y);
    Cell* state = states.get();
    for (int line = begin; line < end; ++line, state += pitch) {
      const bool starts = step == 0 || x == entry;
      if (starts) std::fill_n(state, pitch, 0);
      Cell* const least = state + row.stride;
      hn::Store(
          row.template step<1, true>(x, starts, state, hn::Load(d, least), state, plane_row + x * row.stride),
          d, least);
      if (++x == shape.width) x = 0;
    }
  }
  hwy::FlushStream();
}

template <class Cell>
void walk_rows(const PathJob& job, const Planes<Cell>& planes, int begin, int end) {
  const int first = job.paths - 2;
  const PathStepper<Cell> leftward(job, job.directions[first]);
  const PathStepper<Cell> rightward(job, job.directions[first + 1]);
  for (int y = begin; y < end; ++y) {
    walk_row(leftward, rightward, planes, y, planes.plane(first) + planes.offset(0, y),
             planes.plane(first + 1) + planes.offset(0, y));
  }
}

template <class Cell>
void walk_planes(Device& device, const PathJob& job, const Planes<Cell>& planes) {
  // Wide strips read memory in long runs; there are still enough of them to go round the threads.
  const int directions = job.paths - 2;
  const int strips = std::max(divide_up(2 * device.threads(), directions),
                              divide_up(planes.width * planes.stride * sizeof(Cell), 128 << 10));
  const int strip_width = divide_up(planes.width, strips);
  device.parallel_for(directions * strips, [&](int begin, int end) {
    for (int task = begin; task < end; ++task) {
      const int first_line = task / directions * strip_width;
      if (first_line >= planes.width) continue;
      walk_lines(job, job.directions[task % directions], planes.plane(task % directions), first_line,
                 std::min(planes.width, first_line + strip_width));
    }
  });
  if (planes.count == job.paths) {
    device.parallel_for(planes.height, [&](int begin, int end) { walk_rows(job, planes, begin, end); });
  }
}

void walk_narrow_planes(Device& device, const PathJob& job, const Planes<uint8_t>& planes) {
  walk_planes(device, job, planes);
}

void walk_wide_planes(Device& device, const PathJob& job, const Planes<uint16_t>& planes) {
  walk_planes(device, job, planes);
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {

HWY_EXPORT(walk_narrow_planes);
HWY_EXPORT(walk_wide_planes);

void walk_paths_on_cpu(Device& device, const PathJob& job, const Planes<uint8_t>& planes) {
  HWY_DYNAMIC_DISPATCH(walk_narrow_planes)(device, job, planes);
}

void walk_paths_on_cpu(Device& device, const PathJob& job, const Planes<uint16_t>& planes) {
  HWY_DYNAMIC_DISPATCH(walk_wide_planes)(device, job, planes);
}

}  // namespace vergence
#endif
