#include "app/source/codec_logs.h"

#include <cstdlib>
#include <opencv2/core/utils/logger.hpp>

namespace vergence {

void quieten_codecs() {
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  setenv("OPENCV_FFMPEG_LOGLEVEL", "-8", 0);  // This is AV_LOG_QUIET.
}

}  // namespace vergence
