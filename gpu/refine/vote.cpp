#include <vector>

#include "gpu/refine/vote_kernels.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct CastVotes {
  ImageView<const float> disparity;
  ImageView<const uint8_t> classes;
  ImageView<VoteRun> runs;

  VERGENCE_HD void operator()(int segment, int y) const {
    VoteRun run{0, 0};
    VERGENCE_UNROLL
    for (int i = kLongestVoteRun - 1; i >= 0; --i) {
      const int x = segment * kLongestVoteRun + i;
      const int inside = std::min(x, runs.width - 1);
      const float value = read_only(&disparity(inside, y));
      const bool votes = read_only(&classes(inside, y)) == kConsistent && value < kInvalidDisparity;
      const int vote = votes ? whole_disparity(value) : int{VoteRun::kAbstains};
      run = {vote, vote == run.vote ? run.length + 1 : 1};
      if (x == inside) runs(x, y) = run;
    }
  }
};

/// The votes in some rows of the regions of one column. A row has the same votes in all of those regions, so
/// the next outlier down needs only the rows that its region gains and loses.
class SlidingVotes {
 public:
  SlidingVotes(const VoteJob& job, int lowest, int highest)
      : job_(job), lowest_(lowest), bins_(highest - lowest + 1), first_used_(highest - lowest + 1) {}

  void vote_at(int x, int y) {
    const int top = job_.top_of(x, y);
    const int end = job_.bottom_of(x, y) + 1;
    if (x != x_ || std::abs(top - top_) + std::abs(end - end_) >= end - top) restart(x, top);
    while (end_ < end) add_row(end_++, 1);
    while (top_ > top) add_row(--top_, 1);
    while (end_ > end) add_row(--end_, -1);
    while (top_ < top) add_row(top_++, -1);
    if (total_ == 0) return;
    const auto fullest = std::max_element(bins_.begin() + first_used_, bins_.begin() + last_used_ + 1);
    job_.decide(x, y, lowest_ + static_cast<int>(fullest - bins_.begin()), *fullest, total_);
  }

 private:
  void restart(int x, int top) {
    for (; last_used_ >= first_used_; --last_used_) bins_[last_used_] = 0;
    first_used_ = static_cast<int>(bins_.size());
    last_used_ = -1;
    total_ = 0;
    x_ = x;
    top_ = end_ = top;
  }

  void add_row(int y, int sign) {
    job_.count_row(x_, y, [&](int vote, int count) {
      const int bin = vote - lowest_;
      bins_[bin] += sign * count;
      total_ += sign * count;
      first_used_ = std::min(first_used_, bin);
      last_used_ = std::max(last_used_, bin);
    });
  }

  const VoteJob& job_;
  int lowest_;
  std::vector<int> bins_;
  int first_used_;
  int last_used_ = -1;
  int total_ = 0;
  int x_ = -1;
  int top_ = 0;
  int end_ = 0;
};

void vote_in_band(const VoteJob& job, int top, int bottom) {
  int lowest = INT32_MAX;
  int highest = INT32_MIN;
  const int reach = job.settings.arms.max_arm;
  for (int y = std::max(0, top - reach); y < std::min(job.runs.height, bottom + reach); ++y) {
    for (int x = 0; x < job.runs.width; x += job.runs(x, y).length) {
      const int vote = job.runs(x, y).vote;
      lowest = std::min(lowest, vote);
      if (vote != VoteRun::kAbstains) highest = std::max(highest, vote);
    }
  }
  if (highest < lowest) return;
  SlidingVotes votes(job, lowest, highest);
  for (int x = 0; x < job.classes.width; ++x) {
    for (int y = top; y < bottom; ++y) {
      if (job.classes(x, y) != kConsistent) votes.vote_at(x, y);
    }
  }
}

void vote_on_cpu(Device& device, const VoteJob& job) {
  // The rows that a band's regions reach stay in the cache from one column to the next.
  constexpr int kBandRows = 64;
  const int height = job.classes.height;
  device.parallel_for(divide_up(height, kBandRows), [&](int begin, int end) {
    for (int band = begin; band < end; ++band)
      vote_in_band(job, band * kBandRows, std::min(height, (band + 1) * kBandRows));
  });
}

}  // namespace

VotedMaps vote_in_regions(Device& device, const DisparityMap& disparity, const OutlierMap& classes,
                          const Picture& grey, const VoteSettings& settings) {
  const int width = grey.width();
  const int height = grey.height();
  const Image<uint8_t> arms = find_arms(device, grey, settings.arms);
  Image<VoteRun> runs(device, width, height);
  VotedMaps maps{{device, width, height}, {device, width, height}};
  device.backend().start_copy(maps.disparity.data(), disparity.data(), disparity.bytes());
  device.backend().start_copy(maps.classes.data(), classes.data(), classes.bytes());
  const VoteJob job{runs.view(), arms.view(), settings, maps.disparity.writable(), maps.classes.writable()};
  for (int round = 0; round < settings.rounds; ++round) {
    for_each(device, divide_up(width, kLongestVoteRun), height,
             CastVotes{maps.disparity.view(), maps.classes.view(), runs.writable()});
    if (!device.is_cuda()) {
      vote_on_cpu(device, job);
    } else if constexpr (kBuiltWithCuda) {
      vote_on_gpu(device, job);
    }
  }
  return maps;
}

}  // namespace vergence
