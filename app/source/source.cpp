#include "app/source/source.h"

#include "app/core/numbers.h"
#include "app/io/image_file.h"
#include "app/source/data_sets.h"
#include "app/source/folder_source.h"
#include "app/source/name_pairing.h"
#include "app/source/packed_views.h"
#include "app/source/video_source.h"

namespace vergence {
namespace {

GivenLayout parse_layout_option(std::string_view text) {
  const std::string word = case_folded(trimmed(text));
  if (word == "auto") return {};
  for (const Packing packing : {Packing::SideBySide, Packing::TopBottom}) {
    if (word == packing_name(packing)) return {.packing = packing};
  }
  if (const size_t comma = text.find(','); comma != std::string_view::npos) {
    const ViewMarks marks{std::string(trimmed(text.substr(0, comma))),
                          std::string(trimmed(text.substr(comma + 1)))};
    if (!marks.left.empty() && !marks.right.empty() && marks.left != marks.right) return {.marks = marks};
  }
  throw Error("--layout must be auto, side-by-side, top-bottom, or two different names as LEFT,RIGHT, not '" +
              std::string(text) + "'.");
}

SharedSource open_one_file(const Path& file, const GivenLayout& given) {
  if (given.marks) {
    throw Error("--layout LEFT,RIGHT is for folders, and " + in_quotes(file) + " is not one.");
  }
  if (has_video_extension(file)) return open_packed_video(file, given.packing);
  if (!given.packing && extension_of(file) == ".mpo") {
    return source_of_list({"MPO", {{file.stem(), {file}, Packing::Mpo}}});
  }
  const auto packing = given.packing
                           ? given.packing
                           : detect_packing(file, {0}, [&](size_t /*index*/) { return read_image(file); });
  if (!packing) fail_as_single_view(file);
  return source_of_list({packing_name(*packing) + " image", {{file.stem(), {file}, *packing}}});
}

/// The name that the pair would have if its folder were opened, or else the left file's.
std::string name_of_two_files(const Path& left, const Path& right) {
  std::vector<ViewMarks> marks = scene_view_names();
  marks.push_back({"leftImg8bit", "rightImg8bit"});
  marks.insert(marks.end(), usual_marks().begin(), usual_marks().end());
  const std::vector<NamePair> pairs = pair_by_marks({left.filename(), right.filename()}, marks).pairs;
  if (pairs.empty()) return left.stem();
  return pairs[0].common.empty() ? absolute_path(left).parent_path().filename().string() : pairs[0].common;
}

SharedSource open_two_folders(const Path& left, const Path& right, const GivenMarks& marks) {
  FrameList list = pair_folders(left, right, marks);
  if (list.frames.empty()) {
    throw Error("No image in " + in_quotes(left) + " has a partner in " + in_quotes(right) +
                "; give each frame the same name or number in both folders.");
  }
  return source_of_list(std::move(list));
}

SharedSource open_two_inputs(const Path& left, const Path& right, const GivenLayout& given) {
  if (given.packing) {
    throw Error("--layout " + packing_name(*given.packing) +
                " is for one input that holds both views, not two.");
  }
  std::error_code error;
  const auto is_folder_or_missing = [&](const Path& path) {
    return is_existing_folder(path) || !std::filesystem::exists(path, error);
  };
  if ((is_existing_folder(left) || is_existing_folder(right)) && is_folder_or_missing(left) &&
      is_folder_or_missing(right)) {
    return open_two_folders(left, right, given.marks);
  }
  if (has_video_extension(left) && has_video_extension(right)) return open_two_videos(left, right);
  if (has_video_extension(left) || has_video_extension(right)) {
    throw Error("Only one of " + in_quotes(left) + " and " + in_quotes(right) +
                " is a video; give two images, two videos or two folders.");
  }
  const std::string data_set = data_set_of(left, right).name;
  return source_of_list(
      {data_set.empty() ? "two images" : data_set, {{name_of_two_files(left, right), {left, right}}}});
}

}  // namespace

SharedSource open_source(const std::vector<Path>& inputs, const SourceOptions& options) {
  const GivenLayout given = parse_layout_option(options.layout);
  if (inputs.size() == 2) return open_two_inputs(inputs[0], inputs[1], given);
  if (inputs.size() != 1) {
    throw Error("Give two images, videos or folders, or one that holds both views, not " +
                std::to_string(inputs.size()) + ".");
  }
  return is_existing_folder(inputs[0]) ? open_folder(inputs[0], given) : open_one_file(inputs[0], given);
}

}  // namespace vergence
