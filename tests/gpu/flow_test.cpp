#include "gpu/superres/frames.h"
#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

/// Random waves, which can be sampled between the pixels. `flow_at` says where a pixel lies in the unmoved
/// view.
template <class Flow>
Grid<float> moved_waves(int width, int height, const Flow& flow_at) {
  Grid<float> grey(width, height);
  Random random(3);
  std::ranges::fill(grey.values, 0.5F);
  for (int wave = 0; wave < 24; ++wave) {
    const double scale = 1.0 / 100 / (1 + wave % 6 * 2);
    const double across = random.between(-100, 100) * scale;
    const double down = random.between(-100, 100) * scale;
    grey.each_pixel([&](int x, int y) {
      const auto [u, v] = flow_at(x);
      grey(x, y) += static_cast<float>(0.04 * std::sin(across * (x + u) + down * (y + v) + wave));
    });
  }
  return grey;
}

GreyFrame grey_frame(Device& device, const Grid<float>& grey) {
  Image<float> values = to_image(device, grey);
  FlowPyramid pyramid = make_flow_pyramid(device, values);
  return {std::move(values), std::move(pyramid)};
}

}  // namespace

class FlowTest : public DeviceTest {
  Q_OBJECT

  template <class Flow>
  static Grid<float> positions_found(Device& device, int width, int height, const Flow& flow_at) {
    const GreyFrame frame = grey_frame(device, moved_waves(width, height, flow_at));
    const GreyFrame reference =
        grey_frame(device, moved_waves(width, height, [](int) { return std::pair(0, 0); }));
    const Image<PatchFlow> patches = track_patches(device, frame.pyramid, reference.pyramid);
    const Image<PixelFlow> flow = refine_flow(device, patches, frame.pyramid, reference.pyramid);
    Grid<float> planes(width, 2 * height);
    frame_positions(device, {flow.view()}, {0, 0, width, height}, 0, 0).download(planes.values.data());
    return planes;
  }

 private slots:
  void a_shift_is_found_to_a_small_fraction_of_a_pixel() {
    for (const std::pair<double, double>& shift : {std::pair(0.3, -0.7), {-6.5, 3.25}, {21.8, 0.1}}) {
      const Grid<float> found = positions_found(device(), 161, 99, [&](int) { return shift; });
      for (int y = 20; y < 80; y += 7) {
        for (int x = 20; x < 120; x += 7) {
          QCOMPARE_LT(std::abs(found(x, y) - x - shift.first), 0.06);
          QCOMPARE_LT(std::abs(found(x, 99 + y) - y - shift.second), 0.06);
        }
      }
    }
  }

  void two_halves_keep_their_own_motion() {
    const Grid<float> found =
        positions_found(device(), 160, 96, [](int x) { return std::pair(x < 80 ? 2.5 : -1.5, 0); });
    QCOMPARE_LT(std::abs(found(60, 48) - 62.5), 0.1);
    QCOMPARE_LT(std::abs(found(100, 48) - 98.5), 0.1);
  }

  // Between columns of patches that err by ±0.4 px, interpolating leaves a mean error of 0.2 px.
  void refining_mends_patches_that_err() {
    const GreyFrame frame = grey_frame(device(), moved_waves(64, 48, [](int) { return std::pair(0, 0); }));
    Grid<PatchFlow> patches(16, 12);
    patches.each_pixel([&](int x, int y) { patches(x, y) = {x % 2 == 0 ? 0.4F : -0.4F, 0, 1, 0, 1}; });
    double error = 0;
    for (const PixelFlow& flow :
         refine_flow(device(), to_image(device(), patches), frame.pyramid, frame.pyramid).download())
      error += std::abs(flow.u) / (64 * 48);
    QCOMPARE_LT(error, 0.05);
  }

  void a_mosaic_by_hand() {
    Grid<uint16_t> frame(80, 40);
    frame.each_pixel([&](int x, int y) { frame(x, y) = 100 * y + x; });
    const Observation seen =
        observe_mosaic(device(), to_image(device(), frame), {.homography = {1, 0, 2.25F, 0, 1, -1, 0, 0, 1}},
                       {.count = 2, .lefts = {0, 40}, .tops = {0, 10}}, 1, 0);
    const std::vector<float> positions = seen.positions.download();
    // The second patch starts at the frame's pixel (38, 11), which lands at (40.25, 10).
    QCOMPARE(seen.pixels.download()[24], 1138.0F);
    QCOMPARE(positions[24], 24.25F);
    QCOMPARE(positions[48 * 24 + 24], 0.0F);
    QCOMPARE(positions[21], 23.25F);
    QVERIFY2(positions[22] < -1, "It lands beside the first patch, and must not count for the second.");
  }

  void it_agrees_with_the_cpu_at_any_size() {
    Device cpu({DeviceChoice::Cpu});
    const auto zoom = [](int x) { return std::pair(0.03 * x, 0.4); };
    for (const auto& [width, height] : {std::pair(1, 1), {3, 70}, {25, 24}, {131, 50}})
      QVERIFY(positions_found(device(), width, height, zoom).values ==
              positions_found(cpu, width, height, zoom).values);
  }

  void cells_by_hand() {
    Grid<float> dark(16, 8);
    Grid<float> bright(16, 8);
    std::ranges::fill(dark.values, 0.2F);
    std::ranges::fill(bright.values, 0.4F);
    const std::vector<CellMatch> cells =
        match_cells(device(), grey_frame(device(), dark), grey_frame(device(), bright),
                    {.homography = {1, 0, 2, 0, 1, 0, 0, 0, 1}});
    QCOMPARE(cells.size(), 2U);
    QCOMPARE(cells[0].difference, 51.0F);
    QCOMPARE(cells[0].squared_difference, 2601.0F);
    QVERIFY2(std::isnan(cells[1].difference), "Its last two columns leave the reference.");
  }
};

VERGENCE_SUITE(FlowTest, "flow");

}  // namespace vergence::test

#include "flow_test.moc"
