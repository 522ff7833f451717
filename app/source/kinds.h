// The kinds of source. Each opens the requests that are meant for it, and returns null for all others.
#pragma once

#include <array>

#include "app/source/folder_search.h"

namespace vergence {

/// The inputs, and what --layout says of them: a packing, marks, or neither.
struct SourceRequest {
  std::vector<Path> inputs;
  std::optional<Packing> packing{};
  GivenMarks marks{};
};

SharedSource refuse_ros_bag(const SourceRequest& request);
SharedSource open_folder(const SourceRequest& request);
SharedSource open_two_folders(const SourceRequest& request);
SharedSource open_video(const SourceRequest& request);
SharedSource open_two_videos(const SourceRequest& request);
SharedSource open_images_of_one_camera(const SourceRequest& request);
SharedSource open_packed_image(const SourceRequest& request);
SharedSource open_two_images(const SourceRequest& request);

/// The first kind that takes a request opens it. Images come last, because they may have any name.
inline constexpr std::array kSourceKinds = {refuse_ros_bag,    open_folder,     open_two_folders,
                                            open_video,        open_two_videos, open_images_of_one_camera,
                                            open_packed_image, open_two_images};

}  // namespace vergence
