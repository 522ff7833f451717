#pragma once

#include "app/superres/super_resolver.h"

namespace vergence {

/// The files that the request reads, which no output may replace.
std::vector<Path> files_read_for(const SuperresRequest& request);

/// Throws Error unless the path ends in .png or .pfm.
void check_superres_format(const Path& path);

/// The image in 8 bits, in 16, or for any other depth as floats. The last two keep the frames' own units,
/// where those fit.
cv::Mat superres_values(const SuperresResult& result, int depth);

/// The bytes of a PNG of 8 or 16 `bits`, or of a PFM, as the path's extension says.
std::string encode_superres(const Path& path, const SuperresResult& result, int bits);

cv::Mat3b video_frame_of(const SuperresResult& result);

}  // namespace vergence
