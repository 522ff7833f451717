#include "gpu/sequence/agreement.h"
#include "gpu/sequence/steady.h"
#include "gpu/sequence/tracking.h"
#include "tests/gpu/grids.h"
#include "tests/support/device_test.h"
#include "tests/support/suite.h"

namespace vergence::test {

class OverTimeTest : public DeviceTest {
  Q_OBJECT

  static constexpr int kWidth = 163;
  static constexpr int kHeight = 101;

  /// Random waves, of which the pixel (x, y) shows the place (zoom·x + u, zoom·y + v).
  static Grid<uint16_t> waves(double u = 0, double v = 0, double zoom = 1, unsigned seed = 3) {
    Grid<double> sums(kWidth, kHeight);
    Random random(seed);
    for (int wave = 0; wave < 30; ++wave) {
      const double scale = 0.008 / (1 + wave % 5 * 2);
      const double across = random.between(-100, 100) * scale;
      const double down = random.between(-100, 100) * scale;
      sums.each_pixel([&](int x, int y) {
        sums(x, y) += std::sin(across * (zoom * x + u) + down * (zoom * y + v) + wave);
      });
    }
    Grid<uint16_t> grey(kWidth, kHeight);
    grey.each_pixel([&](int x, int y) {
      grey(x, y) = static_cast<uint16_t>(32768 + 1900 * std::clamp(sums(x, y), -17.0, 17.0));
    });
    return grey;
  }
  template <class T>
  static Grid<T> flat(T value) {
    Grid<T> grid(kWidth, kHeight);
    std::ranges::fill(grid.values, value);
    return grid;
  }
  static SequenceFrame frame_of(Device& device, const Grid<uint16_t>& grey, const Grid<float>& map,
                                const Grid<uint8_t>& classes = flat<uint8_t>(kConsistent)) {
    return {make_luma_pyramid(device, to_image(device, grey)), to_image(device, map),
            to_image(device, classes)};
  }
  static StereoHomography shifted(float right, float down, float nearer = 0) {
    StereoHomography shift;
    shift.m[0][3] = right;
    shift.m[1][3] = down;
    shift.m[2][3] = nearer;
    return shift;
  }
  static Grid<float> noisy_map(unsigned seed) {
    Random random(seed);
    Grid<float> map(kWidth, kHeight);
    for (float& value : map.values)
      value = random.between(0, 30) == 0 ? kInvalidDisparity
                                         : 20 + static_cast<float>(random.between(0, 300)) / 97;
    return map;
  }
  static std::vector<PointTrack> tracks_between(Device& device, const Grid<uint16_t>& now,
                                                const Grid<uint16_t>& before,
                                                const TrackingSettings& settings) {
    const SequenceFrame present = frame_of(device, now, flat(10.0F));
    return track_corners(device, present, frame_of(device, before, flat(12.0F)),
                         find_corners(device, present), settings);
  }
  static std::vector<float> steady_noise(Device& device) {
    std::vector<SequenceFrame> frames;
    frames.reserve(4);
    for (int i = 0; i < 4; ++i)
      frames.push_back(frame_of(device, waves(-0.7 * i, 0.3 * i), noisy_map(i + 1)));
    std::vector<EarlierFrame> earlier;
    for (int i = 1; i < 4; ++i)
      earlier.push_back(
          {&frames[i], shifted(-0.7F * static_cast<float>(i), 0.3F * static_cast<float>(i), 0.1F)});
    earlier.back().to_present.m[0][2] = 0.01F;
    return TemporalFilter(device, frames[0], earlier).apply().download();
  }

 private slots:
  void corners_are_followed_to_a_tenth_of_a_pixel() {
    for (const bool is_fine : {false, true}) {
      int found = 0;
      int close = 0;
      for (const PointTrack& track :
           tracks_between(device(), waves(9.3, -4.6), waves(), {.is_fine = is_fine})) {
        if (!track.is_found() || track.now.x < 12 || track.now.x > kWidth - 24 || track.now.y < 16 ||
            track.now.y > kHeight - 12)
          continue;
        ++found;
        close +=
            std::hypot(track.before.x - track.now.x - 9.3, track.before.y - track.now.y + 4.6) < 0.1 ? 1 : 0;
        QCOMPARE(track.now.disparity, 10.0F);
        QCOMPARE(track.before.disparity, 12.0F);
      }
      QVERIFY(found > 80);
      QVERIFY2(close > 0.85 * found, qPrintable(QString("%1 of %2").arg(close).arg(found)));
    }
  }

  void a_prediction_undoes_a_change_of_scale() {
    StereoHomography zoom = shifted(0.6F, -0.5F);
    zoom.m[0][0] = zoom.m[1][1] = 0.85F;
    int close = 0;
    for (const PointTrack& track :
         tracks_between(device(), waves(0, 0, 0.85), waves(), {.levels = 1, .prediction = zoom}))
      close += track.is_found() && std::hypot(track.before.x - 0.85 * track.now.x,
                                              track.before.y - 0.85 * track.now.y) < 0.06
                   ? 1
                   : 0;
    QVERIFY2(close > 130, qPrintable(QString::number(close)));
  }

  void nothing_is_found_on_a_plain_wall() {
    const Grid<uint16_t> wall = flat<uint16_t>(30000);
    QVERIFY(std::ranges::none_of(tracks_between(device(), wall, wall, {}), &PointTrack::is_found));
    QVERIFY(std::ranges::none_of(tracks_between(device(), waves(), wall, {}), &PointTrack::is_found));
  }

  void the_vote_by_hand() {
    Grid<float> present = flat(10.0F);
    Grid<uint8_t> classes = flat<uint8_t>(kConsistent);
    present(20, 20) = present(40, 20) = 30;
    present(60, 20) = present(80, 20) = kInvalidDisparity;
    classes(20, 20) = classes(60, 20) = kMismatched;
    classes(80, 20) = kNoEvidence;
    const SequenceFrame now = frame_of(device(), waves(), present, classes);
    const SequenceFrame first = frame_of(device(), waves(5, 0), flat(10.0F));
    const SequenceFrame second = frame_of(device(), waves(), flat(9.75F));
    const SequenceFrame other = frame_of(device(), flat<uint16_t>(0), flat(10.5F));
    const std::array<EarlierFrame, 3> earlier = {{{&first, shifted(5, 0, 1)}, {&second, {}}, {&other, {}}}};
    const TemporalFilter filter(device(), now, earlier);
    const Grid<float> steady = to_grid(filter.apply());
    QCOMPARE(steady(100, 50), (10 + 11 + 9.75F) / 3);
    QCOMPARE(steady(kWidth - 1, 50), (10 + 11 + 9.75F) / 3);
    QCOMPARE(steady(1, 50), (10 + 9.75F) / 2);
    QCOMPARE(steady(20, 20), (11 + 9.75F) / 2);
    QCOMPARE(steady(40, 20), 30.0F);
    QCOMPARE(steady(60, 20), (11 + 9.75F) / 2);
    QCOMPARE(steady(80, 20), kInvalidDisparity);

    const std::vector<EarlierValue> said = filter.explain(20, 20);
    QCOMPARE(said[0].disparity, 11.0F);
    QCOMPARE(said[0].verdict, EarlierValue::kUsed);
    QCOMPARE(said[2].verdict, EarlierValue::kLooksDifferent);
    QCOMPARE(filter.explain(40, 20)[1].verdict, EarlierValue::kMoved);
    QCOMPARE(filter.explain(1, 50)[0].verdict, EarlierValue::kUnseen);
  }

  void a_surface_that_comes_nearer_without_changing_its_look_does_not_lag() {
    const SequenceFrame now = frame_of(device(), waves(), flat(11.5F));
    const SequenceFrame before = frame_of(device(), waves(), flat(10.0F));
    const std::array<EarlierFrame, 2> earlier = {{{&before, {}}, {&before, {}}}};
    QVERIFY(TemporalFilter(device(), now, earlier).apply().download() == flat(11.5F).values);
  }

  void margins_grow_by_what_the_filter_changed() {
    QCOMPARE(widen_margins(device(), to_image(device(), flat(0.5F)), to_image(device(), flat(10.0F)),
                           to_image(device(), flat(8.75F)))
                 .download()[7],
             1.75F);
  }

  void neither_a_flat_nor_an_empty_map_wins_the_flicker() {
    const Picture left = to_image(device(), waves());
    const Picture right = to_image(device(), waves(6, 0));
    const OutlierMap classes = to_image(device(), flat<uint8_t>(kConsistent));
    const auto flicker = [&](const Grid<float>& now, const Grid<float>& before,
                             const StereoHomography& motion = {}) {
      return measure_flicker(device(), {left, right, false, classes, to_image(device(), now),
                                        to_image(device(), before), motion});
    };
    Grid<float> half = flat(6.0F);
    half.each_pixel([&](int x, int y) { half(x, y) = y < kHeight / 2 ? 7.5F : 6; });
    QCOMPARE(flicker(flat(6.0F), flat(6.9F)).value(), 0.0);
    QCOMPARE(flicker(flat(6.0F), flat(8.0F), shifted(0, 0, 2)).value(), 0.0);
    QCOMPARE(flicker(flat(6.0F), half).value(), 100.0 * 48 / 97);
    QVERIFY(flicker(flat(30.0F), flat(30.0F)).value() > 35);
    QVERIFY(flicker(flat(kInvalidDisparity), flat(kInvalidDisparity)).value() > 80);
    QVERIFY(!flicker(flat(6.0F), flat(6.0F), shifted(150, 0)));
  }

  void still_pixels_kept_their_place_and_their_grey() {
    Grid<float> earlier = flat(10.0F);
    earlier(53, 40) = 11;
    const SequenceFrame now = frame_of(device(), waves(3, 0), flat(10.0F));
    const Grid<uint8_t> still =
        to_grid(mark_still_pixels(device(), now, frame_of(device(), waves(), earlier), shifted(3, 0)));
    QCOMPARE(still(49, 40), 255);
    QCOMPARE(still(50, 40), 0);
    QCOMPARE(still(kWidth - 2, 40), 0);
  }

  void both_devices_give_the_same_bits() {
    Device cpu({DeviceChoice::Cpu, 1});
    QVERIFY(steady_noise(device()) == steady_noise(cpu));
    for (const TrackingSettings& settings : {TrackingSettings{}, TrackingSettings{true, 3, shifted(2, 1)}}) {
      const std::vector<PointTrack> ours = tracks_between(device(), waves(4.4, 2.2, 0.97), waves(), settings);
      const std::vector<PointTrack> theirs = tracks_between(cpu, waves(4.4, 2.2, 0.97), waves(), settings);
      QVERIFY(std::ranges::equal(std::as_bytes(std::span(ours)), std::as_bytes(std::span(theirs))));
    }
  }
};

VERGENCE_SUITE(OverTimeTest, "over_time");

}  // namespace vergence::test

#include "over_time_test.moc"
