#include "app/source/codec_logs.h"

#include <opencv2/core/utils/logger.hpp>

#include "app/source/video/ffmpeg.h"

namespace vergence {

void quieten_codecs() {
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  silence_ffmpeg();
}

}  // namespace vergence
