#include <fmt/format.h>

#include <future>

#include "app/source/data_sets.h"
#include "app/source/kinds.h"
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
    const std::string name = fmt::format("{:06}", index);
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
      notices.push_back(fmt::format(
          "{} has {} frames and {} has {}; those at the end without a partner are left out.",
          in_quotes(first_->path()), first_->size(), in_quotes(second_->path()), second_->size()));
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

SharedSource open_two_videos(const SourceRequest& request) {
  const std::vector<Path>& files = request.inputs;
  if (files.size() != 2 || request.packing || std::ranges::none_of(files, has_video_extension))
    return nullptr;
  if (!std::ranges::all_of(files, has_video_extension)) {
    throw Error(fmt::format("Only one of {} and {} is a video; give two images, two videos or two folders.",
                            in_quotes(files[0]), in_quotes(files[1])));
  }
  auto first = std::make_unique<VideoReader>(files[0]);
  auto second = std::make_unique<VideoReader>(files[1]);
  return std::make_shared<VideoSource>(std::move(first), std::move(second), Packing::TwoFiles);
}

SharedSource open_video(const SourceRequest& request) {
  if (request.inputs.size() != 1 || !has_video_extension(request.inputs[0])) return nullptr;
  const Path& file = request.inputs[0];
  std::optional<Packing> packing = request.packing;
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
