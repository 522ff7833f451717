#include <algorithm>
#include <cstring>

#include "app/io/image_file.h"
#include "app/source/address.h"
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

  /// Sends the bytes to the first program that connects, and returns all that the source makes of them.
  static std::vector<LivePair> pairs_from(const std::string& bytes) {
    QTcpServer server;
    server.listen(QHostAddress::LocalHost);
    std::vector<LivePair> pairs;
    LiveSource source({{"tcp://127.0.0.1:" + std::to_string(server.serverPort())}, Packing::SideBySide},
                      [&](const LivePair& pair) { pairs.push_back(pair); });
    if (!server.waitForNewConnection(kWait)) return {};
    QTcpSocket* client = server.nextPendingConnection();
    client->write(bytes.data(), std::ssize(bytes));
    client->disconnectFromHost();
    const auto has_ended = [&] {
      const std::string trouble = source.state().trouble;
      return !trouble.empty() && !trouble.ends_with("stalled.");
    };
    if (!QTest::qWaitFor(has_ended, kWait)) return {};
    source.close();
    return pairs;
  }

  static std::string encoded_noise(const QString& encoding) {
    QProcess ffmpeg;
    ffmpeg.start(
        "ffmpeg",
        ("-v error -f lavfi -i testsrc2=256x96:10:3,noise=alls=30:allf=t " + encoding + " -").split(' '));
    ffmpeg.waitForFinished(kWait);
    return ffmpeg.readAllStandardOutput().toStdString();
  }

  static void verify_only_sound_pairs(const std::string& whole, const std::string& lossy, size_t fewest) {
    const std::vector<LivePair> sent = pairs_from(whole);
    QCOMPARE(sent.size(), 30U);
    size_t number = 0;
    size_t kept = 0;
    for (const LivePair& pair : pairs_from(lossy)) {
      number += pair.lost;
      if (pair.views.left.empty()) continue;
      QVERIFY(same_pixels(pair.views.right, sent.at(number++).views.right));
      ++kept;
    }
    QCOMPARE(number, 30U);
    QVERIFY2(kept >= fewest && kept < 30, qPrintable(QString::number(kept)));
  }

 private slots:
  void a_lost_packet_or_frame_costs_only_the_pairs_up_to_the_next_key_frame() {
    for (const QString codec :
         {"libx264 -sc_threshold 0", "libx265 -x265-params log-level=none:pools=none:scenecut=0"}) {
      const std::string whole = encoded_noise("-c:v " + codec + " -g 10 -bf 0 -f mpegts");
      std::vector<size_t> starts;
      for (size_t at = 0; at < whole.size(); at += 188) {
        if (whole[at + 1] == 0x41 && whole[at + 2] == 0) starts.push_back(at);
      }
      QCOMPARE(starts.size(), 30U);
      verify_only_sound_pairs(whole, std::string(whole).erase(starts[10] + 376, 188), 19);
      verify_only_sound_pairs(whole, std::string(whole).erase(starts[14], starts[16] - starts[14]), 22);
    }
  }

  void half_a_jpeg_is_dropped() {
    const std::string whole = encoded_noise("-c:v mjpeg -f mpjpeg");
    const size_t field = whole.find("Content-length: ", whole.size() / 2) + std::strlen("Content-length: ");
    const size_t length = std::stoul(whole.substr(field, 10));
    const size_t start = whole.find("\xFF\xD8", field);
    verify_only_sound_pairs(whole,
                            whole.substr(0, field) + std::to_string(length / 2) + "\r\n\r\n" +
                                whole.substr(start, length / 2) + whole.substr(start + length),
                            29);
  }

  void two_cameras_are_paired_by_their_stamps_through_a_stall_and_a_gap() {
    std::vector<std::tuple<double, size_t, int>> arrivals;
    for (int frame = 0; frame < 60; ++frame) {
      if (frame < 45 || frame > 47) arrivals.emplace_back(0.1 * frame, 0, frame);
      // The right camera starts with a backlog, and stalls from frame 20 to frame 30.
      const int held_until = frame < 3 ? 3 : frame >= 20 && frame < 30 ? 30 : frame;
      arrivals.emplace_back(0.1 * held_until + 0.01, 1, frame);
    }
    std::ranges::sort(arrivals);
    std::array<StreamClock, 2> clocks;
    PicturePairer pairer;
    int pairs = 0;
    uint64_t lost = 0;
    for (const auto& [arrival, side, frame] : arrivals) {
      const PictureTime time = clocks.at(side).place(0.1 * frame + (side == 1 ? 77.03 : 0), arrival);
      for (const LivePair& pair : pairer.add(side, {plain(frame), time})) {
        lost += pair.lost;
        if (pair.views.left.empty()) continue;
        QCOMPARE(pair.views.left.data[0], pair.views.right.data[0]);
        ++pairs;
      }
    }
    QCOMPARE(pairs, 57);
    QCOMPARE(lost, 3U);
  }

  void a_device_is_asked_for_a_mode_that_it_has() {
    const std::vector<DeviceMode> offer = {{"YUYV", {320, 120}, 30},
                                           {"MJPG", {320, 120}, 30},
                                           {"YUYV", {640, 240}, 5},
                                           {"MJPG", {640, 240}, 29.97},
                                           {"Y8I", {848, 480}, 30}};
    const auto chosen = [&](const CameraMode& wanted, bool is_bus_full = false) {
      const CameraMode mode = choose_mode(offer, wanted, is_bus_full);
      return mode.size + " " + mode.rate + " " + mode.pixel_format;
    };
    QCOMPARE(chosen({}), "320x120 30 yuyv422");
    QCOMPARE(chosen({}, true), "320x120 30 mjpeg");
    QCOMPARE(chosen({"640x240", "30"}), "640x240 29.97 mjpeg");
    QCOMPARE(chosen({"640x240", "", "YUYV"}), "640x240 5 yuyv422");
    VERIFY_CONTAINS(error_of([&] { chosen({"640x240", "60"}); }), "640x240 at 5 Hz in YUYV");
    VERIFY_CONTAINS(error_of([&] { chosen({"848x480"}); }), "Only Y8I holds both views");
    VERIFY_CONTAINS(error_of([&] { check_camera_mode({"big"}); }), "not as 'big'");
    VERIFY_CONTAINS(device_error_text(-ENOSPC).c_str(), "USB bus is full");
  }

  void a_camera_with_one_view_is_not_cut_in_two() {
    const ImagePair views = sample_crop();
    cv::Mat both;
    cv::vconcat(views.left, views.right, both);
    QVERIFY(ViewSplitter({}).packing_of(both) == Packing::TopBottom);
    QVERIFY(!ViewSplitter({}).packing_of(views.left));
    QVERIFY(ViewSplitter(Packing::SideBySide).packing_of(views.left) == Packing::SideBySide);
    CameraServer camera;
    const LiveSource source({{camera.address()}});
    camera.send(plain(1));
    QTRY_VERIFY_WITH_TIMEOUT(source.state().trouble.find("only one view") != std::string::npos, kWait);
    QCOMPARE(source.state().pairs, 0U);
  }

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
    QVERIFY(source.describe(0).time_s == time_s);
    const DescribedPair newest = source.read_described(0);
    QVERIFY(newest.info.time_s > time_s);
    QCOMPARE(level_of(newest.pair->left), 21);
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
    const LiveSource source({{left.address(), right.address()}}, [&](const LivePair& pair) {
      stale_pairs += !pair.views.left.empty() && pair.views.left.data[0] == 1 ? 1 : 0;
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
    for (const std::string address :
         {"rtsp://me:Made@Up@nvr.test/a?channel=2",
          "rtsp://nvr.test/a/user=me_password=Made_Up_channel=2_x.sdp",
          "rtsp://nvr.test/a/user=me&password=Made@Up&channel=2",
          "rtsp://nvr.test/a?channel=2&loginpas=Made@Up", "rtsp://nvr.test/a;pwd=MadeUp;channel=2",
          "rtsp://nvr.test/a?p=MadeUp&channel=2"}) {
      QCOMPARE(public_address(address), "rtsp://nvr.test/a?channel=2");
      VERIFY_CONTAINS(error_of([&] { open_source({address}); }),
                      "'rtsp://nvr.test/a?channel=2' is an address");
    }
    VERIFY_CONTAINS(error_of([&] { read_image("http://me:MadeUp@nvr.test/a.png"); }),
                    "Cannot read an address");
    QVERIFY(camera_name("rtsp://nvr.test/a?eye=1") != camera_name("rtsp://nvr.test/a?eye=2"));
    QCOMPARE(camera_name("rtsp://nvr.test/a?token=MadeUp"), "rtsp://nvr.test/a");
    VERIFY_CONTAINS(error_of([&] { check_live_address("rtp://127.0.0.1:5004"); }), "bare RTP");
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
    const ProgramRun run =
        run_program("vergence-cli", {"record", camera.address, "-o", folder / "take", "--seconds", "2",
                                     "--wait", "4", "--layout", "side-by-side"});
    QCOMPARE(run.status, 1);
    VERIFY_CONTAINS(run.error, "No pictures come from");
    VERIFY_CONTAINS(run.out, "Recorded 3 pairs");
  }
};

VERGENCE_SUITE(LiveTest, "live");

}  // namespace vergence::test

#include "live_test.moc"
