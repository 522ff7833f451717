#include "app/source/listing.h"

#include <algorithm>
#include <array>

#include "app/source/video/video_file.h"

namespace vergence {
namespace {

constexpr auto kViewExtensions =
    std::to_array<std::string_view>({".png", ".jpg", ".jpeg", ".tif", ".tiff", ".pgm", ".ppm", ".pnm", ".bmp",
                                     ".webp", ".exr", ".jp2", ".hdr"});
constexpr auto kStereoPhotoExtensions = std::to_array<std::string_view>({".mpo", ".jps", ".pns"});
constexpr auto kVideoExtensions = std::to_array<std::string_view>(
    {".mp4",  ".m4v", ".mov", ".avi",  ".mkv", ".mk3d", ".webm", ".mpg",  ".mpeg",  ".mts",
     ".m2ts", ".ts",  ".wmv", ".asf",  ".ogv", ".flv",  ".3gp",  ".mxf",  ".nut",   ".vob",
     ".dv",   ".y4m", ".ivf", ".h264", ".264", ".h265", ".265",  ".hevc", ".mjpeg", ".mjpg"});

Names* list_for_file(Listing& listing, const Path& file) {
  if (has_image_extension(file)) return &listing.images;
  if (has_stereo_photo_extension(file)) return &listing.stereo_photos;
  return has_video_extension(file) ? &listing.videos : nullptr;
}

}  // namespace

Listing list_folder(const Path& folder) {
  Listing listing{folder};
  for (std::filesystem::directory_iterator entry(folder, listing.error), end; entry != end;
       entry.increment(listing.error)) {
    std::string name = entry->path().filename();
    if (name.starts_with('.')) continue;
    Names* files = list_for_file(listing, entry->path());
    std::error_code ignored;
    // Asking what a link points to would cost a system call for each frame.
    const bool is_linked_file = files != nullptr && entry->is_symlink(ignored);
    if (!is_linked_file && entry->is_directory(ignored)) files = &listing.folders;
    if (files != nullptr) files->push_back(std::move(name));
  }
  for (auto* names : {&listing.images, &listing.stereo_photos, &listing.videos, &listing.folders}) {
    std::ranges::sort(*names, is_naturally_before);
  }
  listing.truth_files = take_truth_names(listing.images, true);
  std::ranges::move(take_truth_names(listing.videos, true), std::back_inserter(listing.truth_files));
  listing.truth_folders = take_truth_names(listing.folders, false);
  return listing;
}

const Listing& Listing::inside(const std::string& name) const {
  std::shared_ptr<const Listing>& listing = listed_subfolders[name];
  if (!listing) listing = std::make_shared<const Listing>(list_folder(folder / name));
  return *listing;
}

bool has_image_extension(const Path& file) {
  return std::ranges::count(kViewExtensions, extension_of(file)) > 0;
}

bool has_stereo_photo_extension(const Path& file) {
  return std::ranges::count(kStereoPhotoExtensions, extension_of(file)) > 0;
}

bool has_video_extension(const Path& file) {
  return std::ranges::count(kVideoExtensions, extension_of(file)) > 0;
}

std::vector<std::string_view> source_extensions() {
  std::vector<std::string_view> all(kViewExtensions.begin(), kViewExtensions.end());
  std::ranges::copy(kStereoPhotoExtensions, std::back_inserter(all));
  std::ranges::copy(kVideoExtensions, std::back_inserter(all));
  return all;
}

bool is_video(const Path& file) {
  if (has_video_extension(file)) return true;
  const bool is_photo = has_image_extension(file) || has_stereo_photo_extension(file);
  return !is_photo && is_existing_file(file) && has_video_content(file);
}

}  // namespace vergence
