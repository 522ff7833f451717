#include "app/jobs/superres_benchmark.h"

#include <opencv2/imgproc.hpp>

#include "app/jobs/benchmark.h"
#include "app/source/single_view.h"

namespace vergence {

SuperresBenchmark benchmark_superres(Device& device, const SuperresRequest& request, int runs) {
  SuperResolver(device).resolve(request);  // This first run loads the kernels and fills the memory pool.
  SuperResolver resolver(device);
  const SharedSuperres whole = resolver.resolve(request);
  std::vector<SuperResolver::Timing> timings(runs);
  for (SuperResolver::Timing& timing : timings) timing = resolver.time_solver(request);
  std::ranges::sort(timings, {}, &SuperResolver::Timing::total_ms);
  return {.solver_ms = timings[runs / 2].total_ms,
          .iterations = timings[runs / 2].iterations,
          .motion_ms = whole->motion_ms,
          .with_transfers_ms = whole->motion_ms + whole->solve_ms,
          .peak_mib = static_cast<double>(device.memory().peak_bytes()) / (1 << 20),
          .frame_size = whole->frame_size,
          .frames = whole->frames_used.size()};
}

SharedSource make_benchmark_clip(cv::Size size, int frames) {
  check_benchmark_size(size);
  cv::Mat1b scene(size);
  cv::RNG(1).fill(scene, cv::RNG::UNIFORM, 0, 256);
  cv::GaussianBlur(scene, scene, {}, 1.2);
  std::vector<cv::Mat> moved(frames);
  for (int frame = 0; frame < frames; ++frame) {
    cv::warpAffine(scene, moved[frame], cv::Matx23d(1, 0, 0.37 * frame, 0, 1, 0.23 * frame), size,
                   cv::INTER_CUBIC, cv::BORDER_REFLECT);
  }
  return source_of_frames(std::move(moved));
}

}  // namespace vergence
