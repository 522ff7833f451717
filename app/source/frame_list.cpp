#include "app/source/frame_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "app/core/beside.h"
#include "app/io/image_file.h"
#include "app/source/data_sets.h"
#include "app/source/frame_times.h"
#include "app/source/left_out.h"
#include "app/source/mpo_file.h"
#include "app/source/packed_views.h"

namespace vergence {
namespace {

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

/// Asking each of thousands of files would be slow, so a long list is searched only if it begins with a
/// stack.
void unfold_stacks(FrameList& list) {
  constexpr size_t kShortList = 200;
  const auto pages_of = [](const Path& file) {
    return extension_of(file).starts_with(".tif") ? count_pages(file) : 1;
  };
  if (list.frames.size() > kShortList && pages_of(list.frames[0].files[0]) == 1) return;
  std::vector<ListedFrame> frames;
  for (ListedFrame& frame : list.frames) {
    const int left = frame.packing == Packing::TwoPages ? 1 : pages_of(frame.files[0]);
    const int right = frame.packing == Packing::TwoFiles ? pages_of(frame.files[1]) : left;
    if (left != right) {
      list.notices.push_back(
          {"frames_left_out",
           fmt::format("{} has {} pages and {} has {}; those at the end without a partner are left out.",
                       in_quotes(frame.files[0]), left, in_quotes(frame.files[1]), right),
           Severity::Warning});
    }
    const std::string prefix = list.frames.size() > 1 ? frame.name + "_" : "";
    for (; frame.page < std::min(left, right); ++frame.page) {
      if (std::min(left, right) > 1) frame.name = fmt::format("{}{:06}", prefix, frame.page);
      frames.push_back(frame);
    }
  }
  list.is_sequence = list.is_sequence || list.frames.size() == 1;
  list.frames = std::move(frames);
}

class ListedSource final : public DecodingSource {
 public:
  explicit ListedSource(std::vector<ListedFrame> frames) : frames_(std::move(frames)), times_(frames_) {}

  size_t size() const override { return frames_.size(); }

  FrameInfo describe(size_t index) const override {
    const ListedFrame& frame = frames_.at(index);
    return describe_files(frame.name, frame.files, times_.of(frame));
  }

 private:
  StoredViews decode(size_t index) const override {
    const ListedFrame& frame = frames_.at(index);
    const Path& file = frame.files[0];
    if (frame.packing == Packing::Mpo) return read_mpo(file);
    if (frame.packing == Packing::TwoPages) return {read_image(file, 0), read_image(file, 1), {file, file}};
    if (frame.packing != Packing::TwoFiles)
      return unpack_views(read_image(file, frame.page), frame.packing, file);
    auto right = start_beside([&] { return read_image(frame.files[1], frame.page); });
    const cv::Mat left = read_image(file, frame.page);
    return {left, right.get(), frame.files};
  }

  std::vector<ListedFrame> frames_;
  FrameTimes times_;
};

}  // namespace

FrameList joined_lists(std::vector<SubfolderFrames> parts) {
  const auto has_frames = [](const SubfolderFrames& part) { return !part.list.frames.empty(); };
  const bool needs_prefix = std::ranges::count_if(parts, has_frames) > 1 && have_clashing_names(parts);
  FrameList all;
  for (SubfolderFrames& part : parts) {
    FrameList& list = part.list;
    std::ranges::move(list.left_out, std::back_inserter(all.left_out));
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
    add_new(all.notices, list.notices);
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

FrameList list_stereo_photo(const Path& file) {
  const bool is_mpo = extension_of(file) == ".mpo";
  return {is_mpo ? "MPO" : "JPS", {{file.stem(), {file}, is_mpo ? Packing::Mpo : Packing::CrossEyed}}};
}

SharedSource source_of_list(FrameList list) {
  unfold_stacks(list);
  make_names_unique(list.frames);
  const bool are_stereo_photos = std::ranges::all_of(list.frames, [](const ListedFrame& frame) {
    return frame.packing == Packing::Mpo || frame.packing == Packing::CrossEyed;
  });
  const bool has_one_view = !list.frames.empty() && list.frames[0].packing == Packing::OneView;
  auto source = std::make_shared<ListedSource>(std::move(list.frames));
  source->layout = list.layout;
  source->is_sequence = list.is_sequence && source->size() > 1;
  source->is_ordered_by_format = are_stereo_photos;
  source->has_one_view = has_one_view;
  source->frames_per_second = list.frames_per_second;
  source->notices = list.notices;
  std::ranges::move(left_out_notices(list), std::back_inserter(source->notices));
  for (const LeftOut& entry : list.left_out) source->left_out.push_back(entry.file);
  return source;
}

}  // namespace vergence
