#pragma once

#include "app/pipeline/preview.h"
#include "app/sequence/sequence_pipeline.h"

namespace vergence {

/// What stereo matching keeps on the DeviceThread from one job to the next.
struct MatchCache {
  explicit MatchCache(Device& device) : full(device), previews(device), others(device) {}

  SequencePipeline full;
  PreviewPipeline previews;
  SequencePipeline others;  ///< For the settings of snapshots.
};

}  // namespace vergence
