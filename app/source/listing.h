#pragma once

#include <map>
#include <memory>

#include "app/io/files.h"
#include "app/source/names.h"

namespace vergence {

/// This many levels reach a data set's scenes from its root, and put an end to links that lead in a circle.
inline constexpr int kSearchDepth = 4;

/// The names in one folder that could be views or hold some, with numbers sorted as numbers.
struct Listing {
  Path folder;
  Names images{};
  Names stereo_photos{};  ///< The format of an MPO or a JPS says where its two views are.
  Names videos{};
  Names folders{};
  Names truth_files{};  ///< These images and videos are named as ground truth or masks, and are not listed
                        ///< above.
  Names truth_folders{};
  std::error_code error{};
  mutable std::map<std::string, std::shared_ptr<const Listing>> listed_subfolders{};

  /// A subfolder's listing. It is kept, so that all searches of one tree read each folder once.
  const Listing& inside(const std::string& name) const;
};

/// Leaves out hidden files and those of other types. It asks the system nothing about single images.
Listing list_folder(const Path& folder);

bool has_image_extension(const Path& file);
bool has_stereo_photo_extension(const Path& file);
bool has_video_extension(const Path& file);

/// Returns the extensions, with their dots, of all files that are looked for in a folder.
std::vector<std::string_view> source_extensions();

/// Goes by the content where the extension is not that of an image or a video.
bool is_video(const Path& file);

}  // namespace vergence
