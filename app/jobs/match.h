#pragma once

#include "app/core/finding.h"
#include "app/export/exports.h"
#include "app/jobs/open.h"

namespace vergence {

/// One frame to match, and the files to write from it.
struct MatchJob {
  OpenRequest input;
  Settings settings{};
  std::vector<Export> files{};
  Holes holes = Holes::Fill;
  CloudFilter cloud{};
};

struct MatchReport {
  SharedResult result;
  SharedEvaluation evaluation{};  ///< It is null if there is no truth.
  Findings notices{};             ///< They include those of the device.
};

/// Refuses whatever it can before it matches, and writes all the files or none. Where the options leave the
/// device open, a small pair goes to the CPU. Throws Error.
MatchReport run_match(const DeviceOptions& options, const MatchJob& job);

/// Finds the stixels of a disparity file from any tool. The job's input may name no images. Throws Error.
MatchReport run_stixels_of_map(const DeviceOptions& options, const MatchJob& job, const Path& map,
                               const DisparityEncoding& encoding);

}  // namespace vergence
