#include "app/io/image_file.h"
#include "app/source/live/live_source.h"
#include "tests/support/camera_server.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

namespace vergence::test {

class LiveTest : public QObject {
  Q_OBJECT

  static constexpr int kWait = 60'000;

  static cv::Mat plain(int level) { return cv::Mat1b(48, 64, static_cast<uint8_t>(level)); }
  static int level_of(const HostPicture& view) { return view.to_bgr()(0, 0)[0]; }

  /// FFmpeg as a camera, on a port of the loopback address that was free a moment ago.
  struct FfmpegCamera {
    FfmpegCamera(const Path& frames, const QString& encoding) {
      process.start("ffmpeg", QStringList{"-v", "error", "-i", QString::fromStdString(frames)} +
                                  encoding.split(' ') +
                                  QStringList{QString::fromStdString(address) + "?listen"});
    }
    FfmpegCamera(const FfmpegCamera&) = delete;
    FfmpegCamera& operator=(const FfmpegCamera&) = delete;
    ~FfmpegCamera() {
      process.kill();
      process.waitForFinished();
    }

    std::string address = CameraServer().address();
    QProcess process;
  };

 private slots:
  void only_the_newest_pair_is_kept() {
    CameraServer camera;
    LiveSource source({{camera.address()}});
    for (int level = 1; level <= 20; ++level) camera.send(ImagePair{plain(level), plain(100 + level)});
    QTRY_COMPARE_WITH_TIMEOUT(source.state().pairs, 20U, kWait);
    QCOMPARE(level_of(source.read(0)->left), 20);
    QCOMPARE(level_of(source.read(0)->right), 120);

    const double time_s = source.describe(0).time_s.value_or(NAN);
    source.set_frozen(true);
    camera.send(ImagePair{plain(21), plain(121)});
    QTRY_COMPARE_WITH_TIMEOUT(source.state().pairs, 21U, kWait);
    QCOMPARE(level_of(source.read(0)->left), 20);
    QVERIFY(source.describe(0).time_s == time_s);
    source.set_frozen(false);
    QVERIFY(source.describe(0).time_s > time_s);
    QCOMPARE(level_of(source.read(0)->left), 21);
  }

  void a_camera_that_stalls_or_is_unplugged_is_reported_and_resumes() {
    CameraServer camera;
    const LiveSource source({{camera.address()}});
    camera.send(ImagePair{plain(1), plain(1)});
    QTRY_VERIFY_WITH_TIMEOUT(source.state().pairs == 1 && source.state().trouble.ends_with("it has stalled."),
                             kWait);
    camera.send(ImagePair{plain(2), plain(2)});
    QTRY_VERIFY_WITH_TIMEOUT(source.state().pairs == 2 && source.state().trouble.empty(), kWait);
    camera.unplug();
    QTRY_VERIFY_WITH_TIMEOUT(source.state().trouble.ends_with("the stream has ended."), kWait);
    camera.send(ImagePair{plain(3), plain(3)});
    QTRY_VERIFY_WITH_TIMEOUT(source.state().pairs == 3 && source.state().trouble.empty(), kWait);
    QCOMPARE(level_of(source.read(0)->left), 3);
  }

  void two_cameras_pair_only_pictures_that_arrive_together() {
    CameraServer left;
    CameraServer right;
    std::atomic<int> stale_pairs = 0;
    const LiveSource source({{left.address(), right.address()}}, [&](const StoredViews& views) {
      stale_pairs += views.left.data[0] == 1 ? 1 : 0;
    });
    left.send(plain(1));
    QTRY_VERIFY_WITH_TIMEOUT(source.state().trouble.find(left.address()) != std::string::npos, kWait);
    QCOMPARE(source.state().pairs, 0U);
    const auto send_both = [&] {
      right.send(plain(9));
      left.send(plain(8));
      return source.state().pairs > 0;
    };
    QTRY_VERIFY_WITH_TIMEOUT(send_both(), kWait);
    QCOMPARE(level_of(source.read(0)->right), 9);
    QCOMPARE(stale_pairs.load(), 0);
  }

  void files_are_no_cameras_and_secrets_are_not_shown() {
    for (const char* address : {"clip.mp4", "file:///tmp/clip.mp4", "concat:a|b"})
      VERIFY_CONTAINS(error_of([&] { check_live_address(address); }), "is no live source");
    QCOMPARE(public_address("rtsp://me:p@s/s@camera.test:554/main?token=1"), "rtsp://camera.test:554/main");
  }

  void a_recording_is_lossless_and_opens_as_a_sequence() {
    const Scratch folder;
    std::vector<ImagePair> pairs;
    for (int i = 0; i < 6; ++i) {
      cv::Mat both;
      pairs.push_back(shifted_noise({96, 64}, 2 + i));
      cv::hconcat(pairs.back().left, pairs.back().right, both);
      folder.write_image(std::to_string(i) + ".png", both);
    }
    const FfmpegCamera camera(folder / "%d.png", "-c:v ffv1 -f nut");
    const std::vector<std::string> words = {"record", camera.address, "-o", folder / "take", "--frames",
                                            "5",      "--wait",       "60", "--json"};
    QJsonObject report = run_program("vergence-cli", words).json();
    QVERIFY(report.take("notices").isArray());
    QCOMPARE(report, (QJsonObject{{"frames", 5}, {"dropped", 0}}));
    const SharedSource source = open_source({folder / "take"});
    QVERIFY(source->is_sequence && source->size() == 5);
    for (size_t i = 0; i < 5; ++i)
      QVERIFY(same_pixels(read_image(source->describe(i).files[1]), pairs[i].right));
    VERIFY_CONTAINS(run_program("vergence-cli", words).error, "a new or an empty folder");
  }

  void a_recording_that_falls_short_says_so_and_keeps_what_came() {
    const Scratch folder;
    for (int i = 0; i < 3; ++i)
      folder.write_image(std::to_string(i) + ".png", shifted_noise({192, 64}, i).left);
    const FfmpegCamera camera(folder / "%d.png", "-c:v mpeg4 -f mpegts");
    const ProgramRun run = run_program(
        "vergence-cli", {"record", camera.address, "-o", folder / "take", "--frames", "9", "--wait", "4"});
    QCOMPARE(run.status, 1);
    VERIFY_CONTAINS(run.error, "No pictures come from");
    VERIFY_CONTAINS(run.out, "Recorded 3 pairs");
  }
};

VERGENCE_SUITE(LiveTest, "live");

}  // namespace vergence::test

#include "live_test.moc"
