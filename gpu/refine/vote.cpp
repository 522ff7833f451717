#include "gpu/refine/vote.h"

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

constexpr int kNoVote = INT32_MAX;

struct CastVotes {
  ImageView<const float> disparity;
  ImageView<const uint8_t> classes;
  ImageView<int> votes;

  VERGENCE_HD void operator()(int x, int y) const {
    votes(x, y) = classes(x, y) == kConsistent ? whole_disparity(disparity(x, y)) : int{kNoVote};
  }
};

struct Vote {
  /// The votes are counted this many disparities at a time, which keeps a GPU thread's memory small.
  static constexpr int kBins = 128;
  [[maybe_unused]] static constexpr int kBlockRows = 2;

  ImageView<const float> disparity;
  ImageView<const uint8_t> classes;
  ImageView<const int> votes;
  ImageView<const uint8_t> arms;
  VoteSettings settings;
  ImageView<float> voted;
  ImageView<uint8_t> voted_classes;

  struct Tally {
    int total = 0;
    int next = INT32_MAX;  ///< The lowest vote above the bins.
    uint16_t bins[kBins] = {};
  };

  VERGENCE_HD Tally count_from(int lowest, int x, int y) const {
    Tally tally;
    const int bottom = std::min(classes.height - 1, y + arms(x, y, kDownArm));
    for (int v = std::max(0, y - arms(x, y, kUpArm)); v <= bottom; ++v) {
      const int last = std::min(classes.width - 1, x + arms(x, v, kRightArm));
      for (int u = std::max(0, x - arms(x, v, kLeftArm)); u <= last; ++u) {
        const int vote = votes(u, v);
        if (vote == kNoVote) continue;
        ++tally.total;
        if (vote >= lowest + kBins) {
          tally.next = std::min(tally.next, vote);
        } else if (vote >= lowest) {
          ++tally.bins[vote - lowest];
        }
      }
    }
    return tally;
  }

  VERGENCE_HD void operator()(int x, int y) const {
    voted(x, y) = disparity(x, y);
    voted_classes(x, y) = classes(x, y);
    if (classes(x, y) == kConsistent) return;

    int total = 0;
    int winner = 0;
    int most = 0;
    for (int lowest = settings.lowest; lowest != INT32_MAX;) {
      const Tally tally = count_from(lowest, x, y);
      total = tally.total;
      if (total <= settings.min_votes) return;
      for (int bin = 0; bin < kBins; ++bin) {
        if (tally.bins[bin] > most) winner = lowest + bin;
        most = std::max<int>(most, tally.bins[bin]);
      }
      lowest = tally.next;
    }
    if (static_cast<float>(most) <= settings.min_share * static_cast<float>(total)) return;
    voted(x, y) = static_cast<float>(winner);
    voted_classes(x, y) = kConsistent;
  }
};

}  // namespace

VotedMaps vote_in_regions(Device& device, const DisparityMap& disparity, const OutlierMap& classes,
                          const Picture& grey, const VoteSettings& settings) {
  const Image<uint8_t> arms = find_arms(device, grey, settings.arms);
  Image<int> votes(device, grey.width(), grey.height());
  const auto round = [&](const DisparityMap& map, const OutlierMap& kinds) {
    VotedMaps next{{device, map.width(), map.height()}, {device, map.width(), map.height()}};
    for_each(device, map.width(), map.height(), CastVotes{map.view(), kinds.view(), votes.writable()});
    for_each(device, map.width(), map.height(),
             Vote{map.view(), kinds.view(), votes.view(), arms.view(), settings, next.disparity.writable(),
                  next.classes.writable()});
    return next;
  };
  VotedMaps maps = round(disparity, classes);
  for (int i = 1; i < settings.rounds; ++i) maps = round(maps.disparity, maps.classes);
  return maps;
}

}  // namespace vergence
