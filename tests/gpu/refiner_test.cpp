#include "gpu/refiner/refiner.h"

#include "tests/gpu/networks.h"
#include "tests/gpu/plain_refiner.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

UNetLayer zero_layer(int outputs, int inputs, int side) {
  return {outputs, inputs, side, std::vector<float>(outputs * inputs * side * side),
          std::vector<float>(outputs)};
}

/// Its layers about keep the size of their inputs. Half precision holds the weights exactly.
UNet random_unet(Random& random, const std::vector<int>& widths) {
  const auto layer = [&](int outputs, int inputs, int side) {
    UNetLayer result = zero_layer(outputs, inputs, side);
    const int most = static_cast<int>(1024 / (side * std::sqrt(inputs)));
    for (float& weight : result.weights) weight = static_cast<float>(random.between(-most, most)) / 1024;
    for (float& bias : result.biases) bias = static_cast<float>(random.between(-64, 64)) / 256;
    return result;
  };
  const auto block = [&](int width) { return UNet::Block{layer(width, width, 3), layer(width, width, 3)}; };
  UNet network{layer(widths[0], kRefinerInputs, 1), {}, {}, layer(kRefinerOutputs, widths[0], 1)};
  for (size_t level = 0; level < widths.size(); ++level) {
    network.encoder.push_back({block(widths[level])});
    if (level == 0) continue;
    const int finer = widths[level - 1];
    network.links.push_back({layer(widths[level], finer, 2), layer(finer, widths[level], 1), block(finer)});
  }
  network.encoder.back().push_back(block(widths.back()));
  return network;
}

Grid<float> random_map(Random& random, int width, int height, DisparityRange range) {
  Grid<float> map(width, height);
  for (float& value : map.values)
    value = static_cast<float>(random.between(16 * range.min, 16 * range.max())) / 16;
  return map;
}

Grid<float> cells_of(const Similarity& similarity) {
  // The cells beyond the range are never written, and compute-sanitizer would object to a copy of them.
  const VolumeShape& shape = similarity.shape;
  std::vector<int16_t> cells(shape.cells());
  Device& device = similarity.best.device();
  for (size_t tile = 0; tile < cells.size(); tile += size_t{kSimilarityTile} * shape.stride) {
    device.backend().start_copy(&cells[tile], similarity.cells.data() + tile,
                                sizeof(int16_t) * kSimilarityTile * shape.range.count);
  }
  device.wait();
  const SimilarityView<const int16_t> view{shape, cells.data()};
  Grid<float> grid(similarity.best.width(), similarity.best.height(), view.range.count);
  grid.each_cell([&](int x, int y, int index) {
    grid(x, y, index) = static_cast<float>(view.at(x, y)[index * kSimilarityTile]) / kSimilarityScale;
  });
  return grid;
}

}  // namespace

class RefinerTest : public DeviceTest {
  Q_OBJECT

  /// Runs one pass on random pictures, and gives the same problem in the form that plain loops take.
  std::pair<RefinedMaps, PlainPass> refine(Random& random, const UNet& network, const Grid<float>& current,
                                           DisparityRange range) {
    const int width = current.width;
    const int height = current.height;
    const auto picture = [&] {
      return to_image(device(),
                      Grid<uint16_t>(width, height, random.one_of({1, 3})).randomise(random, 20000, 40000));
    };
    const Picture left = picture();
    const Picture right = picture();
    const Picture grey = to_grey(device(), left);
    const std::array<GreyMoments, 2> moments = {{{28000, 6000}, {31000, 9000}}};
    const auto uploaded = [&](const GreyMoments& of_view) {
      Buffer<GreyMoments> buffer(device(), 1);
      buffer.upload(&of_view);
      return buffer;
    };
    const DeviceNetwork features = upload_network(device(), random_network(random));
    const Similarity similarity =
        compute_similarity(device(), compute_features(device(), features, grey),
                           compute_features(device(), features, to_grey(device(), right)), range);
    Grid<uint8_t> classes(width, height);
    for (uint8_t& kind : classes.values) kind = random.one_of({kMismatched, kOccluded, kConsistent});
    const Grid<float> initial = random_map(random, width, height, range);
    const Grid<float> coarse = random_map(random, width, height, range);
    const Grid<float> last_confidence = random_map(random, width, height, {0, 2});
    const Grid<float> prior_confidence = random_map(random, width, height, {0, 2});
    const InitialMaps start =
        close_holes(device(), to_image(device(), initial), to_image(device(), classes), range);
    return {refine_once(device(), upload_unet(device(), network),
                        {similarity,
                         describe_views(device(), left, right, uploaded(moments[0]), uploaded(moments[1])),
                         start,
                         make_prior(device(), start, to_image(device(), coarse), range),
                         to_image(device(), prior_confidence),
                         {to_image(device(), current), to_image(device(), last_confidence), {}},
                         true}),
            PlainPass{range, cells_of(similarity), to_grid(similarity.best), to_grid(left), to_grid(right),
                      to_grid(grey), moments, initial, classes, current, last_confidence, coarse,
                      prior_confidence}};
  }

 private slots:
  // Biases alone make every pixel take the mean of its right neighbour and the one below, add 0.5 sinh(ln 2),
  // which is 0.375, and be sure at odds of three to one. The last value is clamped to the range.
  void a_pass_worked_out_by_hand() {
    UNet network{zero_layer(32, kRefinerInputs, 1), {{}}, {}, zero_layer(kRefinerOutputs, 32, 1)};
    network.head.biases[2] = network.head.biases[4] = 50;
    network.head.biases[32] = std::log(2.0F);
    network.head.biases[33] = std::log(3.0F);
    Random random(1);
    const RefinedMaps maps = refine(random, network, {{-4, -2, 0}, {1, 2, 5}}, {-4, 10}).first;
    COMPARE_GRIDS(to_grid(maps.disparity), Grid<float>{{-0.125, 1.375, 2.875}, {1.875, 3.875, 5}}, 1e-5);
    COMPARE_GRIDS(to_grid(maps.confidence), Grid<float>{{0.75, 0.75, 0.75}, {0.75, 0.75, 0.75}}, 1e-5);
  }

  void a_pass_matches_plain_loops() {
    struct Case {
      int width;
      int height;
      DisparityRange range;
      std::vector<int> widths;
    };
    Random random(2);
    for (const Case& given :
         {Case{1, 1, {0, 1}, {32, 64, 96, 128}}, Case{70, 5, {-9, 40}, {32, 64}},
          Case{3, 37, {5, 7}, {32, 32, 96}}, Case{19, 18, {-30, 2}, {32}}, Case{17, 2, {-3, 12}, {64, 32}}}) {
      const UNet network = random_unet(random, given.widths);
      const auto [maps, plain] =
          refine(random, network, random_map(random, given.width, given.height, given.range), given.range);
      const auto [disparity, confidence, log_margin] = plain.run(network);
      const double tolerance = 2e-3;
      COMPARE_GRIDS(to_grid(maps.disparity), disparity, tolerance * given.range.count);
      COMPARE_GRIDS(to_grid(maps.confidence), confidence, tolerance);
      Grid<float> logarithms = to_grid(maps.margin);
      for (float& value : logarithms.values) value = std::log(value);
      COMPARE_GRIDS(logarithms, log_margin, 4 * tolerance);
    }
  }

  void similarities_match_plain_loops() {
    Random random(3);
    for (int round = 0; round < 24; ++round) {
      const DeviceNetwork network = upload_network(device(), random_network(random));
      Grid<uint16_t> grey(random.one_of({1, 15, 70, 150}), random.between(1, 2));
      const Features left =
          compute_features(device(), network, to_image(device(), grey.randomise(random, 0, 65535)));
      const Features right =
          compute_features(device(), network, to_image(device(), grey.randomise(random, 0, 65535)));
      const DisparityRange range = random.range();
      const Similarity similarity = compute_similarity(device(), left, right, range);
      const Grid<float> cells = cells_of(similarity);
      COMPARE_GRIDS(cells, plain_similarity(to_grid(device(), left), to_grid(device(), right), range),
                    0.6 / kSimilarityScale);

      Grid<int16_t> best(grey.width, grey.height);
      cells.each_cell([&](int x, int y, int index) {
        if (cells(x, y, index) > cells(x, y, best(x, y))) best(x, y) = static_cast<int16_t>(index);
      });
      COMPARE_GRIDS(to_grid(similarity.best), best);
    }
  }

  void holes_take_the_background_and_count_as_occluded() {
    constexpr float kHole = kInvalidDisparity;
    const InitialMaps maps = close_holes(
        device(), to_image(device(), Grid<float>{{kHole, 3, kHole, 9.5}, {kHole, kHole, kHole, kHole}}),
        to_image(device(), Grid<uint8_t>{{255, 0, 0, 255}, {0, 0, 128, 255}}), {-2, 12});
    COMPARE_GRIDS(to_grid(maps.disparity), Grid<float>{{3, 3, 3, 9}, {-2, -2, -2, -2}});
    COMPARE_GRIDS(to_grid(maps.classes), Grid<uint8_t>{{128, 0, 128, 255}, {128, 128, 128, 128}});
  }

  void a_level_starts_from_consistent_pixels_and_else_from_the_prior() {
    const DisparityRange range{0, 10};
    const InitialMaps initial = close_holes(device(), to_image(device(), Grid<float>{{1, 2, 3, 4}}),
                                            to_image(device(), Grid<uint8_t>{{255, 0, 128, 0}}), range);
    const Prior prior =
        make_prior(device(), initial, to_image(device(), Grid<float>{{5, 6, 12, kInvalidDisparity}}), range);
    COMPARE_GRIDS(to_grid(prior.disparity), Grid<float>{{5, 6, 9, 4}});
    COMPARE_GRIDS(to_grid(prior.start), Grid<float>{{1, 6, 9, 4}});
  }

  void holes_and_doubtful_pixels_end_up_invalid() {
    constexpr float kHole = kInvalidDisparity;
    const RefinedMaps refined{to_image(device(), Grid<float>{{1, 2, 3, 4}}),
                              to_image(device(), Grid<float>{{0.25, 0.5, 0, 1}}),
                              {}};
    COMPARE_GRIDS(to_grid(drop_doubtful(device(), refined, 0)), Grid<float>{{1, 2, kHole, 4}});
    COMPARE_GRIDS(to_grid(drop_doubtful(device(), refined, 0.5)), Grid<float>{{kHole, 2, kHole, 4}});
  }
};

VERGENCE_SUITE(RefinerTest, "refiner");

}  // namespace vergence::test

#include "refiner_test.moc"
