// The one loop over the frames of a clip, for super-resolution.
#pragma once

#include "app/superres/super_resolver.h"

namespace vergence {

/// Where super-resolved frames go.
struct ClipExport {
  Path target;  ///< The reference frame's file, or for a range of frames a video or a folder.
  int bits = 8;
  std::optional<std::pair<size_t, size_t>> range{};  ///< The first and the last frame.
  std::string extension{};                           ///< The extension of the files in the folder.
  std::optional<Parameters> parameters{};            ///< If given, they are saved beside the first frame.
  Path settings_file{};  ///< No output may replace this file, from which the parameters came.
};

/// What became of one frame of a clip.
struct ClipOutcome {
  size_t index = 0;
  SharedSuperres result{};  ///< It is null if the frame was skipped.
  std::string failure{};    ///< Why it was skipped, as a sentence.
};

/// Resolves and writes each frame in turn, and reports it. A frame that cannot be resolved is skipped. Throws
/// Error if a file cannot be written or would replace an input, and passes on Cancelled.
void export_clip(const ClipExport& job, SuperresRequest request,
                 const std::function<SharedSuperres(const SuperresRequest&)>& resolve,
                 const std::function<void(const ClipOutcome&)>& report);

}  // namespace vergence
