#pragma once

#include <optional>

#include "app/jobs/open.h"
#include "app/pipeline/pipeline.h"

namespace vergence {

/// Medians over repeated runs, after warm-up and without the stage cache.
struct MatchBenchmark {
  double total_ms = 0;           ///< From the pair on the device to the result on the device.
  double with_transfers_ms = 0;  ///< From the pair on the host to the result on the host.
  double stream_ms = 0;          ///< Likewise for each frame of a stream, with several in flight.
  std::vector<StageTime> stages;
  double peak_mib = 0;
};

/// If the pair was rectified, `raw` is its frame. The times from the host then include rectifying and depth.
MatchBenchmark benchmark_match(Device& device, const SharedPair& pair, const Parameters& parameters, int runs,
                               const OpenFrame* raw = nullptr);

/// Times the stixel stages alone. The time with transfers includes the matching.
MatchBenchmark benchmark_stixels(Device& device, const SharedPair& pair, const Parameters& parameters,
                                 int runs);

/// What each step takes for a frame of a sequence, with its transfers. There are at least two pairs.
std::vector<StageTime> benchmark_sequence(Device& device, const std::vector<SharedPair>& pairs,
                                          const Parameters& parameters, int runs);
/// The median time of OpenCV's own call in the preset opencv-sgbm. Empty if that cannot run on this pair.
std::optional<double> benchmark_opencv_sgbm(const StereoPair& pair, DisparityRange range, int threads,
                                            int runs);

/// Makes up a pair of random texture, in a few planes of depth within the range. Throws Error.
SharedPair make_benchmark_pair(cv::Size size, DisparityRange range);

/// Renders a street with its calibration, to find stixels in. Throws Error.
SharedPair make_benchmark_street(cv::Size size, int frame = 0);

/// Throws Error unless an input of this size can be made up.
void check_benchmark_size(cv::Size size);

}  // namespace vergence
