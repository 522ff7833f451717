#pragma once

#include "app/pipeline/preview.h"

namespace vergence {

/// What stereo matching keeps on the DeviceThread from one job to the next.
struct MatchCache {
  explicit MatchCache(Device& device) : full(device), previews(device) {}

  Pipeline full;
  PreviewPipeline previews;
};

}  // namespace vergence
