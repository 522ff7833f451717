#include "gpu/prepare/prepare.h"
#include "gpu/prepare/equalize.h"
#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {

class PrepareTest : public DeviceTest {
  Q_OBJECT

 private slots:
  void grey_by_hand() {
    Grid<uint16_t> colour(4, 1, 3);
    colour.values = {25600, 0, 0, 1234, 0, 25600, 0, 1234, 0, 0, 25600, 1234};
    COMPARE_GRIDS(to_grid(to_grey(device(), to_image(device(), colour))), {{7700, 15000, 2900, 1234}});
  }

  void equalising_by_hand() {
    COMPARE_GRIDS(to_grid(equalize(device(), to_image(device(), Grid<uint16_t>{{900, 7, 8, 7, 65535}}))),
                  {{52428, 26214, 39321, 26214, 65535}});
  }

  void deviation_by_hand() {
    const Grid<uint16_t> grey{{10 * kGreyLevel, 30 * kGreyLevel}, {30 * kGreyLevel, 10 * kGreyLevel}};
    QCOMPARE(grey_deviation(device(), to_image(device(), grey)), 10.0);
  }

  void mirroring_flips_every_channel() {
    Grid<uint16_t> colour(2, 1, 3);
    colour.values = {1, 2, 3, 4, 5, 6};
    QCOMPARE(mirror(device(), to_image(device(), colour)).download(),
             (std::vector<uint16_t>{2, 1, 4, 3, 6, 5}));
  }
};

VERGENCE_SUITE(PrepareTest, "prepare");

}  // namespace vergence::test

#include "prepare_test.moc"
