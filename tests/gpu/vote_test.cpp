#include "gpu/refine/vote.h"
#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {

class VoteTest : public DeviceTest {
  Q_OBJECT

  VotedMaps vote(const Grid<float>& disparity, const Grid<uint8_t>& classes, const VoteSettings& settings) {
    const Picture flat = to_image(device(), Grid<uint16_t>(classes.width, classes.height));
    return vote_in_regions(device(), to_image(device(), disparity), to_image(device(), classes), flat,
                           settings);
  }

  static std::map<int, int> votes_around(int x, int y, const Grid<float>& map, const Grid<uint8_t>& classes,
                                         const Grid<uint8_t>& arms) {
    std::map<int, int> votes;
    for (int v = y - arms(x, y, kUpArm); v <= y + arms(x, y, kDownArm); ++v) {
      for (int u = x - arms.clamped(x, v, kLeftArm); u <= x + arms.clamped(x, v, kRightArm); ++u) {
        if (map.contains(u, v) && classes(u, v) == kConsistent) ++votes[whole_disparity(map(u, v))];
      }
    }
    return votes;
  }

 private slots:
  void the_commonest_disparity_wins() {
    const Grid<float> disparity{{500.4F, -70, 9, 499.6F, 3}};
    const Grid<uint8_t> classes{{255, 255, 0, 255, 255}};
    const VotedMaps maps = vote(disparity, classes, {{20, 2}, 1, 3, 0.4F});
    COMPARE_GRIDS(to_grid(maps.disparity), {{500.4F, -70, 500, 499.6F, 3}});
    COMPARE_GRIDS(to_grid(maps.classes), {{255, 255, 255, 255, 255}});
    COMPARE_GRIDS(to_grid(vote(disparity, classes, {{20, 2}, 1, 4, 0.4F}).classes), classes);
    COMPARE_GRIDS(to_grid(vote(disparity, classes, {{20, 2}, 1, 3, 0.5F}).disparity), disparity);
  }

  void a_tie_goes_to_the_lowest() {
    COMPARE_GRIDS(to_grid(vote({{8}, {0}, {5}}, {{255}, {128}, {255}}, {{20, 2}, 1, 0, 0}).disparity),
                  {{8}, {5}, {5}});
  }

  void each_round_reaches_further() {
    const Grid<float> disparity{{7, 0, 0, 0, 0, 0}};
    const Grid<uint8_t> classes{{255, 0, 0, 128, 0, 0}};
    COMPARE_GRIDS(to_grid(vote(disparity, classes, {{20, 2}, 1, 0, 0}).disparity), {{7, 7, 7, 0, 0, 0}});
    COMPARE_GRIDS(to_grid(vote(disparity, classes, {{20, 2}, 2, 0, 0}).disparity), {{7, 7, 7, 7, 7, 0}});
  }

  void votes_stop_at_an_image_edge() {
    const Picture grey = to_image(device(), Grid<uint16_t>{{60000, 60000, 60000, 0, 0, 0}});
    const VotedMaps maps = vote_in_regions(device(), to_image(device(), Grid<float>{{9, 9, 9, 2, 0, 2}}),
                                           to_image(device(), Grid<uint8_t>{{255, 255, 255, 255, 0, 255}}),
                                           grey, {{20, 5}, 1, 0, 0});
    QCOMPARE(to_grid(maps.disparity)(4, 0), 2.0F);
  }

  void matches_a_plain_count() {
    for (unsigned seed = 0; seed < 20; ++seed) {
      Random random(seed);
      Grid<float> map(random.between(1, 90), random.between(1, 70));
      Grid<uint8_t> classes(map.width, map.height);
      float value = 0;
      map.each_pixel([&](int x, int y) {
        if (random.between(0, 5) == 0) value = random.one_of({-300.F, 2.4F, 2.6F, 3.F, 258.F, 900.F});
        map(x, y) = value;
        classes(x, y) = random.between(0, 9) == 0 ? kOccluded : kConsistent;
      });
      const Picture grey =
          to_image(device(), Grid<uint16_t>(map.width, map.height).randomise(random, 0, 21, kGreyLevel));
      const VoteSettings settings{{20, random.between(1, kMaxArm)}, 1, 6, 0.3F};
      const Grid<uint8_t> arms = to_grid(find_arms(device(), grey, settings.arms));

      Grid<float> expected = map;
      map.each_pixel([&](int x, int y) {
        if (classes(x, y) == kConsistent) return;
        const std::map<int, int> votes = votes_around(x, y, map, classes, arms);
        int total = 0;
        for (const auto& [disparity, count] : votes) total += count;
        const auto best = std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; });
        if (total > 6 && best->second > 0.3F * total) expected(x, y) = best->first;
      });
      COMPARE_GRIDS(to_grid(vote_in_regions(device(), to_image(device(), map), to_image(device(), classes),
                                            grey, settings)
                                .disparity),
                    expected);
    }
  }
};

VERGENCE_SUITE(VoteTest, "vote");

}  // namespace vergence::test

#include "vote_test.moc"
