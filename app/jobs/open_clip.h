// The ways to the frames that super-resolution takes.
#pragma once

#include "app/core/finding.h"
#include "app/source/source.h"

namespace vergence {

struct OpenClip {
  SharedSource source;
  Findings notices;
};

/// The files are one camera's wherever they can be, unless a camera or a stereo layout is named. Throws
/// Error.
OpenClip open_clip(const std::vector<Path>& inputs, const SourceOptions& options, bool names_camera);

/// Takes grey or BGR frames in memory. Throws Error if there are none.
SharedSource open_clip(std::vector<cv::Mat> frames);

}  // namespace vergence
