// Folders are paired by their names first, and by their pixels only where the names do not tell.
#include <fmt/format.h>

#include <algorithm>

#include "app/io/image_file.h"
#include "app/source/kinds.h"
#include "app/source/left_out.h"
#include "app/source/likeness.h"
#include "app/source/name_pairing.h"
#include "app/source/packed_views.h"
#include "app/source/single_view.h"

namespace vergence {
namespace {

SharedSource open_packed_images(const Listing& listing, Packing packing) {
  const bool is_clip = packing == Packing::OneView;
  FrameList list{is_clip ? "frames of one camera" : packing_name(packing) + " images"};
  for (const std::string& name : listing.images)
    list.frames.push_back({stem_of(name), {listing.folder / name}, packing});
  for (const std::string& name : listing.truth_files)
    list.left_out.push_back({listing.folder / name, LeftOut::Truth});
  // Among numbered frames, a name such as "road_gt" is truth, although it repeats no other name.
  std::vector<ListedFrame> plain;
  std::vector<LeftOut> left_out = list.left_out;
  for (const ListedFrame& frame : list.frames) {
    has_truth_word(frame.name) ? left_out.push_back({frame.files[0], LeftOut::Truth})
                               : plain.push_back(frame);
  }
  if (are_numbered_frames(plain)) list = {.layout = list.layout, .frames = plain, .left_out = left_out};
  list.is_sequence = is_clip || are_numbered_frames(list.frames);
  return source_of_list(std::move(list));
}

std::optional<Packing> packing_of_images(const Listing& listing) {
  std::vector<Path> files;
  files.reserve(listing.images.size());
  for (const std::string& name : listing.images) files.push_back(listing.folder / name);
  return files.empty() ? std::nullopt : detect_packing_of_images(listing.folder, files);
}

/// Names alone would also pair two unrelated clips whose frames are numbered alike.
bool may_be_stereo(const FrameList& list) {
  if (list.frames.empty()) return false;
  const std::vector<Path>& files = list.frames[list.frames.size() / 2].files;
  try {
    const cv::Mat left = read_image(files.front());
    const cv::Mat right = read_image(files.back());
    return left.size() == right.size() && view_likeness(left, right).value_or(1) >= kUnrelatedLikeness;
  } catch (const Error&) {
    return true;  // One damaged frame says nothing about the others.
  }
}

std::vector<ViewMarks> likely_image_marks(const Listing& listing) {
  constexpr size_t kMostCameras = 4;
  std::vector<ViewMarks> ways = guess_marks(listing.images);
  const Names& folders = listing.folders;
  for (size_t second = 1; second < folders.size() && folders.size() <= kMostCameras; ++second) {
    for (size_t first = 0; first < second; ++first) ways.push_back({folders[first], folders[second]});
  }
  std::erase_if(ways, [&](const ViewMarks& marks) { return !may_be_stereo(search_folder(listing, marks)); });
  return ways;
}

/// Nothing in unusual names says which is the left.
void ask_in_both_orders(const Path& folder, const std::vector<ViewMarks>& guesses) {
  if (guesses.empty()) return;
  std::vector<ViewMarks> ways = guesses;
  for (const ViewMarks& marks : guesses) ways.push_back({marks.right, marks.left});
  ask_for_marks(folder, ways);
}

SharedSource open_named_videos(const Listing& listing, const GivenMarks& given) {
  const std::vector<NamePair> pairs = pair_by_marks(listing.videos, marks_to_try(given)).pairs;
  if (pairs.empty()) return nullptr;
  if (pairs.size() == 1)
    return open_two_videos({{listing.folder / pairs[0].left, listing.folder / pairs[0].right}});
  std::vector<ViewMarks> ways;
  ways.reserve(pairs.size());
  for (const NamePair& pair : pairs) ways.push_back({stem_of(pair.left), stem_of(pair.right)});
  ask_for_marks(listing.folder, ways);
}

[[noreturn]] void fail_for_lack_of_pairs(const Listing& listing, FrameList found) {
  if (!found.notices.empty()) throw NoSecondView(found.notices[0].message);
  add_unused_views(found, listing, usual_marks(), false);
  if (!found.left_out.empty()) {
    // No pairs were opened that these could fail to belong with.
    for (LeftOut& entry : found.left_out)
      entry.reason = entry.reason == LeftOut::Elsewhere ? LeftOut::NoPartner : entry.reason;
    std::string message = fmt::format("There is no stereo pair in {}.", in_quotes(listing.folder));
    for (const Finding& notice : left_out_notices(found)) message += " " + notice.message;
    throw NoSecondView(message);
  }
  if (listing.videos.size() > 1) {
    throw Error(
        fmt::format("There is no stereo pair in {}; of its {} videos, open one that holds both views, or a "
                    "left and a right one.",
                    in_quotes(listing.folder), listing.videos.size()));
  }
  throw NoSecondView(
      fmt::format("There is no stereo pair in {}; name the views' files or folders left and right.",
                  in_quotes(listing.folder)),
      {{"layout", {"LEFT,RIGHT"}, "with the parts in which their names differ"}});
}

/// A single image beside a video is its cover.
bool holds_one_video(const Listing& listing) {
  return listing.videos.size() == 1 && listing.images.size() < 2;
}

SharedSource open_by_content(const Listing& listing, const FrameList& found) {
  if (holds_one_video(listing)) return open_video({{listing.folder / listing.videos[0]}});
  try {
    const auto packing = packing_of_images(listing);
    if (packing) return open_packed_images(listing, *packing);
  } catch (const UnclearLayout&) {
    // Names that pair up are the better clue.
    ask_in_both_orders(listing.folder, likely_image_marks(listing));
    throw;
  }
  ask_in_both_orders(listing.folder, likely_image_marks(listing));
  ask_in_both_orders(listing.folder, guess_marks(listing.videos));
  fail_for_lack_of_pairs(listing, found);
}

}  // namespace

SharedSource open_folder(const SourceRequest& request) {
  if (request.inputs.size() != 1 || !is_existing_folder(request.inputs[0])) return nullptr;
  const Path& folder = request.inputs[0];
  const Listing listing = list_folder(folder);
  if (listing.error) fail_to_read(folder, listing.error);
  if (request.packing) {
    if (holds_one_video(listing)) return open_video({{folder / listing.videos[0]}, request.packing});
    if (listing.images.empty()) fail_to_read(folder, "it holds no images; open a video by its own name");
    return open_packed_images(listing, *request.packing);
  }
  FrameList list = search_folder(listing, request.marks);
  if (!list.frames.empty()) {
    add_unused_views(list, listing, marks_to_try(request.marks), false);
    return source_of_list(std::move(list));
  }
  if (FrameList siblings = request.marks ? FrameList() : pair_with_sibling(folder); !siblings.frames.empty())
    return source_of_list(std::move(siblings));
  if (SharedSource videos = open_named_videos(listing, request.marks)) return videos;
  if (!request.marks) return open_by_content(listing, list);
  if (!list.notices.empty()) throw Error(list.notices[0].message);
  throw Error(
      fmt::format("No two files or folders in {} have names that differ in '{}' and '{}'; check the layout.",
                  in_quotes(folder), request.marks->left, request.marks->right));
}

SharedSource open_two_folders(const SourceRequest& request) {
  const std::vector<Path>& folders = request.inputs;
  if (folders.size() != 2 || request.packing || std::ranges::none_of(folders, is_existing_folder) ||
      std::ranges::any_of(folders, is_existing_file)) {
    return nullptr;
  }
  FrameList list = pair_folders(folders[0], folders[1], request.marks);
  if (!list.frames.empty()) return source_of_list(std::move(list));
  throw Error(why_folders_do_not_pair(folders[0], folders[1]));
}

}  // namespace vergence
