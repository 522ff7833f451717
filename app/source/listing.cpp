#include "app/source/listing.h"

#include <algorithm>
#include <array>

#include "app/source/names.h"

namespace vergence {
namespace {

constexpr auto kViewExtensions = std::to_array<std::string_view>(
    {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".pgm", ".ppm", ".pnm", ".bmp", ".webp", ".exr"});
constexpr auto kVideoExtensions = std::to_array<std::string_view>(
    {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".m2ts", ".wmv", ".ogv"});

std::vector<std::string>* list_for_file(Listing& listing, const Path& file) {
  const std::string extension = extension_of(file);
  if (std::ranges::count(kViewExtensions, extension) > 0) return &listing.images;
  if (extension == ".mpo") return &listing.mpos;
  return has_video_extension(file) ? &listing.videos : nullptr;
}

}  // namespace

Listing list_folder(const Path& folder) {
  Listing listing{folder};
  for (std::filesystem::directory_iterator entry(folder, listing.error), end; entry != end;
       entry.increment(listing.error)) {
    std::string name = entry->path().filename();
    if (name.starts_with('.')) continue;
    std::vector<std::string>* files = list_for_file(listing, entry->path());
    std::error_code ignored;
    // Asking what a link points to would cost a system call for each frame.
    const bool is_linked_file = files != nullptr && entry->is_symlink(ignored);
    if (!is_linked_file && entry->is_directory(ignored)) {
      listing.folders.push_back(std::move(name));
    } else if (files != nullptr && !is_truth_name(name)) {
      files->push_back(std::move(name));
    }
  }
  for (auto* names : {&listing.images, &listing.mpos, &listing.videos, &listing.folders}) {
    std::ranges::sort(*names, is_naturally_before);
  }
  return listing;
}

bool has_video_extension(const Path& file) {
  return std::ranges::count(kVideoExtensions, extension_of(file)) > 0;
}

}  // namespace vergence
