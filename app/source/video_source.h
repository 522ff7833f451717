#pragma once

#include "app/source/frame_list.h"

namespace vergence {

SharedSource open_two_videos(const Path& left, const Path& right);

/// Without a packing, the first seconds tell it.
SharedSource open_packed_video(const Path& file, std::optional<Packing> packing);

}  // namespace vergence
