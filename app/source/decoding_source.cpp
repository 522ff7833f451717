#include "app/source/decoding_source.h"

#include <algorithm>

#include "app/camera/calibration.h"
#include "app/source/data_sets.h"

namespace vergence {

SharedPair DecodingSource::read(size_t index) const {
  return pair_of(decode(index));
}

SharedPair DecodingSource::pair_of(const StoredViews& views) const {
  const bool has_fixed_range =
      views.left.depth() == CV_8U && (views.right.empty() || views.right.depth() == CV_8U);
  const Levels levels = is_sequence && !has_fixed_range ? sequence_levels() : Levels();
  return views.right.empty() ? make_single_view(views.left, views.files, levels)
                             : make_stereo_pair(views.left, views.right, views.files, levels);
}

/// Which frames are measured depends on the sequence alone, so every thread and every shard gets the same.
const Levels& DecodingSource::sequence_levels() const {
  constexpr size_t kPixelBudget = 8'000'000;
  constexpr size_t kFewestSamples = 3;
  constexpr size_t kMostSamples = 64;
  const std::scoped_lock lock(levels_mutex_);
  if (levels_) return *levels_;
  Levels levels;
  size_t samples = std::min(size(), kMostSamples);
  for (size_t sample = 0; sample < samples; ++sample) {
    try {
      const StoredViews views = decode(sample * (size() - 1) / std::max<size_t>(samples - 1, 1));
      levels.cover(views.left);
      if (!views.right.empty()) levels.cover(views.right);
      if (views.left.depth() == CV_16U && levels.range_for(CV_16U).white == UINT16_MAX) break;
      const size_t affordable = kPixelBudget / (views.left.total() + views.right.total());
      if (sample == 0) samples = std::min(samples, std::max(affordable, kFewestSamples));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a bad frame is reported when it is asked for.
    }
  }
  return levels_.emplace(std::move(levels));
}

FrameInfo DecodingSource::describe_files(std::string name, const std::vector<Path>& files,
                                         std::optional<double> time_s) const {
  if (has_one_view) return {.name = std::move(name), .files = files, .time_s = time_s};
  DataSet set = data_set_of(files.front(), files.back());
  if (set.calibration.empty() && !set.rig_folder.empty()) {
    const std::scoped_lock lock(calibration_mutex_);
    const auto [entry, is_new] = calibration_by_folder_.try_emplace(set.rig_folder);
    if (is_new) entry->second = find_calibration(set.rig_folder);
    set.calibration = entry->second;
  }
  return {std::move(name), files, set.calibration, set.grey_cameras, time_s};
}

}  // namespace vergence
