#include "app/source/folder_search.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/source/data_sets.h"
#include "app/source/name_pairing.h"

namespace vergence {
namespace {

/// This many levels reach a data set's scenes from its root, and put an end to links that lead in a circle.
constexpr int kSearchDepth = 4;

std::string layout_option(const ViewMarks& marks) {
  const std::string value = marks.left + "," + marks.right;
  return fmt::format("--layout {0}{1}{0}", value.find(' ') == std::string::npos ? "" : "'", value);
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
  for (const std::string& name : pairing.lone_left) list.without_partner.push_back(left / name);
  for (const std::string& name : pairing.lone_right) list.without_partner.push_back(right / name);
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

FrameList pair_folders_to_depth(const Path& left, const Path& right, const GivenMarks& given, int depth) {
  const Listing lefts = list_folder(left);
  const Listing rights = list_folder(right);
  if (lefts.error) fail_to_read(left, lefts.error);
  if (rights.error) fail_to_read(right, rights.error);
  FrameList list = frames_of_pairing(pair_across(lefts.images, rights.images, marks_for(lefts, given)), left,
                                     right, "two folders");
  if (!list.frames.empty() || depth == 0) return list;

  std::vector<SubfolderFrames> parts;
  for (const std::string& name : lefts.folders) {
    if (is_truth_name(name) || !has_subfolder(rights, name)) continue;
    parts.push_back({name, pair_folders_to_depth(left / name, right / name, given, depth - 1)});
  }
  return parts.empty() ? list : joined_lists(std::move(parts));
}

std::vector<ViewMarks> marked_subfolders(const Listing& listing, const GivenMarks& given) {
  Names names;
  for (const std::string& name : listing.folders) {
    // The added dot keeps one in the folder's own name from being taken for an extension.
    if (!is_truth_name(name)) names.push_back(name + ".");
  }
  std::vector<ViewMarks> found;
  for (const NamePair& pair : pair_by_marks(names, marks_to_try(given)).pairs) {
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
  if (ways.empty()) return {};
  if (!has_preference && ways.size() > 1) ask_for_marks(listing.folder, ways);
  FrameList list = pair_folders(listing.folder / ways[0].left, listing.folder / ways[0].right, given);
  if (ways.size() > 1) {
    list.notices.push_back(fmt::format("The views come from {} and {}; {} opens the other cameras.",
                                       ways[0].left, ways[0].right, layout_option(ways[1])));
  }
  return list;
}

FrameList pairs_among_files(const Listing& listing, const GivenMarks& given) {
  const auto image_named = [&](const std::string& stem) {
    return std::ranges::find(listing.images, stem,
                             [](const std::string& name) { return case_folded(stem_of(name)); });
  };
  const auto none = listing.images.end();
  NamePairing pairing = pair_by_marks(listing.images, marks_for(listing, given));
  for (const ViewMarks& names : scene_view_names()) {
    const auto left = image_named(names.left);
    const auto right = image_named(names.right);
    // With im2 they are the frames of one camera.
    if (given || left == none || right == none || image_named("im2") != none) continue;
    pairing = {{{*left, *right, ""}}, {}, {}};
  }
  if (pairing.pairs.empty()) return {};
  return frames_of_pairing(pairing, listing.folder, listing.folder, "left and right files");
}

FrameList mpos_among_files(const Listing& listing) {
  FrameList list{"MPO"};
  for (const std::string& name : listing.mpos) {
    list.frames.push_back({stem_of(name), {listing.folder / name}, Packing::Mpo});
  }
  return list;
}

FrameList search_to_depth(const Listing& listing, const GivenMarks& given, int depth) {
  FrameList list = pairs_in_camera_folders(listing, given);
  if (list.frames.empty()) list = pairs_among_files(listing, given);
  if (list.frames.empty() && !given) list = mpos_among_files(listing);
  if (!list.frames.empty() || depth == 0) return list;

  if (has_subfolder(listing, "training") && has_subfolder(listing, "testing")) {
    list = search_to_depth(list_folder(listing.folder / "training"), given, depth - 1);
    list.notices.push_back(fmt::format("These are the training pairs; open {} for the others.",
                                       in_quotes(listing.folder / "testing")));
    if (!list.frames.empty()) return list;
  }
  std::vector<SubfolderFrames> parts;
  for (const std::string& name : listing.folders) {
    list = search_to_depth(list_folder(listing.folder / name), given, depth - 1);
    // Middlebury has a scene named Mask.
    if (list.is_data_set || !is_truth_name(name)) parts.push_back({name, std::move(list)});
  }
  return joined_lists(std::move(parts));
}

}  // namespace

std::vector<ViewMarks> marks_to_try(const GivenMarks& given) {
  return given ? std::vector{*given} : usual_marks();
}

FrameList pair_folders(const Path& left, const Path& right, const GivenMarks& given) {
  return pair_folders_to_depth(left, right, given, kSearchDepth);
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
      list.notices.push_back(
          fmt::format("The other view comes from {}.", in_quotes(left == whole ? right : left)));
      return list;
    }
  }
  return {};
}

void ask_for_marks(const Path& folder, const std::vector<ViewMarks>& ways) {
  constexpr size_t kMostOffered = 6;
  std::vector<UnclearLayout::Candidate> candidates;
  std::vector<std::string> options;
  for (const ViewMarks& marks : ways) {
    if (candidates.size() == kMostOffered) break;
    candidates.push_back(
        {fmt::format("Left: {}, right: {}", marks.left, marks.right), {marks.left + "," + marks.right}});
    options.push_back(layout_option(marks));
  }
  throw UnclearLayout(fmt::format("It is not clear which are the left and right views in {}; give {}.",
                                  in_quotes(folder), alternatives_text(options)),
                      candidates);
}

}  // namespace vergence
