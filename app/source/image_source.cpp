// Images that are given by their own names.
#include <fmt/format.h>

#include "app/source/data_sets.h"
#include "app/source/kinds.h"
#include "app/source/name_pairing.h"
#include "app/source/packed_views.h"

namespace vergence {
namespace {

/// Returns the name that the pair would have if its folder were opened, or else the left file's.
std::string name_of_two_files(const Path& left, const Path& right) {
  std::vector<ViewMarks> marks = scene_view_names();
  marks.push_back({"leftImg8bit", "rightImg8bit"});
  marks.insert(marks.end(), usual_marks().begin(), usual_marks().end());
  const std::vector<NamePair> pairs = pair_by_marks({left.filename(), right.filename()}, marks).pairs;
  if (pairs.empty()) return left.stem();
  return pairs[0].common.empty() ? absolute_path(left).parent_path().filename().string() : pairs[0].common;
}

}  // namespace

SharedSource open_images_of_one_camera(const SourceRequest& request) {
  if (request.packing != Packing::OneView || request.inputs.empty()) return nullptr;
  FrameList list{"frames of one camera", {}, true};
  for (const Path& file : request.inputs) {
    if (is_existing_folder(file) || is_video(file))
      throw Error(
          fmt::format("{} is not an image; give several images, or one folder or video.", in_quotes(file)));
    list.frames.push_back({file.stem(), {file}, Packing::OneView});
  }
  return source_of_list(std::move(list));
}

SharedSource open_packed_image(const SourceRequest& request) {
  if (request.inputs.size() != 1) return nullptr;
  const Path& file = request.inputs[0];
  std::optional<Packing> packing = request.packing;
  if (!packing && has_stereo_photo_extension(file)) return source_of_list(list_stereo_photo(file));
  if (!packing) packing = detect_packing_of_images(file, {file});
  if (!packing) fail_as_single_view(file);
  return source_of_list({packing_name(*packing) + " image", {{file.stem(), {file}, *packing}}});
}

SharedSource open_two_images(const SourceRequest& request) {
  if (request.inputs.size() != 2) return nullptr;
  const std::vector<Path>& files = request.inputs;
  const std::string data_set = data_set_of(files[0], files[1]).name;
  return source_of_list(
      {data_set.empty() ? "two images" : data_set, {{name_of_two_files(files[0], files[1]), files}}});
}

}  // namespace vergence
