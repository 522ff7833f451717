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
      const int whole = whole_disparity(std::min(read_only(&disparity(inside, y)), 1e9F));
      const int vote = read_only(&classes(inside, y)) == kConsistent ? whole : int{VoteRun::kAbstains};
      run = {vote, vote == run.vote ? run.length + 1 : 1};
      if (x == inside) runs(x, y) = run;
    }
  }
};

void vote_at(const VoteJob& job, int x, int y) {
  int winner = 0;
  int most = 0;
  VoteTally tally{0, job.settings.lowest};
  while (tally.next != VoteRun::kAbstains) {
    const int lowest = tally.next;
    tally = {};
    uint16_t bins[kVoteBins] = {};
    for (int row = job.top_of(x, y); row <= job.bottom_of(x, y); ++row) {
      job.count_row(x, row, lowest, tally, [&](int bin, int count) {
        const int votes = bins[bin] += count;
        if (votes < most || (votes == most && lowest + bin > winner)) return;
        winner = lowest + bin;
        most = votes;
      });
    }
  }
  job.decide(x, y, winner, most, tally.total);
}

void vote_on_cpu(Device& device, const VoteJob& job) {
  device.parallel_for(job.classes.height, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      for (int x = 0; x < job.classes.width; ++x) {
        if (job.classes(x, y) != kConsistent) vote_at(job, x, y);
      }
    }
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
