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
};

VERGENCE_SUITE(VoteTest, "vote");

}  // namespace vergence::test

#include "vote_test.moc"
