#include "gpu/superres/blur.h"
#include "gpu/superres/data_term.h"
#include "gpu/superres/lbfgs.h"
#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

Grid<float> random_shades(Random& random, int width, int height, int channels) {
  Grid<float> grid(width, height, channels);
  for (float& value : grid.values) value = static_cast<float>(random.between(0, 1000)) / 1000;
  return grid;
}

double inner_product(const Grid<float>& a, const Grid<float>& b) {
  return std::inner_product(a.values.begin(), a.values.end(), b.values.begin(), 0.0);
}

Grid<float> moved_along(Grid<float> point, const Grid<float>& direction, float length) {
  for (size_t i = 0; i < point.values.size(); ++i) point.values[i] += length * direction.values[i];
  return point;
}

/// Random frames, each pixel moved by up to two pixels; the first is the reference.
struct RandomClip {
  static constexpr float kSigma = 0.4F;
  int scale;
  std::vector<Grid<float>> frames;
  std::vector<Grid<float>> positions;
  Grid<float> sharp;

  explicit RandomClip(Random& random)
      : scale(random.between(2, 5)),
        frames{random_shades(random, random.one_of({1, 3, 17, 90}), random.one_of({1, 2, 23}),
                             random.one_of({1, 3}))},
        sharp(random_shades(random, scale * frames[0].width, scale * frames[0].height, frames[0].layers)) {
    for (int k = 0; k < 3; ++k) {
      if (k > 0) frames.push_back(random_shades(random, frames[0].width, frames[0].height, frames[0].layers));
      Grid<float>& moved = positions.emplace_back(frames[0].width, frames[0].height, 2);
      moved.each_cell([&](int x, int y, int axis) {
        moved(x, y, axis) =
            static_cast<float>(axis == 0 ? x : y) + static_cast<float>(k * random.between(-64, 64)) / 64;
      });
    }
  }

  Samples samples(Device& device, float tolerance = 1e9F) const {
    std::vector<Observation> observations;
    for (size_t k = 0; k < frames.size(); ++k)
      observations.push_back({to_image(device, frames[k]), to_image(device, positions[k])});
    return gather_samples(device, to_image(device, frames[0]), observations, scale, tolerance);
  }

  /// Calls visit(prediction, value) for each sample inside the image, by plain loops.
  template <class Visit>
  void predict(const Grid<float>& blurred, const Visit& visit) const {
    const auto weight = [](double distance) {
      const double t = std::abs(distance);
      return t < 1 ? 1.5 * t * t * t - 2.5 * t * t + 1 : -0.5 * t * t * t + 2.5 * t * t - 4 * t + 2;
    };
    const auto fold = [](int i, int size) { return i < 0 ? -1 - i : i >= size ? 2 * size - 1 - i : i; };
    for (size_t k = 0; k < frames.size(); ++k) {
      frames[k].each_cell([&](int x, int y, int channel) {
        const double u = scale * (positions[k](x, y, 0) + 0.5) - 0.5;
        const double v = scale * (positions[k](x, y, 1) + 0.5) - 0.5;
        if (u < 0 || v < 0 || u > sharp.width - 1 || v > sharp.height - 1) return;
        double sum = 0;
        for (int tap = 0; tap < 16; ++tap) {
          const int i = static_cast<int>(u) - 1 + tap % 4;
          const int j = static_cast<int>(v) - 1 + tap / 4;
          sum +=
              weight(u - i) * weight(v - j) * blurred(fold(i, sharp.width), fold(j, sharp.height), channel);
        }
        visit(sum, frames[k](x, y, channel));
      });
    }
  }
};

}  // namespace

class SuperresTest : public DeviceTest {
  Q_OBJECT

  Grid<float> blurred(const Grid<float>& grid, float sigma) {
    return to_grid(gaussian_blur(device(), to_image(device(), grid), sigma));
  }

 private slots:
  void blur_folds_back_at_the_border() {
    // σ = 1/3 has three taps: e^−4.5 on each side of 1.
    const float side = 0.011109F / 1.022218F;
    COMPARE_GRIDS(blurred({{1, 0, 0}}, 0.3333333F), Grid<float>{{1 - side, side, 0}}, 1e-6);
  }

  void blur_agrees_with_the_cpu_at_any_radius() {
    Device cpu({.choice = DeviceChoice::Cpu, .threads = 1});
    Random random(5);
    for (int radius = 1; radius <= 11; ++radius) {
      const Grid<float> grid =
          random_shades(random, random.one_of({3, 113, 250}), random.one_of({2, 17, 70}), 2);
      const float sigma = (static_cast<float>(radius) - 0.5F) / 3;
      COMPARE_GRIDS(blurred(grid, sigma), to_grid(gaussian_blur(cpu, to_image(cpu, grid), sigma)));
    }
  }

  void centres_are_sampled_between_the_middle_pixels() {
    const Grid<float> ramp{{0, 1, 2, 3, 4, 5}, {0, 1, 2, 3, 4, 5}};
    QCOMPARE(to_grid(sample_centres(device(), to_image(device(), ramp), 2))(1, 0), 2.5F);
  }

  void bicubic_aligns_pixel_centres() {
    // A ramp stays a ramp: sharp pixels 3 and 4 lie at 1.25 and 1.75.
    const Grid<float> large = to_grid(enlarge(device(), to_image(device(), Grid<float>{{0, 4, 8, 12}}), 2));
    QCOMPARE(large.width, 8);
    QCOMPARE(large(3, 0), 5.0F);
    QCOMPARE(large(4, 1), 7.0F);
  }

  // A lone pixel is its own coarse part, so its squared difference counts ¼ + 10 times.
  void trust_halves_at_the_tolerance() {
    std::vector<Observation> frames(1);
    frames[0] = {to_image(device(), Grid<float>{{8.0F / 255}}), Image<float>(device(), 1, 1, 2)};
    frames[0].positions.clear();
    const Samples samples =
        gather_samples(device(), to_image(device(), Grid<float>{{0}}), frames, 3, 8 * std::sqrt(10.25F));
    const Sample sample = samples.points.download().at(0);
    QCOMPARE(sample.x, 1.0F);
    QCOMPARE(sample.trust, 0.5F);
  }

  // The coarse part of a chessboard is 0, which leaves ¼ × 8² = 4².
  void the_finest_difference_counts_a_quarter() {
    Grid<float> board(32, 32);
    board.each_pixel([&](int x, int y) { board(x, y) = (x + y) % 2 == 0 ? 8.0F / 255 : -8.0F / 255; });
    std::vector<Observation> frames(1);
    frames[0] = {to_image(device(), board), Image<float>(device(), 32, 32, 2)};
    frames[0].positions.clear();
    std::vector<float> trusts;
    for (const Sample& sample :
         gather_samples(device(), to_image(device(), Grid<float>{{0}}), frames, 2, 4).points.download())
      trusts.push_back(sample.trust);
    QCOMPARE(trusts.size(), 1024U);
    std::ranges::sort(trusts);
    QCOMPARE_LT(std::abs(trusts[512] - 0.5F), 0.005F);
  }

  // The gradient is 2c·Aᵀ(Ax − y), so its product with any z must be 2c·(Ax − y)·Az.
  void the_operator_and_its_adjoint_pass_the_dot_product_test() {
    Random random(1);
    for (int round = 0; round < 25; ++round) {
      const RandomClip clip(random);
      const Grid<float> probe = random_shades(random, clip.sharp.width, clip.sharp.height, clip.sharp.layers);
      const float sigma = RandomClip::kSigma * static_cast<float>(clip.scale);
      std::vector<double> residuals;
      clip.predict(blurred(clip.sharp, sigma),
                   [&](double predicted, double seen) { residuals.push_back(predicted - seen); });
      std::vector<double> probed;
      clip.predict(blurred(probe, sigma), [&](double predicted, double) { probed.push_back(predicted); });
      const double weight = clip.scale * clip.scale / 3.0;

      const DataTerm term =
          evaluate_data_term(device(), clip.samples(device()), to_image(device(), clip.sharp),
                             RandomClip::kSigma, Loss::Squared);
      const double energy =
          weight * std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0);
      QVERIFY(std::abs(term.energy() - energy) <= 1e-4 * energy + 1e-6);
      const double expected =
          2 * weight * std::inner_product(residuals.begin(), residuals.end(), probed.begin(), 0.0);
      QVERIFY(std::abs(inner_product(to_grid(term.gradient), probe) - expected) <= 1e-4 * energy + 1e-4);
    }
  }

  void gradients_match_finite_differences() {
    Random random(2);
    for (int round = 0; round < 12; ++round) {
      const RandomClip clip(random);
      const Samples samples = clip.samples(device(), 60);
      const auto map_at = [&](const Grid<float>& point) {
        const Slope slope = map_slope(device(), samples, to_image(device(), point), {.lambda = 2});
        return std::pair(slope.energy, to_grid(slope.gradient));
      };
      const auto btv_at = [&](const Grid<float>& point) {
        const BtvStep step =
            take_btv_step(device(), samples, to_image(device(), point), {.lambda = 2}, 1, FLT_MIN);
        return std::pair(step.energy, moved_along(point, to_grid(step.moved), -1));
      };
      const auto relative_error = [&](const auto& slope_at) {
        constexpr float kLength = 2e-4F;
        const Grid<float> gradient = slope_at(clip.sharp).second;
        const double rise = slope_at(moved_along(clip.sharp, gradient, kLength)).first -
                            slope_at(moved_along(clip.sharp, gradient, -kLength)).first;
        return std::abs(rise / (2 * kLength) / inner_product(gradient, gradient) - 1);
      };
      QCOMPARE_LT(relative_error(map_at), 0.01);
      QCOMPARE_LT(relative_error(btv_at), 0.01);
    }
  }

  void lbfgs_finds_the_floor_of_rosenbrocks_valley() {
    const auto valley = [&](const Image<float>& point) {
      const double x = point.download()[0];
      const double bend = point.download()[1] - x * x;
      const Grid<float> gradient{
          {static_cast<float>(2 * (x - 1) - 400 * x * bend), static_cast<float>(200 * bend)}};
      return Slope{(1 - x) * (1 - x) + 100 * bend * bend, to_image(device(), gradient)};
    };
    const Image<float> floor = minimise_lbfgs(device(), valley, to_image(device(), Grid<float>{{-1.2F, 1}}),
                                              80, [](const auto&, double) {});
    COMPARE_GRIDS(to_grid(floor), Grid<float>{{1, 1}}, 1e-3);
  }

  void lbfgs_never_raises_the_energy() {
    Random random(3);
    for (int round = 0; round < 12; ++round) {
      const RandomClip clip(random);
      std::vector<double> energies;
      solve_map(device(), clip.samples(device(), 40), to_image(device(), clip.sharp),
                {.lambda = random.one_of({0.0F, 0.1F, 100.0F}),
                 .alpha = random.one_of({0.001F, 1.0F}),
                 .iterations = 25},
                [&](const auto&, double energy) { energies.push_back(energy); });
      QVERIFY(energies.size() > 2);
      QVERIFY(std::ranges::adjacent_find(energies, std::less_equal()) == energies.end());
    }
  }

  void both_methods_agree_with_the_cpu() {
    Device cpu({.choice = DeviceChoice::Cpu, .threads = 1});
    Random random(4);
    for (int round = 0; round < 12; ++round) {
      const RandomClip clip(random);
      const auto solve = [&](Device& where, const auto& method, const auto& settings) {
        return to_grid(method(where, clip.samples(where, 60), to_image(where, clip.sharp), settings,
                              [](const auto&, double) {}));
      };
      const BtvSettings btv{.window = random.one_of({3, 5, 9}), .iterations = 6};
      COMPARE_GRIDS(solve(device(), solve_btv, btv), solve(cpu, solve_btv, btv));
      const MapSettings map{.iterations = 8};
      COMPARE_GRIDS(solve(device(), solve_map, map), solve(cpu, solve_map, map), 0.25 / 255);
    }
  }
};

VERGENCE_SUITE(SuperresTest, "superres");

}  // namespace vergence::test

#include "superres_test.moc"
