#include "gpu/prepare/prepare.h"
#include "gpu/prepare/equalize.h"
#include "gpu/prepare/import.h"
#include "gpu/prepare/resample.h"
#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {

class PrepareTest : public DeviceTest {
  Q_OBJECT

  /// Imports the values as one row of grey, from the last to the first.
  template <class Sample>
  std::vector<uint16_t> imported_backwards(const std::vector<Sample>& values, SampleType type) {
    const Image<Sample> row = to_image(device(), Grid<Sample>{values});
    const auto* last = reinterpret_cast<const std::byte*>(row.data() + row.size() - 1);
    const StridedPixels pixels{last, row.width(), 1, 1, type, 0, -ptrdiff_t{sizeof(Sample)}, 0};
    return import_views(device(), {pixels, pixels})[1].download();
  }

 private slots:
  void imported_pixels_fill_the_range_that_is_in_use() {
    using Levels = std::vector<uint16_t>;
    QCOMPARE(imported_backwards<uint8_t>({0, 1, 100}, SampleType::UInt8), (Levels{25700, 257, 0}));
    QCOMPARE(imported_backwards<uint16_t>({0, 1365, 2730}, SampleType::UInt16), (Levels{43690, 21845, 0}));
    QCOMPARE(imported_backwards<float>({NAN, 1, 3}, SampleType::Float32), (Levels{65535, 21845, 0}));
    QCOMPARE(imported_backwards<float>({-1, INFINITY, 2}, SampleType::Float32), (Levels{65535, 21845, 0}));
    QCOMPARE(imported_backwards<float>({0, 0}, SampleType::Float32), (Levels{0, 0}));
  }

  void resampling_by_hand() {
    const Picture picture = to_image(device(), Grid<uint16_t>{{0, 400}, {800, 65535}});
    const Grid<Position> places = {{{0.25F, 0}, {0.5F, 0.5F}, {7, 7}, {-3, 0.5F}, {NAN, NAN}, {1, 1}}};
    const Image<uint8_t> valid = to_image(device(), Grid<uint8_t>{{1, 1, 1, 1, 1, 0}});
    COMPARE_GRIDS(to_grid(resample(device(), picture, to_image(device(), places), valid)),
                  {{100, 16684, 65535, 400, 0, 0}});
  }

  void grey_by_hand() {
    Grid<uint16_t> colour(4, 1, 3);
    colour.values = {25600, 0, 0, 1234, 0, 25600, 0, 1234, 0, 0, 25600, 1234};
    COMPARE_GRIDS(to_grid(to_grey(device(), to_image(device(), colour))), {{7700, 15000, 2900, 1234}});
  }

  void equalising_by_hand() {
    COMPARE_GRIDS(to_grid(equalize(device(), to_image(device(), Grid<uint16_t>{{900, 7, 8, 7, 65535}}))),
                  {{52428, 26214, 39321, 26214, 65535}});
  }

  void moments_by_hand() {
    const Grid<uint16_t> grey{{10 * kGreyLevel, 30 * kGreyLevel}, {30 * kGreyLevel, 10 * kGreyLevel}};
    const GreyMoments moments = grey_moments(device(), to_image(device(), grey)).download().front();
    QCOMPARE(moments.mean, 20.0 * kGreyLevel);
    QCOMPARE(moments.deviation, 10.0 * kGreyLevel);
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
