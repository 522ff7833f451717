#include "app/source/frame_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "app/io/image_file.h"
#include "app/source/data_sets.h"
#include "app/source/mpo_file.h"
#include "app/source/packed_views.h"

namespace vergence {
namespace {

std::string lone_frames_notice(const std::vector<Path>& files) {
  constexpr size_t kNamed = 3;
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(files.size(), kNamed); ++i) names.push_back(in_quotes(files[i]));
  if (files.size() == 1)
    return fmt::format("{} has no partner in the other view, and is left out.", names[0]);
  return fmt::format("{} frames have no partner in the other view, and are left out: {}{}.", files.size(),
                     fmt::join(names, ", "),
                     files.size() > kNamed ? fmt::format(" and {} more", files.size() - kNamed) : "");
}

/// Names that differ only in case count as the same, as they do on some disks.
void make_names_unique(std::vector<ListedFrame>& frames) {
  std::unordered_set<std::string> taken;
  for (size_t index = 0; index < frames.size(); ++index) {
    std::string& name = frames[index].name;
    name.erase(0, name.find_first_not_of('.'));
    if (name.empty()) name = "pair";
    while (!taken.insert(case_folded(name)).second) name += "_" + std::to_string(index);
  }
}

bool have_clashing_names(const std::vector<SubfolderFrames>& parts) {
  std::unordered_set<std::string_view> names;
  for (const SubfolderFrames& part : parts) {
    for (const ListedFrame& frame : part.list.frames) {
      if (!names.insert(frame.name).second) return true;
    }
  }
  return false;
}

std::vector<Path> first_calibration(const FrameList& list) {
  return data_set_of(list.frames[0].files.front(), list.frames[0].files.back()).calibration;
}

/// Sequences add up to one only if they share their cameras, as the drives of one day do.
bool continues_sequence(const FrameList& first, const FrameList& next) {
  if (!first.is_sequence || !next.is_sequence) return false;
  const std::vector<Path> calibration = first_calibration(first);
  return !calibration.empty() && calibration == first_calibration(next);
}

class ListedSource final : public Source {
 public:
  explicit ListedSource(std::vector<ListedFrame> frames) : frames_(std::move(frames)) {}

  size_t size() const override { return frames_.size(); }

  FrameInfo describe(size_t index) const override {
    const ListedFrame& frame = frames_.at(index);
    if (frame.packing != Packing::TwoFiles) return {frame.name, frame.files};
    const DataSet set = data_set_of(frame.files[0], frame.files[1]);
    return {frame.name, frame.files, set.calibration, set.grey_cameras};
  }

  SharedPair read(size_t index) const override {
    const ListedFrame& frame = frames_.at(index);
    const Path& file = frame.files[0];
    if (frame.packing == Packing::TwoFiles) return read_stereo_pair(file, frame.files[1]);
    if (frame.packing == Packing::Mpo) return read_mpo(file);
    return unpack_views(read_image(file), frame.packing, file);
  }

 private:
  std::vector<ListedFrame> frames_;
};

}  // namespace

FrameList joined_lists(std::vector<SubfolderFrames> parts) {
  const bool needs_prefix = parts.size() > 1 && have_clashing_names(parts);
  FrameList all;
  for (SubfolderFrames& part : parts) {
    FrameList& list = part.list;
    std::ranges::move(list.without_partner, std::back_inserter(all.without_partner));
    if (list.frames.empty()) continue;
    const bool is_first = all.frames.empty();
    all.is_sequence = is_first ? list.is_sequence : continues_sequence(all, list);
    all.is_data_set = list.is_data_set && (is_first || all.is_data_set);
    all.layout = is_first || all.layout == list.layout ? list.layout : "mixed scenes";
    all.frames_per_second = list.frames_per_second;
    for (ListedFrame& frame : list.frames) {
      if (needs_prefix && frame.name != part.folder) frame.name = part.folder + "_" + frame.name;
      all.frames.push_back(std::move(frame));
    }
    for (const std::string& notice : list.notices) {
      if (std::ranges::count(all.notices, notice) == 0) all.notices.push_back(notice);
    }
  }
  return all;
}

bool are_numbered_frames(const std::vector<ListedFrame>& frames) {
  const auto pattern = [](const ListedFrame& frame) {
    std::string name = frame.name;
    std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
    return name;
  };
  return frames.size() > 1 && std::ranges::count(frames, pattern(frames[0]), pattern) == std::ssize(frames);
}

SharedSource source_of_list(FrameList list) {
  make_names_unique(list.frames);
  const bool are_mpos = std::ranges::all_of(
      list.frames, [](const ListedFrame& frame) { return frame.packing == Packing::Mpo; });
  const bool has_one_view = !list.frames.empty() && list.frames[0].packing == Packing::OneView;
  auto source = std::make_shared<ListedSource>(std::move(list.frames));
  source->layout = list.layout;
  source->is_sequence = list.is_sequence && source->size() > 1;
  source->is_ordered_by_format = are_mpos;
  source->has_one_view = has_one_view;
  source->frames_per_second = list.frames_per_second;
  source->notices = list.notices;
  if (!list.without_partner.empty()) source->notices.push_back(lone_frames_notice(list.without_partner));
  return source;
}

}  // namespace vergence
