#include "app/superres/superres_file.h"

#include <opencv2/imgproc.hpp>
#include <set>

#include "app/io/image_file.h"
#include "app/io/pfm_file.h"

namespace vergence {

std::vector<Path> files_read_for(const SuperresRequest& request) {
  std::set<Path> files = {request.parameters.text(keys::kSuperresMotionFile)};
  for (size_t frame = 0; frame < request.source->size(); ++frame) {
    const FrameInfo info = request.source->describe(frame);
    files.insert(info.files.begin(), info.files.end());
    files.insert(info.calibration.begin(), info.calibration.end());
  }
  files.erase(Path());
  return {files.begin(), files.end()};
}

void check_superres_format(const Path& path) {
  if (extension_of(path) != ".png" && extension_of(path) != ".pfm")
    fail_to_write(path, "a super-resolved frame is written as .png or .pfm");
}

cv::Mat superres_values(const SuperresResult& result, int depth) {
  if (depth != CV_8U && depth != CV_16U) return result.image * result.gain;
  cv::Mat levels;
  result.image.convertTo(levels, depth,
                         depth == CV_16U ? UINT16_MAX * std::min(result.gain, 1.0) : UINT8_MAX);
  return levels;
}

cv::Mat3b video_frame_of(const SuperresResult& result) {
  cv::Mat levels = superres_values(result, CV_8U);
  if (levels.channels() == 1) cv::cvtColor(levels, levels, cv::COLOR_GRAY2BGR);
  return levels;
}

std::string encode_superres(const Path& path, const SuperresResult& result, int bits) {
  check_superres_format(path);
  if (extension_of(path) == ".pfm") return encode_pfm_image(superres_values(result, CV_32F));
  return encode_image(path, superres_values(result, bits == 16 ? CV_16U : CV_8U));
}

}  // namespace vergence
