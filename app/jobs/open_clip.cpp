#include "app/jobs/open_clip.h"

#include <fmt/format.h>

#include "app/jobs/open.h"
#include "app/source/decoding_source.h"

namespace vergence {
namespace {

class ClipInMemory final : public DecodingSource {
 public:
  explicit ClipInMemory(std::vector<cv::Mat> frames) : frames_(std::move(frames)) {
    is_sequence = true;
    has_one_view = true;
  }

  size_t size() const override { return frames_.size(); }
  FrameInfo describe(size_t index) const override { return {std::to_string(index), {}}; }

 private:
  StoredViews decode(size_t index) const override { return {frames_.at(index)}; }

  std::vector<cv::Mat> frames_;
};

}  // namespace

OpenClip open_clip(const std::vector<Path>& inputs, const SourceOptions& options, bool names_camera) {
  if (inputs.empty()) throw Error("Give images, a folder or a video.");
  const bool is_stereo = names_camera || (options != SourceOptions{} && options.layout != kSingleViewLayout);
  const SharedSource source = open_requested_source(
      {.paths = inputs, .source = options, .expect = is_stereo ? Expect::Stereo : Expect::Clip});
  OpenClip clip{source, source->notices};
  if (!source->has_one_view && !names_camera)
    clip.notices.push_back(
        {"cameras_chosen",
         fmt::format("Using the left view of {}.", source->layout),
         Severity::Info,
         {{"camera", {"right"}, "for the other"}, {"layout", {"single"}, "for the whole picture"}}});
  if (!source->is_sequence && source->size() > 1)
    clip.notices.push_back(
        {"separate_scenes", "These are separate scenes, not a sequence, so each is only deblurred."});
  return clip;
}

SharedSource open_clip(std::vector<cv::Mat> frames) {
  if (frames.empty()) throw Error("Give at least one frame.");
  return std::make_shared<const ClipInMemory>(std::move(frames));
}

}  // namespace vergence
