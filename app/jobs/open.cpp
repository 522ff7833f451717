#include "app/jobs/open.h"

#include <fmt/format.h>

#include "app/source/listing.h"

namespace vergence {
namespace {

class PairInMemory final : public Source {
 public:
  explicit PairInMemory(SharedPair pair) : pair_(std::move(pair)) {}

  size_t size() const override { return 1; }
  FrameInfo describe(size_t /*index*/) const override { return {"pair", {}}; }
  SharedPair read(size_t /*index*/) const override { return pair_; }

 private:
  SharedPair pair_;
};

bool is_folder_of_images(const Path& path) {
  return is_existing_folder(path) && !list_folder(path).images.empty();
}

/// One camera's folder leads to the other camera's, but for a clip the folder that was named is meant.
bool reaches_into_other_folder(const Source& source, const std::vector<Path>& paths) {
  if (paths.size() != 1 || !is_folder_of_images(paths[0])) return false;
  const std::vector<Path> files = source.describe(0).files;
  return files.front().parent_path() != files.back().parent_path();
}

}  // namespace

bool OpenRequest::is_lone_image() const {
  return paths.size() == 1 && is_plain_image(paths.front()) && source == SourceOptions();
}

SharedSource open_requested_source(const OpenRequest& request) {
  const std::vector<Path>& paths = request.paths;
  const bool is_clip = request.expect == Expect::Clip;
  if (request.expect == Expect::Stereo ||
      (request.expect == Expect::StereoOrSingle && request.is_lone_image()))
    return open_source(paths, request.source);
  if (is_clip && std::ranges::none_of(paths, is_existing_folder) &&
      std::ranges::none_of(paths, has_video_extension))
    return open_single_view(paths);
  try {
    const SharedSource source = open_any_source(paths, request.source);
    return is_clip && reaches_into_other_folder(*source, paths) ? open_single_view(paths) : source;
  } catch (const UnclearLayout&) {
    const bool may_be_single = !is_existing_folder(paths[0]) || (is_clip && is_folder_of_images(paths[0]));
    if (request.expect == Expect::StereoOrSingle || !may_be_single) throw;
    return open_single_view(paths);
  }
}

SharedInput open_input(const OpenRequest& request) {
  return std::make_shared<const Input>(open_requested_source(request), request.options);
}

SharedInput open_input(const SharedPair& pair, const InputOptions& options) {
  return std::make_shared<const Input>(std::make_shared<PairInMemory>(pair), options);
}

Parameters OpenFrame::with_own_range(Parameters parameters) const {
  if (range) parameters.set_range(range->range);
  return parameters;
}

Findings OpenFrame::all_notices() const {
  Findings all;
  for (const std::string& notice : notices) all.push_back({"input", notice});
  if (!rectification.empty()) all.push_back({"rectification", rectification});
  if (range && !range->notice.empty()) all.push_back({"range", range->notice});
  return all;
}

OpenFrame with_range(const SharedInput& input, Frame frame, RangePolicy policy) {
  const std::optional<RangeEstimate> range = input->range_for(frame, policy);
  return {std::move(frame), input, range};
}

OpenFrame open_frame(const OpenRequest& request, RangePolicy policy) {
  const SharedInput input = open_input(request);
  OpenFrame frame = with_range(input, input->frame(request.frame), policy);
  std::vector<std::string> of_source;
  for (const Finding& notice : input->source()->notices) of_source.push_back(notice.message);
  if (input->size() > 1) {
    of_source.push_back(fmt::format("This is frame {} ({}) of 0 to {}; --frame picks another.", frame.index,
                                    frame.name, input->size() - 1));
  }
  frame.notices.insert(frame.notices.begin(), of_source.begin(), of_source.end());
  return frame;
}

InputReport check_frame(const OpenFrame& frame, std::optional<DisparityRange> range) {
  const bool trust_order = frame.input->options().corrections.order_is_given ||
                           (frame.input->source()->is_ordered_by_format && !frame.pair->corrections.swap);
  return check_pair(along_rows(*frame.pair), range, trust_order);
}

bool is_plain_image(const Path& path) {
  return std::ranges::count(kImageExtensions, extension_of(path)) > 0;
}

}  // namespace vergence
