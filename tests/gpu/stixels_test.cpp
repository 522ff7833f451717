#include "gpu/stixels/stixels.h"

#include <numbers>

#include "gpu/refine/check.h"
#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

constexpr StixelCamera kTestCamera{.focal = 100, .baseline = 0.5F, .cx = 0, .cy = 10};

/// Every pair of ends and every class, straight from the model's formulas, in doubles.
class PlainStixels {
 public:
  PlainStixels(const Grid<float>& column, int range, const GroundPlane& plane, const StixelSettings& settings)
      : column_(column),
        rows_(column.height),
        plane_(plane),
        s_(settings),
        range_(static_cast<int>(range / std::min(1.0, scale(-1)))) {}

  double least_cost() {
    for (int last = 0; last < rows_; ++last) {
      best_.push_back({kNo, kNo, kNo});
      means_.push_back(0);
      for (int first = 0; first <= last; ++first) {
        const double mean = mean_over(first, last);
        for (const int kind : {kGround, kObject, kSky}) {
          const double cost =
              data(kind, first, last, mean) + (first == 0 ? bottom(kind, last) : above(kind, first, mean));
          if (cost < best_[last][kind] - 1e-4 && kind == kObject) means_[last] = mean;
          best_[last][kind] = std::min(best_[last][kind], cost);
        }
      }
    }
    return std::ranges::min(best_.back());
  }

 private:
  enum { kGround, kObject, kSky };
  static constexpr double kNo = INFINITY;
  static constexpr double kFocalBaseline = kTestCamera.focal * kTestCamera.baseline;

  static double ln(double x) { return x > 0 ? std::log(x) : kNo; }
  double row(int v) const { return rows_ - 1 - v - double{kTestCamera.cy}; }
  double scale(int v) const {
    const double tan_pitch = plane_.c / (plane_.a * kTestCamera.focal);
    return std::max(0.25, 1 - tan_pitch * row(v) / kTestCamera.focal);
  }
  double value(int v) const {
    return std::min(std::nearbyint(16 * column_(0, rows_ - 1 - v) / scale(v)) / 16,
                    is_hole(v) ? kNo : range_ - 1);
  }
  bool is_hole(int v) const { return std::isinf(column_(0, rows_ - 1 - v)); }
  double g(int v) const { return plane_.at(0, static_cast<float>(row(v))) / scale(v); }

  double mean_over(int first, int last) const {
    double sum = 0;
    int count = 0;
    for (int v = first; v <= last; ++v) {
      if (std::isinf(value(v))) continue;
      sum += value(v);
      ++count;
    }
    return count == 0 ? 0 : sum / count;
  }

  double data(int kind, int first, int last, double mean) const {
    if ((kind == kGround && g(last) <= 0) || (kind == kSky && g(first) >= 1)) return kNo;
    const double whole = std::nearbyint(mean);
    const double sigma = std::array<double, 3>{
        s_.ground_sigma, std::hypot(s_.object_sigma, whole * whole * s_.thickness / kFocalBaseline),
        s_.sky_sigma}[kind];
    const double outliers = kind == kSky ? s_.sky_outlier_rate : s_.outlier_rate;
    const double invalid = std::array{s_.ground_invalid, s_.object_invalid, s_.sky_invalid}[kind];
    const bool has_holes = std::ranges::count(column_.values, kInvalidDisparity) > 0;
    double sum = 0;
    for (int v = first; v <= last; ++v) {
      const double error = (value(v) - std::array{g(v), whole, 0.0}[kind]) * scale(v);
      const double fit =
          std::min(ln(range_) - ln(outliers), ln(sigma * std::sqrt(2 * std::numbers::pi)) - ln(1 - outliers) +
                                                  error * error / (2 * sigma * sigma));
      sum += std::isinf(value(v)) ? -ln(invalid) : fit - (has_holes ? ln(1 - invalid) : 0);
    }
    return s_.data_weight * sum;
  }

  double bottom(int kind, int last) const {
    return kind == kSky ? kNo : ln(rows_) + (g(last) > 0 ? ln(2) : 0) + (kind == kObject ? ln(range_) : 0);
  }

  double object_on_ground(double mean, double ground) const {
    if (mean > ground + s_.epsilon) return ln(range_ - ground - s_.epsilon) - ln(s_.p_float);
    if (mean < ground - s_.epsilon) return ln(ground - s_.epsilon) - ln(s_.p_sunk);
    return ln(2 * s_.epsilon) - ln(1 - s_.p_float - s_.p_sunk);
  }

  double object_on_object(double mean, double lower) const {
    const double gap =
        lower == 0 ? 0
                   : std::min(lower / 3, lower - kFocalBaseline / (kFocalBaseline / lower + s_.depth_gap));
    if (mean > lower + gap) return ln(range_ - lower - gap) - ln(s_.p_order);
    return mean < lower - gap ? ln(lower - gap) - ln(1 - s_.p_order) : kNo;
  }

  double above(int kind, int first, double mean) const {
    const double ground = g(first - 1);
    const double lower = means_[first - 1];
    std::array<double, 3> prior = {-ln(0.3), -ln(0.3), kNo};
    if (kind == kSky) prior = {ground < 1 ? 0 : kNo, lower >= s_.epsilon ? ln(2) : kNo, kNo};
    if (kind == kObject) {
      prior = {-ln(0.7) + object_on_ground(mean, std::max(0.0, ground)),
               (ground > 0 ? -ln(0.7) : ln(2)) + object_on_object(mean, lower),
               mean > s_.epsilon ? ln(range_ - s_.epsilon) : kNo};
    }
    double least = kNo;
    for (const int below : {kGround, kObject, kSky})
      least = std::min(least, best_[first - 1][below] + prior[below]);
    return ln(rows_ - first) + least;
  }

  Grid<float> column_;
  int rows_;
  GroundPlane plane_;
  StixelSettings s_;
  int range_;
  std::vector<std::array<double, 3>> best_;
  std::vector<double> means_;
};

/// Runs of ground, object and sky with noise, in whole sixteenths of a pixel.
Grid<float> random_stixel_column(Random& random, const GroundPlane& plane, bool with_holes) {
  Grid<float> column(1, random.between(1, 40));
  int kind = 0;
  float level = 0;
  column.each_pixel([&](int x, int y) {
    if (random.between(0, 6) == 0) {
      kind = random.between(0, 2);
      level = static_cast<float>(random.between(0, 40));
    }
    const float exact = std::array{0.0F, plane.at(0, static_cast<float>(y) - kTestCamera.cy), level}[kind];
    column(x, y) = std::max(
        0.0F, std::round(16 * exact + static_cast<float>(kind == 0 ? 0 : random.between(-20, 20))) / 16);
    if (with_holes && random.between(0, 5) == 0) column(x, y) = kInvalidDisparity;
  });
  return column;
}

/// Sky, then a box of disparity 20 from `box_top` down to the ground, which has a slope of 0.25 from row 40.
Grid<float> box_on_road(int width, int height, int box_top) {
  Grid<float> map(width, height);
  map.each_pixel([&](int x, int y) {
    map(x, y) = y < box_top ? 0 : std::max(20.0F, 0.25F * static_cast<float>(y - 40));
  });
  return map;
}

}  // namespace

class StixelsTest : public DeviceTest {
  Q_OBJECT

  Image<float> even_worth(const Grid<float>& map, float worth) {
    Grid<float> grid(map.width, map.height);
    std::ranges::fill(grid.values, worth);
    return to_image(device(), grid);
  }

  /// "sky 0-29, object 30-120 at 20.0, …" from the top, for one column.
  QString describe(const Grid<float>& map, int column, const std::optional<GroundPlane>& plane,
                   const StixelSettings& settings = {}) {
    const StixelColumns result = segment_columns(device(), to_image(device(), map), even_worth(map, 1), 1024,
                                                 {100, 0.5F, 0, 40}, plane, settings);
    const Grid<Segment> segments = to_grid(result.segments);
    QStringList parts;
    for (int i = 0; i < result.counts.download()[column]; ++i) {
      const Segment s = segments(i, column);
      parts << QString::asprintf("%s %d-%d", std::array{"ground", "object", "sky"}[static_cast<int>(s.kind)],
                                 map.height - 1 - s.last, map.height - 1 - s.first) +
                   (s.kind == StixelClass::Object ? QString::asprintf(" at %.0f", s.disparity) : "");
    }
    return parts.join(", ");
  }

 private slots:
  void a_box_on_the_road_by_hand() {
    const GroundPlane road{0.25F, 0, 0};
    QCOMPARE(describe(box_on_road(13, 200, 30), 2, road), "sky 0-29, object 30-120 at 20, ground 121-199");
    for (const int height : {2000, 3200}) {
      QCOMPARE(describe(box_on_road(1, height, 30), 0, road),
               "sky 0-29, object 30-120 at 20, ground 121-" + QString::number(height - 1));
    }
  }

  void noise_beneath_the_road_at_the_left_border_is_no_object() {
    Grid<float> map = box_on_road(100, 200, 30);
    map.each_pixel([&](int x, int y) { map(x, y) = y >= 160 ? 8 : map(x, y); });
    QCOMPARE(describe(map, 0, GroundPlane{0.25F, 0, 0}), "sky 0-29, object 30-120 at 20, ground 121-199");
    VERIFY_CONTAINS(describe(map, 19, GroundPlane{0.25F, 0, 0}), "160-199 at 8");
  }

  void free_space_ends_where_the_ground_is_not_seen() {
    Grid<float> map = box_on_road(100, 200, 30);
    map.each_pixel([&](int x, int y) { map(x, y) = y >= 150 && y <= 180 ? kInvalidDisparity : map(x, y); });
    // On row 180 the road has a disparity of 35, at which the 31 rows are 0.44 m.
    const GroundPlane road{0.25F, 0, 0};
    QCOMPARE(describe(map, 19, road),
             "sky 0-29, object 30-120 at 20, ground 121-149, object 150-180 at 35, ground 181-199");
    QCOMPARE(describe(map, 19, road, {.blind_height = 0.5F}),
             "sky 0-29, object 30-120 at 20, ground 121-199");
  }

  void evidence_by_hand() {
    // The picture is plain above row 40, but for a stripe that cuts rows 28 to 39 off from the top.
    Grid<uint16_t> grey(16, 60);
    grey.each_pixel([&](int x, int y) { grey(x, y) = (y >= 40 && x % 4 < 2) || y / 4 == 5 ? 100 : 30000; });
    Grid<uint8_t> classes(16, 60);
    classes.each_pixel([&](int x, int y) { classes(x, y) = x == 0 ? kMismatched : kConsistent; });
    const auto worth_with = [&](const Image<float>& confidence) {
      return to_grid(weigh_evidence(device(),
                                    {to_image(device(), grey), to_image(device(), classes), confidence},
                                    {100, 0.5F, 0, 40}, GroundPlane{0.25F, 0, 0}, {.guess_worth = 0.25F}));
    };
    const Grid<float> worth = worth_with({});
    QCOMPARE(worth(8, 19), kOpenSky);
    QCOMPARE(worth(8, 21), 1.0F);
    QCOMPARE(worth(8, 32), 0.25F);
    QCOMPARE(worth(8, 50), 1.0F);
    QCOMPARE(worth(0, 50), 0.25F);
    QCOMPARE(worth_with(even_worth(worth, 0.5F))(0, 50), 0.625F);
  }

  void the_sky_winds_around_walls_across_the_words_of_its_mask() {
    // The taller picture's masks are too large for a GPU's shared memory.
    for (const int height : {200, 5000}) {
      // Under a roof with a gap on the right, the sky must go left, up behind one wall and down behind
      // another.
      Grid<uint16_t> grey(520, height);
      grey.each_pixel([&](int x, int y) {
        const bool is_roof = y / 4 == 4 && x < 480;
        const bool is_hanging = x / 4 == 100 && y >= 16 && y < 160;
        const bool is_standing = x / 4 == 50 && y >= 60;
        const bool is_whole = x / 4 == 10 && y >= 16;
        grey(x, y) = is_roof || is_hanging || is_standing || is_whole ? 100 : 30000;
      });
      const Grid<float> worth = to_grid(weigh_evidence(
          device(), {to_image(device(), grey), all_consistent(device(), grey.width, height), {}},
          {100, 0.5F, 0, static_cast<float>(height)}, GroundPlane{0.25F, 0, 0}, {}));
      QCOMPARE(worth(300, 40), kOpenSky);
      QCOMPARE(worth(100, height - 1), kOpenSky);
      QCOMPARE(worth(16, 100), EvidenceSettings().guess_worth);
    }
  }

  void both_devices_find_the_same_segments() {
    Device cpu({.choice = DeviceChoice::Cpu, .threads = 1});
    for (unsigned seed = 0; seed < 12; ++seed) {
      Random random(seed);
      const GroundPlane plane{0.2F, 0.01F, random.one_of({-3.0F, 4.3F})};
      // Short runs and a heavy data term put many segments into each of the GPU's bands of rows.
      const StixelSettings settings{.width = 1, .data_weight = random.one_of({0.15F, 10.0F})};
      Grid<float> map(5, random.one_of({32, 33, 375, 600}));
      for (size_t filled = 0; filled < map.values.size();) {
        for (const float value : random_stixel_column(random, plane, seed % 2 == 0).values) {
          if (filled < map.values.size()) map(filled / map.height, filled % map.height) = value;
          ++filled;
        }
      }
      Grid<float> worth(map.width, map.height);
      std::ranges::fill(worth.values, 1.0F);
      const auto segments_on = [&](Device& where) {
        const StixelColumns result = segment_columns(where, to_image(where, map), to_image(where, worth), 300,
                                                     kTestCamera, plane, settings);
        std::vector<float> numbers = result.costs.download();
        for (const Segment& s : result.segments.download()) {
          numbers.insert(numbers.end(), {static_cast<float>(s.first), static_cast<float>(s.last),
                                         static_cast<float>(s.kind), s.disparity, s.height});
        }
        return numbers;
      };
      QVERIFY2(segments_on(device()) == segments_on(cpu), qPrintable(QString("seed %1").arg(seed)));
    }
  }

  void without_ground_there_are_objects_and_sky() {
    QCOMPARE(describe(box_on_road(5, 100, 30), 0, std::nullopt), "sky 0-29, object 30-99 at 20");
    Grid<float> far_wall(1, 200);
    far_wall.each_pixel([&](int x, int y) { far_wall(x, y) = y < 100 ? 0 : 2.9F; });
    QCOMPARE(describe(far_wall, 0, std::nullopt), "sky 0-99, object 100-199 at 3");
    QCOMPARE(describe({{7}}, 0, std::nullopt), "object 0-0 at 7");
  }

  void a_row_is_reduced_by_its_mean_or_median_after_the_margin() {
    const Grid<float> row{{90, 2, kInvalidDisparity, 25, 3}};
    QCOMPARE(describe(row, 0, std::nullopt, {.margin = 1}), "object 0-0 at 10");
    QCOMPARE(describe(row, 0, std::nullopt, {.margin = 1, .median = true}), "object 0-0 at 3");
    QCOMPARE(describe(row, 1, std::nullopt, {.width = 4}), "object 0-0 at 3");
  }

  void the_programme_finds_the_plain_references_cost() {
    for (unsigned seed = 0; seed < 300; ++seed) {
      Random random(seed);
      const GroundPlane plane{random.one_of({0.37F, 1.13F}), 0, random.one_of({-0.1F, 4.3F, 61.7F})};
      const StixelSettings settings{.margin = 99,
                                    .thickness = random.one_of({0.0F, 0.1F}),
                                    .data_weight = random.one_of({0.15F, 1.0F, 3.0F})};
      const Grid<float> column = random_stixel_column(random, plane, seed % 3 == 0);
      Grid<float> map(100, column.height);
      column.each_pixel([&](int /*x*/, int y) { map(99, y) = column(0, y); });
      // Half the worth and twice the weight cancel, but for holes, which have no worth.
      const float worth = seed % 3 == 0 ? 1 : 0.5F;
      StixelSettings doubled = settings;
      doubled.data_weight /= worth;
      const float cost = segment_columns(device(), to_image(device(), map), even_worth(map, worth), 64,
                                         kTestCamera, plane, doubled)
                             .costs.download()[0];
      const double expected = PlainStixels(column, 64, plane, settings).least_cost();
      QVERIFY2(std::abs(cost - expected) < 2e-3,
               qPrintable(QString("seed %1: %2 for %3").arg(seed).arg(cost).arg(expected)));
    }
  }

  void pose_by_hand() {
    const GroundPose level = pose_of({0.25F, 0, 0}, kTestCamera);
    QCOMPARE(level.height, 2.0);
    const GroundPose tilted = pose_of({0.25F, 0.25F, 25}, kTestCamera);
    QCOMPARE(tilted.pitch, 45.0);
    QCOMPARE(tilted.roll, 45.0);
    QCOMPARE(plane_of(tilted, kTestCamera).c, 25.0F);
  }

  void the_fit_finds_a_rolled_road_among_obstacles_or_none() {
    const StixelCamera camera{300, 0.5F, 200, 80, 7};
    const GroundPlane road = plane_of({1.4, 2, -3}, camera);
    Random random(1);
    Grid<float> map(400, 200);
    map.each_pixel([&](int x, int y) {
      const float ground = road.at(static_cast<float>(x) - camera.cx, static_cast<float>(y) - camera.cy);
      map(x, y) = (x < 180 ? 60 : ground + static_cast<float>(random.between(-5, 5)) / 10) - camera.doffs;
    });
    const OutlierMap trusted = all_consistent(device(), map.width, map.height);
    const GroundPose pose =
        pose_of(fit_ground(device(), to_image(device(), map), trusted, camera).value(), camera);
    QVERIFY(std::abs(pose.height - 1.4) < 0.01 && std::abs(pose.pitch - 2) < 0.1 &&
            std::abs(pose.roll + 3) < 0.1);

    for (const float flat : {30.0F, kInvalidDisparity}) {
      std::ranges::fill(map.values, flat);
      QVERIFY(!fit_ground(device(), to_image(device(), map), trusted, camera));
    }
  }
};

VERGENCE_SUITE(StixelsTest, "stixels");

}  // namespace vergence::test

#include "stixels_test.moc"
