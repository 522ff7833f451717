#include "app/source/video_source.h"

#include <future>

#include "app/source/data_sets.h"
#include "app/source/packed_views.h"
#include "app/source/video_reader.h"

namespace vergence {
namespace {

class VideoSource final : public Source {
 public:
  /// `second` is null if `first` holds both views.
  VideoSource(std::unique_ptr<VideoReader> first, std::unique_ptr<VideoReader> second, Packing packing)
      : first_(std::move(first)), second_(std::move(second)), packing_(packing) {
    layout = second_ ? "two videos" : packing_name(packing) + " video";
    is_sequence = true;
    reads_in_order = true;
    has_one_view = packing == Packing::OneView;
    frames_per_second = first_->frames_per_second();
    if (second_) note_differences();
  }

  size_t size() const override {
    return second_ ? std::min(first_->size(), second_->size()) : first_->size();
  }

  FrameInfo describe(size_t index) const override {
    constexpr size_t kDigits = 6;
    std::string name = std::to_string(index);
    name.insert(0, kDigits - std::min(name.size(), kDigits), '0');
    if (!second_) return {name, {first_->path()}};
    return {
        name, {first_->path(), second_->path()}, data_set_of(first_->path(), second_->path()).calibration};
  }

  SharedPair read(size_t index) const override {
    if (!second_) return unpack_views(first_->read(index), packing_, first_->path());
    auto right = std::async(std::launch::async, [&] { return second_->read(index); });
    const cv::Mat left = first_->read(index);
    return make_stereo_pair(left, right.get(), {first_->path(), second_->path()});
  }

 private:
  void note_differences() {
    if (first_->size() != second_->size()) {
      notices.push_back(in_quotes(first_->path()) + " has " + std::to_string(first_->size()) +
                        " frames and " + in_quotes(second_->path()) + " has " +
                        std::to_string(second_->size()) +
                        "; those at the end without a partner are left out.");
    }
    if (std::abs(second_->frames_per_second() / frames_per_second - 1) > 0.01) {
      notices.emplace_back("The two videos have different frame rates, so their views drift apart in time.");
    }
  }

  std::unique_ptr<VideoReader> first_;
  std::unique_ptr<VideoReader> second_;
  Packing packing_;
};

}  // namespace

SharedSource open_two_videos(const Path& left, const Path& right) {
  auto first = std::make_unique<VideoReader>(left);
  auto second = std::make_unique<VideoReader>(right);
  return std::make_shared<VideoSource>(std::move(first), std::move(second), Packing::TwoFiles);
}

SharedSource open_packed_video(const Path& file, std::optional<Packing> packing) {
  auto video = std::make_unique<VideoReader>(file);
  if (!packing) {
    // Many videos fade in from black.
    std::vector<size_t> samples = {0, 15, 45, video->size() / 2};
    std::erase_if(samples, [&](size_t index) { return index >= video->size(); });
    packing = detect_packing(file, samples, [&](size_t index) { return video->read(index); });
  }
  if (!packing) fail_as_single_view(file);
  return std::make_shared<VideoSource>(std::move(video), nullptr, *packing);
}

}  // namespace vergence
