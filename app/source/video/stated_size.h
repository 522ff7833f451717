#pragma once

#include <string_view>

#include "app/core/path.h"

namespace vergence {

/// Whether a Matroska or AVI file is shorter than its header says, or a transport stream ends within a
/// packet. Their demuxers end without a word. `format` is FFmpeg's name for the container.
bool is_shorter_than_stated(const Path& path, std::string_view format);

}  // namespace vergence
