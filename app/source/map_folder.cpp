#include "app/source/map_folder.h"

#include <fmt/format.h>

#include <cctype>
#include <set>
#include <sstream>

#include "app/core/image_size.h"
#include "app/io/disparity_file.h"
#include "app/source/listing.h"

namespace vergence {
namespace {

std::vector<Path> map_files_in(const Path& folder) {
  static const std::set<std::string> kExtensions = {".pfm", ".png", ".tif", ".tiff", ".exr", ".npy"};
  std::vector<Path> files;
  std::error_code error;
  std::filesystem::recursive_directory_iterator entry(
      folder, std::filesystem::directory_options::follow_directory_symlink, error);
  for (; !error && entry != end(entry); entry.increment(error)) {
    const bool is_hidden = entry->path().filename().string().starts_with('.');
    if (is_hidden || entry.depth() >= kSearchDepth) entry.disable_recursion_pending();
    if (!is_hidden && kExtensions.contains(extension_of(*entry))) files.push_back(*entry);
  }
  if (error) fail_to_read(folder, error);
  std::ranges::sort(files);
  return files;
}

/// The frame that a file belongs to, and how loosely its name says so, from 0 to 2.
std::optional<std::pair<std::string, int>> frame_of_map(const Path& file,
                                                        const std::set<std::string>& frames) {
  const std::string stem = file.stem();
  if (frames.contains(stem)) return std::pair(stem, 0);
  if (const std::string folder = file.parent_path().filename(); frames.contains(folder))
    return std::pair(folder, 1);
  for (size_t end = stem.size();
       end > 0 && (end = stem.find_last_of("_-. ", end - 1)) != std::string::npos;) {
    if (frames.contains(stem.substr(0, end))) return std::pair(stem.substr(0, end), 2);
  }
  return std::nullopt;
}

}  // namespace

bool names_another_kind(std::string name) {
  static const std::set<std::string> kOtherKinds = {
      "depth",    "depths", "depthmap", "depthmaps", "distance", "confidence", "conf",    "uncertainty",
      "outliers", "mask",   "error",    "color",     "colour",   "rectified",  "overlay", "stixels"};
  for (char& letter : name) {
    const auto code = static_cast<unsigned char>(letter);
    letter = std::isalpha(code) != 0 ? static_cast<char>(std::tolower(code)) : ' ';
  }
  bool is_other = false;
  std::istringstream words(name);
  for (std::string word; words >> word;)
    is_other = kOtherKinds.contains(word) || (is_other && !word.starts_with("disp"));
  return is_other;
}

MapsByFrame find_maps(const Path& folder, const Source& source) {
  std::set<std::string> frames;
  for (size_t index = 0; index < source.size(); ++index) frames.insert(source.describe(index).name);
  std::set<Path> own_files;
  for (const Path& file : files_of(source)) own_files.insert(with_links_followed(file));

  MapsByFrame maps;
  std::map<std::string, int> best_rank;
  for (const Path& file : map_files_in(folder)) {
    const auto frame = frame_of_map(file, frames);
    if (!frame || own_files.contains(with_links_followed(file))) continue;
    // A frame may have any name, so only the rest of the path tells the kind.
    std::string rest = file.lexically_relative(folder).replace_extension();
    if (const size_t at = rest.rfind(frame->first); at != std::string::npos)
      rest.replace(at, frame->first.size(), " ");
    if (names_another_kind(rest)) continue;
    const int rank = 2 * frame->second + (extension_of(file) == ".png" ? 1 : 0);
    int& best = best_rank.try_emplace(frame->first, rank).first->second;
    if (rank < best) maps[frame->first].clear();
    if (rank <= best) maps[frame->first].push_back(file);
    best = std::min(best, rank);
  }
  return maps;
}

const Path& map_of_frame(const MapsByFrame& maps, const std::string& frame) {
  const auto found = maps.find(frame);
  if (found == maps.end()) throw Error(fmt::format("The folder has no map for the frame '{}'.", frame));
  const std::vector<Path>& files = found->second;
  if (files.size() > 1)
    throw Error(fmt::format("Both {} and {} could be the map of '{}', so keep only one.", in_quotes(files[0]),
                            in_quotes(files[1]), frame));
  return files.front();
}

cv::Mat1f fitted_to(const cv::Mat1f& map, cv::Size size, const Path& file, const std::string& owner) {
  if (map.size() == size) return map;
  for (const int factor : {2, 4}) {
    // The smaller size may have been rounded either way.
    const cv::Size excess = map.size() * factor - size;
    if (std::max(std::abs(excess.width), std::abs(excess.height)) >= factor) continue;
    cv::Mat1f large(size);
    large.forEach([&](float& value, const int* at) {
      value = factor * map(std::min(at[0] / factor, map.rows - 1), std::min(at[1] / factor, map.cols - 1));
    });
    return large;
  }
  throw Error(fmt::format(
      "Cannot use {}: it is {} and {} is {}, so choose the file that was made for these images at this size.",
      in_quotes(file), size_text(map.size()), owner, size_text(size)));
}

cv::Mat1f read_frame_map(const MapsByFrame& maps, const std::string& frame, cv::Size size) {
  const Path& file = map_of_frame(maps, frame);
  return fitted_to(read_disparity(file), size, file, "the pair");
}

}  // namespace vergence
