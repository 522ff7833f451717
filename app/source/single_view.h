#pragma once

#include "app/source/source.h"

namespace vergence {

/// The input is sound, but there is no second view in it.
class NoSecondView : public Error {
 public:
  using Error::Error;
};

/// Makes one camera's clip of frames that are in memory. They are grey or BGR, of any depth.
SharedSource source_of_frames(std::vector<cv::Mat> frames);

}  // namespace vergence
