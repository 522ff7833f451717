#include "app/source/single_view.h"

#include "app/io/image_file.h"
#include "app/source/frame_list.h"
#include "app/source/listing.h"
#include "app/source/names.h"
#include "app/source/video_source.h"

namespace vergence {
namespace {

class FramesInMemory final : public Source {
 public:
  explicit FramesInMemory(std::vector<cv::Mat> frames) : frames_(std::move(frames)) {
    layout = "frames in memory";
    is_sequence = frames_.size() > 1;
    has_one_view = true;
  }

  size_t size() const override { return frames_.size(); }
  FrameInfo describe(size_t index) const override { return {std::to_string(index), {}}; }
  SharedPair read(size_t index) const override { return make_single_view(frames_.at(index)); }

 private:
  std::vector<cv::Mat> frames_;
};

SharedSource open_frame_files(const std::vector<Path>& files) {
  FrameList list{"frames of one camera", {}, true};
  for (const Path& file : files) {
    if (is_existing_folder(file) || has_video_extension(file))
      throw Error(in_quotes(file) + " is not an image; give several images, or one folder or video.");
    list.frames.push_back({file.stem(), {file}, Packing::OneView});
  }
  return source_of_list(std::move(list));
}

SharedSource open_frame_folder(const Path& folder) {
  const Listing listing = list_folder(folder);
  if (listing.error) fail_to_read(folder, listing.error);
  if (listing.videos.size() == 1 && listing.images.size() < 2)
    return open_packed_video(folder / listing.videos[0], Packing::OneView);
  if (listing.images.empty()) fail_to_read(folder, "it holds no images; open a video by its own name");
  std::vector<Path> files;
  for (const std::string& name : listing.images) files.push_back(folder / name);
  return open_frame_files(files);
}

}  // namespace

SharedSource source_of_frames(std::vector<cv::Mat> frames) {
  return std::make_shared<FramesInMemory>(std::move(frames));
}

SharedSource open_single_view(const std::vector<Path>& inputs) {
  if (inputs.empty()) throw Error("Give images, a folder or a video.");
  if (inputs.size() == 1 && is_existing_folder(inputs[0])) return open_frame_folder(inputs[0]);
  if (inputs.size() == 1 && has_video_extension(inputs[0]))
    return open_packed_video(inputs[0], Packing::OneView);
  return open_frame_files(inputs);
}

SharedSource open_any_source(const std::vector<Path>& inputs, const SourceOptions& options) {
  if (inputs.size() > 2 || options.layout == kSingleViewLayout) return open_single_view(inputs);
  try {
    return open_source(inputs, options);
  } catch (const NoSecondView&) {
    const bool has_nothing = is_existing_folder(inputs[0]) && list_folder(inputs[0]).images.empty();
    if (has_nothing) throw;
    return open_single_view(inputs);
  }
}

}  // namespace vergence
