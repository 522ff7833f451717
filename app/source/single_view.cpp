#include "app/source/single_view.h"

#include "app/source/decoding_source.h"

namespace vergence {
namespace {

class FramesInMemory final : public DecodingSource {
 public:
  explicit FramesInMemory(std::vector<cv::Mat> frames) : frames_(std::move(frames)) {
    layout = "frames in memory";
    is_sequence = frames_.size() > 1;
    has_one_view = true;
  }

  size_t size() const override { return frames_.size(); }
  FrameInfo describe(size_t index) const override { return {std::to_string(index), {}}; }

 private:
  StoredViews decode(size_t index) const override { return {frames_.at(index)}; }

  std::vector<cv::Mat> frames_;
};

}  // namespace

SharedSource source_of_frames(std::vector<cv::Mat> frames) {
  return std::make_shared<FramesInMemory>(std::move(frames));
}

}  // namespace vergence
