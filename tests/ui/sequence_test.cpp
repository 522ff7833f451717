#include <QSignalSpy>

#include "app/synthetic/street.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/panels/frame_slider.h"

namespace vergence::test {

class SequenceTest : public QObject {
  Q_OBJECT

  /// The numbers of the frames as they come on screen.
  struct Watcher : QObject {
    explicit Watcher(WindowDriver& user) {
      connect(&user.workbench, &Workbench::shown_changed, this, [this, &user] {
        if (frames.empty() || frames.back() != shown_frame(user)) frames.push_back(shown_frame(user));
      });
    }

    std::vector<int> frames;
  };

  static int shown_frame(WindowDriver& user) { return std::stoi(user.result().pair->files.front().stem()); }

  static void play_to_the_end(WindowDriver& user) {
    user.click("loop");
    user.press(Qt::Key_Space);
    QTRY_VERIFY_WITH_TIMEOUT(!user.playhead().is_playing(), kPatience);
    user.settle();
  }

 private slots:
  void playback_matches_the_next_frame_ahead_of_its_turn() {
    WindowDriver user;
    user.drop({user.street(8)});
    const std::thread::id in_turn = user.result().thread;
    int ahead = 0;
    const QObject watching;
    connect(
        &user.workbench, &Workbench::matched, &watching,
        [&](const SharedFrame&, const SharedResult& result) { ahead += result->thread != in_turn ? 1 : 0; });
    play_to_the_end(user);
    QVERIFY(ahead > 0);
    QCOMPARE(shown_frame(user), 7);
    Device device;
    QVERIFY(same_pixels(user.result().disparity,
                        Pipeline(device).match(user.result().pair, user.parameters())->disparity));
  }

  void the_timeline_steps_and_scrubs() {
    WindowDriver user;
    QVERIFY(!user.control<QWidget>("timeline").isVisible());
    user.drop({user.street(5)});
    QVERIFY(user.control<QWidget>("timeline").isVisible());
    user.press(Qt::Key_Period);
    user.click("next_frame");
    QCOMPARE(shown_frame(user), 2);
    QCOMPARE(user.label("frame_number"), "3 of 5");
    QCOMPARE(user.label("frame_name"), "000002");
    QCOMPARE(user.workbench.shown()->evaluation->truth->files.disparity.filename(), "000002.pfm");
    user.press(Qt::Key_Comma);
    QCOMPARE(shown_frame(user), 1);

    auto& slider = user.control<FrameSlider>("frame_slider");
    {
      SliderDrag drag(slider);
      drag.move_by(slider.x_of(3) - slider.x_of(1));
      user.settle();
      QCOMPARE(shown_frame(user), 3);
    }
    QTest::mouseClick(&slider, Qt::LeftButton, {}, {slider.x_of(0), slider.height() / 2});
    user.settle();
    QCOMPARE(shown_frame(user), 0);
    QVERIFY(!user.playhead().is_scrubbing());
    user.drop({user.left, user.right});
    QVERIFY(!user.control<QWidget>("timeline").isVisible());
  }

  void playback_loops_in_steady_colours_while_sliders_work() {
    WindowDriver user;
    user.drop({user.street(3)});
    const ValueRange colors = user.workbench.shown()->color_range;
    const Watcher seen(user);
    const QSignalSpy checks(&user.workbench.input_checker(), &InputChecker::findings_changed);
    user.press(Qt::Key_Space);
    QTRY_VERIFY_WITH_TIMEOUT(seen.frames.size() >= 4, kPatience);
    QCOMPARE(std::vector(seen.frames.begin(), seen.frames.begin() + 4), (std::vector{1, 2, 0, 1}));
    QTest::keyClick(&user.control_of<QSlider>("filter.median"), Qt::Key_Right);
    QTRY_COMPARE_WITH_TIMEOUT(user.result().parameters.integer(keys::kFilterMedian), 7, kPatience);
    QVERIFY(user.playhead().is_playing());
    QCOMPARE(user.control<QSlider>("frame_slider").value(), shown_frame(user));
    QCOMPARE(user.label("frame_name").toInt(), shown_frame(user));
    QVERIFY(user.workbench.shown()->settings.style.locked_range == colors);
    user.press(Qt::Key_Space);
    QVERIFY(!user.playhead().is_playing());
    QCOMPARE(checks.size(), 0);
  }

  void playback_waits_for_each_frame_to_be_shown() {
    const Scratch folder;
    write_street(folder / "street", {64, 32}, 4);
    Playhead playhead;
    playhead.reset(*open_source({folder / "street"}), 0, {});
    playhead.set_playing(true);
    QVERIFY(!QTest::qWaitFor([&] { return playhead.position() != 1; }, 400));
    playhead.note_shown(1);
    QTRY_COMPARE(playhead.position(), 2U);
  }

  void a_frame_that_cannot_be_read_is_marked_and_skipped() {
    WindowDriver user;
    const Path street = user.street(5);
    write_file(street / "left/000000.png", "damaged");
    write_file(street / "right/000003.png", "damaged");
    user.drop({street});
    QCOMPARE(shown_frame(user), 1);
    const Watcher seen(user);
    play_to_the_end(user);
    QCOMPARE(seen.frames, (std::vector{2, 4}));
    VERIFY_CONTAINS(user.banner(), "right/000003.png");
    auto& slider = user.control<FrameSlider>("frame_slider");
    QCOMPARE(slider.grab().toImage().pixel(slider.x_of(3), slider.height() / 2), qRgb(226, 62, 48));
    user.press(Qt::Key_Comma);
    QCOMPARE(shown_frame(user), 2);
  }

  void ten_thousand_frames_open_and_play_without_being_kept() {
    WindowDriver user;
    user.drop({user.long_street(10'000)});
    QCOMPARE(user.label("frame_number"), "1 of 10000");
    std::vector<std::weak_ptr<const StereoPair>> pairs;
    const QObject watching;
    connect(&user.workbench, &Workbench::shown_changed, &watching,
            [&] { pairs.emplace_back(user.result().pair); });
    user.press(Qt::Key_Space);
    QTRY_VERIFY_WITH_TIMEOUT(pairs.size() >= 30, kPatience);
    user.press(QKeySequence("Esc"));
    QVERIFY(std::ranges::count_if(pairs, [](const auto& pair) { return !pair.expired(); }) <= 12);
    user.press(QKeySequence("Ctrl+End"));
    QCOMPARE(shown_frame(user), 9999);
  }

  void a_new_input_brings_its_range_and_is_matched_once() {
    WindowDriver user({}, RangePolicy::Default);
    QVERIFY(user.parameters().range() == estimate_range(*user.result().pair).range);
    user.type_value("sgm.p1", "11");
    const QSignalSpy results(&user.workbench, &Workbench::shown_changed);
    user.drop({user.street(2)});
    QCOMPARE(results.size(), 1);
    const std::optional<DisparityRange> given = user.workbench.input().frame()->rig->stated_range;
    QVERIFY(user.result().parameters.range() == given);
    user.press(QKeySequence("Ctrl+Z"));
    QVERIFY2(user.parameters().range() == given, "Undoing another change leaves the range alone.");

    user.type_value("range.count", "200");
    user.trigger("Find Range");
    const OpenFrame& frame = *user.workbench.input().frame();
    QVERIFY(user.result().parameters.range() == frame.input->range_for(frame, RangePolicy::Automatic)->range);
    user.press(QKeySequence("Ctrl+Z"));
    QCOMPARE(user.parameters().range().count, 200);
  }

  void a_frame_that_outgrows_the_sequence_gets_the_range_that_batch_gives_it() {
    WindowDriver user({}, RangePolicy::Default);
    for (const char* side : {"clip/left", "clip/right"}) make_folder(user.folder / side);
    for (int index = 0; index < 12; ++index) {
      const ImagePair views = shifted_noise({200, 90}, index == 1 ? 40 : 8);
      user.folder.write_image("clip/left/" + std::to_string(index) + ".png", views.left);
      user.folder.write_image("clip/right/" + std::to_string(index) + ".png", views.right);
    }
    user.drop({user.folder / "clip"});
    const DisparityRange shared = user.result().parameters.range();
    QVERIFY(shared.max() < 30);
    user.click("next_frame");
    QCOMPARE(std::round(user.result().disparity(45, 120)), 40);
    user.click("next_frame");
    QVERIFY(user.result().parameters.range() == shared);
  }

  void unrelated_scenes_have_their_own_ranges_until_the_user_sets_one() {
    WindowDriver user({}, RangePolicy::Default);
    for (const auto& [scene, disparity] : {std::pair{"scenes/far/", 5}, std::pair{"scenes/near/", 40}}) {
      std::filesystem::create_directories(user.folder / scene);
      const cv::Mat picture = sample_crop().left;
      user.folder.write_image(scene + std::string("im0.png"), picture.colRange(0, 200));
      user.folder.write_image(scene + std::string("im1.png"), picture.colRange(disparity, 200 + disparity));
    }
    user.drop({user.folder / "scenes"});
    QVERIFY(user.result().parameters.range().max() < 40);
    user.press(Qt::Key_Period);
    QVERIFY(user.result().parameters.range().max() >= 40);
    user.type_value("range.count", "77");
    user.press(Qt::Key_Comma);
    QCOMPARE(user.result().parameters.range().count, 77);
  }
};

VERGENCE_SUITE(SequenceTest, "sequence");

}  // namespace vergence::test

#include "sequence_test.moc"
