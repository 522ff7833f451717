#include <fmt/format.h>

#include "app/core/beside.h"
#include "app/source/kinds.h"
#include "app/source/left_out.h"
#include "app/source/packed_views.h"
#include "app/source/video/video_reader.h"

namespace vergence {
namespace {

/// Stamps in containers of one kind are taken to be from one clock, so that a late start or a lost first
/// frame shows. Videos whose stamps do not meet, or differ only by the encoders' delays, started together.
std::vector<IndexPair> pair_video_frames(const VideoReader& left, const VideoReader& right) {
  const Times& times = left.index().times;
  Times shifted = right.index().times;
  const long double offset = times[0] - shifted[0];
  for (long double& time : shifted) time += offset;
  std::vector<IndexPair> from_starts = pair_by_time(times, shifted);
  if (left.container() != right.container() ||
      left.index().first_decoding_time == right.index().first_decoding_time)
    return from_starts;
  std::vector<IndexPair> by_clock = pair_by_time(times, right.index().times);
  return 3 * by_clock.size() >= from_starts.size() ? by_clock : from_starts;
}

/// Lists the frames that are in no pair, such as "3" and "7 to 9".
std::vector<std::string> unpaired_runs(const std::vector<IndexPair>& pairs, size_t IndexPair::*side,
                                       size_t frames) {
  std::vector<std::string> runs;
  size_t next = 0;
  for (size_t i = 0; i <= pairs.size(); ++i) {
    const size_t paired = i < pairs.size() ? pairs[i].*side : frames;
    if (paired == next + 1) runs.push_back(std::to_string(next));
    if (paired > next + 1) runs.push_back(fmt::format("{} to {}", next, paired - 1));
    next = paired + 1;
  }
  return runs;
}

class VideoSource : public DecodingSource {
 protected:
  VideoSource(std::string name, const VideoReader& video) {
    layout = std::move(name);
    is_sequence = true;
    reads_in_order = true;
    frames_per_second = video.frames_per_second();
    note_if_cut_short(video);
  }

  void note_if_cut_short(const VideoReader& video) {
    if (video.index().is_cut_short)
      notices.push_back(
          {"cut_short",
           fmt::format("{} is cut short, within frame {}.", in_quotes(video.path()), video.size() - 1),
           Severity::Warning});
  }
};

class PackedVideo final : public VideoSource {
 public:
  PackedVideo(std::unique_ptr<VideoReader> video, Packing packing)
      : VideoSource(packing_name(packing) + " video", *video), video_(std::move(video)), packing_(packing) {
    has_one_view = packing == Packing::OneView;
  }

  size_t size() const override { return video_->size(); }
  FrameInfo describe(size_t index) const override {
    return describe_files(fmt::format("{:06}", index), {video_->path()}, video_->time_of(index));
  }

 private:
  StoredViews decode(size_t index) const override {
    return unpack_views(video_->read(index), packing_, video_->path());
  }

  std::unique_ptr<VideoReader> video_;
  Packing packing_;
};

class TwoVideos final : public VideoSource {
 public:
  TwoVideos(std::unique_ptr<VideoReader> left, std::unique_ptr<VideoReader> right)
      : VideoSource("two videos", *left),
        left_(std::move(left)),
        right_(std::move(right)),
        pairs_(pair_video_frames(*left_, *right_)) {
    note_if_cut_short(*right_);
    note_unpaired(*left_, &IndexPair::first);
    note_unpaired(*right_, &IndexPair::second);
    frames_per_second = std::min(frames_per_second, right_->frames_per_second());
  }

  size_t size() const override { return pairs_.size(); }
  FrameInfo describe(size_t index) const override {
    const size_t number = pairs_.at(index).first;
    return describe_files(fmt::format("{:06}", number), {left_->path(), right_->path()},
                          left_->time_of(number));
  }

 private:
  StoredViews decode(size_t index) const override {
    const IndexPair numbers = pairs_.at(index);
    auto right = start_beside([&] { return right_->read(numbers.second); });
    const cv::Mat left = left_->read(numbers.first);
    return {left, right.get(), {left_->path(), right_->path()}};
  }

  void note_unpaired(const VideoReader& video, size_t IndexPair::*side) {
    const std::vector<std::string> runs = unpaired_runs(pairs_, side, video.size());
    if (runs.empty()) return;
    notices.push_back(
        {"frames_left_out",
         fmt::format("Left out of {} for lack of a partner at the same time in the other video: frame {}.",
                     in_quotes(video.path()), shortened_list(runs)),
         Severity::Warning});
  }

  std::unique_ptr<VideoReader> left_;
  std::unique_ptr<VideoReader> right_;
  std::vector<IndexPair> pairs_;
};

}  // namespace

SharedSource open_two_videos(const SourceRequest& request) {
  const std::vector<Path>& files = request.inputs;
  if (files.size() != 2 || request.packing || std::ranges::none_of(files, is_video)) return nullptr;
  if (!std::ranges::all_of(files, is_video)) {
    throw Error(fmt::format("Only one of {} and {} is a video; give two images, two videos or two folders.",
                            in_quotes(files[0]), in_quotes(files[1])));
  }
  auto right = start_beside([&] { return std::make_unique<VideoReader>(files[1]); });
  auto left = std::make_unique<VideoReader>(files[0]);
  return std::make_shared<TwoVideos>(std::move(left), right.get());
}

SharedSource open_video(const SourceRequest& request) {
  if (request.inputs.size() != 1 || !is_video(request.inputs[0])) return nullptr;
  const Path& file = request.inputs[0];
  auto video = std::make_unique<VideoReader>(file);
  std::optional<Packing> packing = request.packing;
  if (!packing && video->track_count() == 2)
    return std::make_shared<TwoVideos>(std::move(video), std::make_unique<VideoReader>(file, 1));
  if (const std::optional<Packing> tagged = packing ? std::nullopt : video->tagged_packing()) {
    auto source = std::make_shared<PackedVideo>(std::move(video), *tagged);
    source->is_ordered_by_format = true;
    return source;
  }
  if (!packing) {
    // Many videos fade in from black.
    std::vector<size_t> samples = {0, 15, 45, video->size() / 2};
    std::erase_if(samples, [&](size_t index) { return index >= video->size(); });
    packing = detect_packing(file, samples, [&](size_t index) { return video->read(index); });
  }
  if (!packing) fail_as_single_view(file);
  return std::make_shared<PackedVideo>(std::move(video), *packing);
}

}  // namespace vergence
