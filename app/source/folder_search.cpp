#include "app/source/folder_search.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/source/data_sets.h"
#include "app/source/left_out.h"
#include "app/source/name_pairing.h"

namespace vergence {
namespace {

std::string layout_of(const ViewMarks& marks) {
  return marks.left + "," + marks.right;
}

bool has_subfolder(const Listing& listing, const std::string& name) {
  return std::ranges::binary_search(listing.folders, name, is_naturally_before);
}

FrameList frames_of_pairing(const NamePairing& pairing, const Path& left, const Path& right,
                            const char* layout) {
  FrameList list{layout};
  for (const NamePair& pair : pairing.pairs) {
    const std::string name = pair.common.empty() ? absolute_path(left).filename().string() : pair.common;
    list.frames.push_back({name, {left / pair.left, right / pair.right}});
  }
  for (const std::string& name : pairing.lone_left)
    list.left_out.push_back({left / name, LeftOut::NoPartner});
  for (const std::string& name : pairing.lone_right)
    list.left_out.push_back({right / name, LeftOut::NoPartner});
  if (list.frames.empty()) return list;

  const DataSet set = data_set_of(list.frames[0].files[0], list.frames[0].files[1]);
  list.is_data_set = !set.name.empty();
  list.is_sequence = list.is_data_set ? set.is_sequence : are_numbered_frames(list.frames);
  list.frames_per_second = set.frames_per_second;
  if (list.is_data_set) list.layout = set.name;
  return list;
}

/// Cityscapes' marks are longer than "left" and "right", and so leave better names.
std::vector<ViewMarks> marks_for(const Listing& listing, const GivenMarks& given) {
  const auto is_cityscapes = [](const std::string& name) { return stem_of(name).ends_with("_leftImg8bit"); };
  if (!given && std::ranges::any_of(listing.images, is_cityscapes)) return {{"leftImg8bit", "rightImg8bit"}};
  return marks_to_try(given);
}

/// The added dot keeps one in a folder's own name from being taken for an extension.
Names as_file_names(Names folders) {
  for (std::string& name : folders) name += '.';
  return folders;
}

FrameList pair_folders_to_depth(const Listing& lefts, const Listing& rights, const GivenMarks& given,
                                int depth) {
  const Path& left = lefts.folder;
  const Path& right = rights.folder;
  if (lefts.error) fail_to_read(left, lefts.error);
  if (rights.error) fail_to_read(right, rights.error);
  FrameList list = frames_of_pairing(pair_across(lefts.images, rights.images, marks_for(lefts, given)), left,
                                     right, "two folders");
  if (!list.frames.empty() || depth == 0) return list;

  std::vector<SubfolderFrames> parts;
  const NamePairing subfolders =
      pair_across(as_file_names(lefts.folders), as_file_names(rights.folders), marks_to_try(given));
  for (const NamePair& pair : subfolders.pairs) {
    // Numbers and times pair frames. Folders that differ in them hold different recordings.
    if (pair.left != pair.right && !has_mark(pair.left, marks_to_try(given))) continue;
    parts.push_back(
        {pair.common, pair_folders_to_depth(lefts.inside(stem_of(pair.left)),
                                            rights.inside(stem_of(pair.right)), given, depth - 1)});
  }
  return parts.empty() ? list : joined_lists(std::move(parts));
}

bool holds_marked_views(const Listing& listing, const GivenMarks& given) {
  return !pair_by_marks(listing.images, marks_to_try(given)).pairs.empty() ||
         !pair_by_marks(as_file_names(listing.folders), marks_to_try(given)).pairs.empty();
}

const std::string* image_named(const Listing& listing, const std::string& stem) {
  const auto found = std::ranges::find(listing.images, stem,
                                       [](const std::string& name) { return case_folded(stem_of(name)); });
  return found != listing.images.end() ? &*found : nullptr;
}

/// In folders that are named as cameras, im0 and im1 are two frames and not the views of a scene.
std::vector<ViewMarks> cameras_that_look_like_scenes(const Listing& listing) {
  Names cameras;
  std::ranges::copy_if(listing.folders, std::back_inserter(cameras), [](const std::string& name) {
    const Names words = words_of_name(name);
    return words.size() == 2 && (case_folded(words[0]) == "cam" || case_folded(words[0]) == "camera");
  });
  if (cameras.size() < 2 || image_named(listing.inside(cameras[0]), "im1") == nullptr) return {};
  std::vector<ViewMarks> ways;
  for (size_t second = 1; second < cameras.size(); ++second) {
    for (size_t first = 0; first < second; ++first) ways.push_back({cameras[first], cameras[second]});
  }
  return ways;
}

std::vector<ViewMarks> marked_subfolders(const Listing& listing, const GivenMarks& given) {
  std::vector<ViewMarks> found;
  for (const NamePair& pair : pair_by_marks(as_file_names(listing.folders), marks_to_try(given)).pairs) {
    // Scenes may be named "left_turn" and "right_lane".
    if (pair.common != stem_of(pair.left) || !holds_marked_views(listing.inside(stem_of(pair.left)), given))
      found.push_back({stem_of(pair.left), stem_of(pair.right)});
  }
  return found;
}

FrameList pairs_in_camera_folders(const Listing& listing, const GivenMarks& given) {
  std::vector<ViewMarks> ways;
  for (const ViewMarks& names : given ? std::vector{*given} : camera_folder_names()) {
    if (has_subfolder(listing, names.left) && has_subfolder(listing, names.right)) ways.push_back(names);
  }
  const bool has_preference = !ways.empty();
  if (!has_preference) ways = marked_subfolders(listing, given);
  if (ways.empty() && !given) ways = cameras_that_look_like_scenes(listing);
  if (ways.empty()) return {};
  if (!has_preference && ways.size() > 1) ask_for_marks(listing.folder, ways);
  FrameList list =
      pair_folders_to_depth(listing.inside(ways[0].left), listing.inside(ways[0].right), given, kSearchDepth);
  if (list.frames.empty())
    list.notices = {{"no_pairs",
                     why_folders_do_not_pair(listing.folder / ways[0].left, listing.folder / ways[0].right),
                     Severity::Error}};
  if (ways.size() > 1) {
    list.notices.push_back({"cameras_chosen",
                            fmt::format("The views come from {} and {}.", ways[0].left, ways[0].right),
                            Severity::Info,
                            {{"layout", {layout_of(ways[1])}, "for the other cameras"}}});
  }
  return list;
}

FrameList pairs_among_files(const Listing& listing, const GivenMarks& given) {
  NamePairing pairing = pair_by_marks(listing.images, marks_for(listing, given));
  // With im2 they are the frames of one camera.
  const bool may_be_scene = !given && image_named(listing, "im2") == nullptr;
  for (const ViewMarks& names : may_be_scene ? scene_view_names() : std::vector<ViewMarks>()) {
    const std::string* left = image_named(listing, names.left);
    const std::string* right = image_named(listing, names.right);
    if (left != nullptr && right != nullptr) {
      // Middlebury's im1L is another lighting, and no lone left view.
      pairing.pairs.insert(pairing.pairs.begin(), {*left, *right, ""});
      pairing = {pairing.pairs, {}, {}};
    } else if (pairing.pairs.empty() && (left != nullptr || right != nullptr)) {
      pairing.lone_left.push_back(left != nullptr ? *left : *right);
    }
  }
  return frames_of_pairing(pairing, listing.folder, listing.folder, "left and right files");
}

FrameList stereo_photos_in(const Listing& listing) {
  std::vector<SubfolderFrames> photos;
  for (const std::string& name : listing.stereo_photos)
    photos.push_back({name, list_stereo_photo(listing.folder / name)});
  return joined_lists(std::move(photos));
}

FrameList search_to_depth(const Listing& listing, const GivenMarks& given, int depth) {
  FrameList in_cameras = pairs_in_camera_folders(listing, given);
  if (!in_cameras.frames.empty()) return in_cameras;
  FrameList among_files = pairs_among_files(listing, given);
  FrameList list = among_files.frames.empty() && !given ? stereo_photos_in(listing) : among_files;
  if (!list.frames.empty() || depth == 0) return list;

  if (has_subfolder(listing, "training") && has_subfolder(listing, "testing")) {
    list = search_to_depth(listing.inside("training"), given, depth - 1);
    list.notices.push_back(
        {"training_pairs", fmt::format("These are the training pairs; open {} for the others.",
                                       in_quotes(listing.folder / "testing"))});
    if (!list.frames.empty()) return list;
  }
  std::vector<SubfolderFrames> parts = {{"", std::move(among_files)}};
  Findings failures = in_cameras.notices;
  for (const Names* names : {&listing.folders, &listing.truth_folders}) {
    for (const std::string& name : *names) {
      const Listing& inner = listing.inside(name);
      // Middlebury has a scene named Mask.
      if (names == &listing.truth_folders && image_named(inner, "im0") == nullptr) continue;
      parts.push_back({name, search_to_depth(inner, given, depth - 1)});
      if (failures.empty()) failures = parts.back().list.notices;
    }
  }
  list = joined_lists(std::move(parts));
  if (list.frames.empty()) list.notices = failures;
  return list;
}

}  // namespace

std::vector<ViewMarks> marks_to_try(const GivenMarks& given) {
  return given ? std::vector{*given} : usual_marks();
}

FrameList pair_folders(const Path& left, const Path& right, const GivenMarks& given) {
  const std::array cameras = {list_folder(left), list_folder(right)};
  FrameList list = pair_folders_to_depth(cameras[0], cameras[1], given, kSearchDepth);
  for (const Listing& camera : cameras) add_unused_views(list, camera, marks_to_try(given), true);
  return list;
}

std::string why_folders_do_not_pair(const Path& left, const Path& right) {
  for (const Path& folder : {left, right}) {
    const Listing listing = list_folder(folder);
    if (!listing.images.empty() || !listing.folders.empty()) continue;
    return fmt::format(
        "{} holds no views as PNG, JPEG, TIFF, PGM, PPM, BMP, WebP or EXR images{}.", in_quotes(folder),
        listing.videos.empty() ? "" : "; give the left and the right video by their own names");
  }
  return fmt::format(
      "No image in {} has a partner in {}; give each frame the same name or number in both folders, or time "
      "stamps that agree to a quarter of the frame interval.",
      in_quotes(left), in_quotes(right));
}

FrameList search_folder(const Listing& listing, const GivenMarks& given) {
  return search_to_depth(listing, given, kSearchDepth);
}

FrameList pair_with_sibling(const Path& folder) {
  std::vector<ViewMarks> known = camera_folder_names();
  known.push_back({"left", "right"});
  const Path whole = absolute_path(folder);
  Path camera = whole;
  for (int level = 0; level < 3; ++level, camera = camera.parent_path()) {
    for (const ViewMarks& names : known) {
      if (camera.filename() != names.left && camera.filename() != names.right) continue;
      const Path left = absolute_path(camera.parent_path() / names.left / whole.lexically_relative(camera));
      const Path right = absolute_path(camera.parent_path() / names.right / whole.lexically_relative(camera));
      if (!is_existing_folder(left) || !is_existing_folder(right)) continue;
      FrameList list = pair_folders(left, right, {});
      list.notices.push_back({"cameras_chosen", fmt::format("The other view comes from {}.",
                                                            in_quotes(left == whole ? right : left))});
      return list;
    }
  }
  return {};
}

void ask_for_marks(const Path& folder, const std::vector<ViewMarks>& ways) {
  constexpr size_t kMostOffered = 6;
  std::vector<UnclearLayout::Candidate> candidates;

  for (const ViewMarks& marks : ways) {
    if (candidates.size() == kMostOffered) break;
    candidates.push_back({fmt::format("Left: {}, right: {}", marks.left, marks.right), {layout_of(marks)}});
  }
  throw UnclearLayout(
      fmt::format("It is not clear which are the left and right views in {}.", in_quotes(folder)),
      candidates);
}

}  // namespace vergence
