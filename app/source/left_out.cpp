#include "app/source/left_out.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_set>

#include "app/source/name_pairing.h"

namespace vergence {
namespace {

/// Lists whatever looks like a view. It reads only those folders that the search for pairs has not.
void collect_views(const Listing& listing, const std::vector<ViewMarks>& marks, int depth, bool is_camera,
                   bool is_truth, std::vector<LeftOut>& views) {
  if (listing.error) views.push_back({listing.folder, LeftOut::Unreadable});
  const auto add_marked = [&](const Names& names, bool are_all_views, bool are_truth) {
    for (const std::string& name : names) {
      if (are_all_views || has_mark(name, marks))
        views.push_back({listing.folder / name, are_truth ? LeftOut::Truth : LeftOut::Elsewhere});
    }
  };
  add_marked(listing.images, is_camera, is_truth);
  add_marked(listing.videos, false, is_truth);
  add_marked(listing.stereo_photos, true, is_truth);
  add_marked(listing.truth_files, is_camera, true);
  if (depth == 0) return;
  for (const Names* names : {&listing.folders, &listing.truth_folders}) {
    for (const std::string& name : *names) {
      collect_views(listing.inside(name), marks, depth - 1, is_camera || has_mark(name + ".", marks),
                    is_truth || names == &listing.truth_folders, views);
    }
  }
}

}  // namespace

void add_unused_views(FrameList& list, const Listing& listing, const std::vector<ViewMarks>& marks,
                      bool is_camera_folder) {
  // Their other files are truth, or cameras and parts that have a notice of their own.
  if (list.is_data_set) return;
  std::unordered_set<std::string> known;
  for (const ListedFrame& frame : list.frames) known.insert(frame.files.begin(), frame.files.end());
  for (const LeftOut& entry : list.left_out) known.insert(entry.file);
  std::vector<LeftOut> views;
  collect_views(listing, marks, kSearchDepth + 2, is_camera_folder, false, views);
  std::ranges::copy_if(views, std::back_inserter(list.left_out),
                       [&](const LeftOut& view) { return !known.contains(view.file); });
}

std::string shortened_list(const std::vector<std::string>& items) {
  constexpr size_t kMostShown = 25;
  if (items.size() == 1) return items[0];
  const size_t shown = items.size() > kMostShown ? kMostShown : items.size() - 1;
  return fmt::format("{} and {}", fmt::join(std::span(items).first(shown), ", "),
                     items.size() > kMostShown ? fmt::format("{} more", items.size() - shown) : items.back());
}

Findings left_out_notices(const FrameList& list) {
  static constexpr std::array kReasons = {
      std::pair{LeftOut::NoPartner, "Left out for lack of a partner in the other view: {}."},
      std::pair{
          LeftOut::Elsewhere,
          "Left out as not belonging with the pairs that were opened: {}. Open them by their own names."},
      std::pair{LeftOut::Truth,
                "Left out as ground truth or masks, to judge by the names: {}. To match two of them, give "
                "them as the input."},
      std::pair{LeftOut::Unreadable, "Left out because the folder cannot be read: {}."}};
  Findings notices;
  for (const auto& [reason, sentence] : kReasons) {
    std::vector<std::string> names;
    for (const LeftOut& entry : list.left_out) {
      if (entry.reason == reason) names.push_back(in_quotes(entry.file));
    }
    if (!names.empty())
      notices.push_back(
          {"files_left_out", fmt::format(fmt::runtime(sentence), shortened_list(names)), Severity::Warning});
  }
  return notices;
}

}  // namespace vergence
