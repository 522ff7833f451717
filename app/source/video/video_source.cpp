#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/core/beside.h"
#include "app/source/kinds.h"
#include "app/source/left_out.h"
#include "app/source/packed_views.h"
#include "app/source/video/video_lag.h"
#include "app/source/video/video_reader.h"

namespace vergence {
namespace {

std::vector<IndexPair> pair_video_frames(const VideoReader& left, const VideoReader& right,
                                         long double offset) {
  Times shifted = right.index().times;
  for (long double& time : shifted) time += offset;
  return pair_by_time(left.index().times, shifted);
}

/// Stamps in containers of one kind are taken to be from one clock, so that a late start or a lost first
/// frame shows. Videos whose stamps do not meet, or differ only by the encoders' delays, started together.
long double offset_of_clocks(const VideoReader& left, const VideoReader& right) {
  const long double between_starts = left.index().times[0] - right.index().times[0];
  if (left.container() != right.container() ||
      left.index().first_decoding_time == right.index().first_decoding_time)
    return between_starts;
  return 3 * pair_video_frames(left, right, 0).size() >= pair_video_frames(left, right, between_starts).size()
             ? 0
             : between_starts;
}

/// Lists the frames that are marked, such as "3" and "7 to 9".
std::vector<std::string> runs_of_frames(const std::vector<bool>& is_marked) {
  std::vector<std::string> runs;
  for (size_t first = 0, end = 0; first < is_marked.size(); first = end + 1) {
    for (end = first; end < is_marked.size() && is_marked[end];) ++end;
    if (end == first + 1) runs.push_back(std::to_string(first));
    if (end > first + 1) runs.push_back(fmt::format("{} to {}", first, end - 1));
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
    note_faults(video);
  }

  void note_faults(const VideoReader& video) {
    if (video.index().is_cut_short)
      notices.push_back(
          {"cut_short",
           fmt::format("{} is cut short, and ends with frame {}.", in_quotes(video.path()), video.size() - 1),
           Severity::Warning});
    const std::vector<std::string> runs = runs_of_frames(video.index().is_damaged);
    if (runs.empty()) return;
    notices.push_back(
        {"frames_damaged",
         fmt::format("Lost or damaged in {}: frame {}.", in_quotes(video.path()), shortened_list(runs)),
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
      : VideoSource("two videos", *left), left_(std::move(left)), right_(std::move(right)) {
    note_faults(*right_);
    pair_frames();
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

  void pair_frames() {
    const long double offset = offset_of_clocks(*left_, *right_);
    pairs_ = pair_video_frames(*left_, *right_, offset);
    // The tracks of one file share its clock.
    const long double lag = left_->path() == right_->path() ? 0 : lag_of_videos(*left_, *right_, pairs_);
    if (lag == 0) return;
    pairs_ = pair_video_frames(*left_, *right_, offset + lag);
    notices.push_back({"videos_aligned",
                       fmt::format("By their motion, {} starts {:.3f} s {} than its time stamps say, so its "
                                   "timing is aligned with that of {}.",
                                   in_quotes(right_->path()), std::abs(static_cast<double>(lag)),
                                   lag > 0 ? "later" : "earlier", in_quotes(left_->path())),
                       Severity::Warning});
  }

  void note_unpaired(const VideoReader& video, size_t IndexPair::*side) {
    std::vector<bool> is_unpaired(video.size(), true);
    for (const IndexPair& pair : pairs_) is_unpaired[pair.*side] = false;
    const std::vector<std::string> runs = runs_of_frames(is_unpaired);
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
