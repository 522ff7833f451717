#include "app/source/left_out.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_set>

#include "app/source/listing.h"
#include "app/source/name_pairing.h"

namespace vergence {
namespace {

class UnusedViewSearch {
 public:
  UnusedViewSearch(FrameList& list, const std::vector<ViewMarks>& marks) : list_(list), marks_(marks) {
    for (const ListedFrame& frame : list.frames) {
      for (const Path& file : frame.files) known_.insert(file);
    }
    for (const LeftOut& entry : list.left_out) known_.insert(entry.file);
  }

  void walk(const Path& folder, int depth, bool is_camera, bool is_truth) {
    const Listing listing = list_folder(folder);
    if (listing.error) add(folder, LeftOut::Unreadable);
    const auto add_marked = [&](const Names& names, bool are_all_views, bool are_truth) {
      for (const std::string& name : names) {
        if (are_all_views || has_mark(name, marks_))
          add(folder / name, are_truth ? LeftOut::Truth : LeftOut::Elsewhere);
      }
    };
    add_marked(listing.images, is_camera, is_truth);
    add_marked(listing.videos, false, is_truth);
    add_marked(listing.stereo_photos, true, is_truth);
    add_marked(listing.truth_files, is_camera, true);
    if (depth == 0) return;
    for (const Names* names : {&listing.folders, &listing.truth_folders}) {
      for (const std::string& name : *names) {
        walk(folder / name, depth - 1, is_camera || has_mark(name + ".", marks_),
             is_truth || names == &listing.truth_folders);
      }
    }
  }

 private:
  void add(const Path& file, LeftOut::Reason reason) {
    if (known_.insert(file).second) list_.left_out.push_back({file, reason});
  }

  FrameList& list_;
  const std::vector<ViewMarks>& marks_;
  std::unordered_set<std::string> known_;
};

}  // namespace

void add_unused_views(FrameList& list, const Path& folder, const std::vector<ViewMarks>& marks,
                      bool is_camera_folder) {
  // Their other files are truth, or cameras and parts that have a notice of their own.
  if (!list.is_data_set)
    UnusedViewSearch(list, marks).walk(folder, kSearchDepth + 2, is_camera_folder, false);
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
