#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include <QProcess>
#include <future>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <set>

#include "app/source/video_writer.h"
#include "tests/app/source_fixtures.h"

namespace vergence::test {

class VideoTest : public QObject {
  Q_OBJECT

  /// Eight bars that spell the number in bits, which outlast any compression.
  static cv::Mat3b numbered_frame(size_t number) {
    cv::Mat3b frame(32, 128, cv::Vec3b());
    for (int bit = 0; bit < 8; ++bit)
      frame.colRange(16 * bit, 16 * bit + 16).setTo(cv::Scalar::all((number >> bit & 1) != 0 ? 255 : 0));
    return frame;
  }

  static size_t number_in(const HostPicture& view) {
    size_t number = 0;
    for (int bit = 0; bit < 8; ++bit)
      number |= static_cast<size_t>(view.plane(0)(16, 16 * bit + 8) >> 15) << bit;
    return number;
  }

  static Path numbered_video(const Path& path, size_t frames, size_t first = 0) {
    VideoWriter video(path, 29.97);
    for (size_t i = 0; i < frames; ++i) video.add(numbered_frame(first + i));
    video.commit();
    return path;
  }

  /// Runs the ffmpeg program in the folder, to make files as other tools do.
  static void ffmpeg(const FileTree& tree, const QString& arguments) {
    QProcess process;
    process.setWorkingDirectory((tree / "").c_str());
    process.start("ffmpeg", ("-v error " + arguments).split(' '));
    QVERIFY2(process.waitForFinished(60'000) && process.exitCode() == 0,
             process.readAllStandardError() + qPrintable(process.errorString()));
  }

  /// Returns the frames' numbers, read in an order that jumps both ways, but listed in the order of the
  /// source.
  static std::vector<size_t> numbers_in(const SharedSource& source) {
    std::vector<size_t> numbers(source->size());
    for (size_t turn = 0; turn < numbers.size(); ++turn) {
      const size_t index = (numbers.size() - 1 + turn * 37) % numbers.size();
      numbers[index] = number_in(source->read(index)->left);
    }
    return numbers;
  }

  static std::vector<size_t> counted(size_t first, size_t end) {
    std::vector<size_t> numbers(end - first);
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
  }

 private slots:
  void counts_and_seeks_are_exact_in_any_container() {
    const FileTree tree;
    numbered_video(tree / "in.avi", 60);
    ffmpeg(tree,
           "-i in.avi -pix_fmt yuv420p -c:v libx264 -x264-params keyint=15:scenecut=0:b-adapt=0 all.mp4 "
           "-pix_fmt yuv420p -c:v libx264 -x264-params keyint=10:scenecut=0:b-adapt=0:open-gop=1 open.avi "
           "-pix_fmt yuv420p -c:v mpeg2video -g 9 -bf 2 program.mpg "
           "-vf setpts=(N+3*max(N-30\\,0))/29.97/TB -fps_mode passthrough -c:v libx264 -g 12 slows.mkv");
    ffmpeg(tree,
           "-i all.mp4 -ss 0.66 -i all.mp4 -map 0 -c copy -movflags frag_keyframe fragmented.mp4 -map 0 -c "
           "copy stream.ts "
           "-map 0 -c copy raw.h264 -map 0 -c copy -f flv no_extension -map 1 -c copy trimmed.mp4");
    tree.write("joined.ts", read_file(tree / "stream.ts") + read_file(tree / "stream.ts"));
    for (const char* name :
         {"open.avi", "program.mpg", "slows.mkv", "fragmented.mp4", "stream.ts", "raw.h264", "no_extension"})
      QVERIFY2(numbers_in(open_single_view({tree / name})) == counted(0, 60), name);
    QCOMPARE(numbers_in(open_single_view({tree / "trimmed.mp4"})), counted(20, 60));
    const SharedSource joined = open_single_view({tree / "joined.ts"});
    QCOMPARE(joined->size(), 120U);
    for (const size_t index : {110, 59, 60, 3}) QCOMPARE(number_in(joined->read(index)->left), index % 60);
  }

  void two_videos_pair_by_time() {
    const FileTree tree;
    numbered_video(tree / "in.avi", 20);
    ffmpeg(tree,
           "-i in.avi -vf select=not(eq(n\\,5)) -fps_mode passthrough -c:v libx264 left.mkv "
           "-vf select=gt(n\\,1)*not(eq(n\\,12)) -fps_mode passthrough -c:v ffv1 right.mkv -c:v libx264 "
           "other_clock.ts "
           "-map 0 -map 0 -c copy both.mkv");
    const SharedSource source = open_source({tree / "left.mkv", tree / "right.mkv"});
    QCOMPARE(numbers_in(source),
             (std::vector<size_t>{2, 3, 4, 6, 7, 8, 9, 10, 11, 13, 14, 15, 16, 17, 18, 19}));
    for (size_t i = 0; i < source->size(); ++i)
      QCOMPARE(number_in(source->read(i)->right), number_in(source->read(i)->left));
    VERIFY_CONTAINS(source->notices.at(0).message.c_str(), "frame 0 to 1 and 11.");
    VERIFY_CONTAINS(source->notices.at(1).message.c_str(), "frame 3.");
    QCOMPARE(number_in(open_source({tree / "left.mkv", tree / "other_clock.ts"})->read(5)->right), 6U);
    QCOMPARE(tree.open("both.mkv")->layout, "two videos");
  }

  void stereo_tags_give_the_layout_and_the_order() {
    const FileTree tree;
    tree.write_image("across.png", packed_picture(numbered_frame(1), numbered_frame(2), true));
    tree.write_image("down.png", packed_picture(numbered_frame(1), numbered_frame(2), false));
    const QString tagged = " -c:v ffv1 -metadata:s:v stereo_mode=";
    ffmpeg(tree, "-i across.png" + tagged + "left_right lr.mkv" + tagged + "right_left rl.mkv" + tagged +
                     "row_interleaved_lr rows.mkv");
    ffmpeg(tree,
           "-i down.png" + tagged + "top_bottom tb.mkv" + tagged +
               "bottom_top bt.mkv -pix_fmt yuv420p -c:v libx264 -x264-params frame-packing=4 in_stream.mp4");
    for (const auto& [name, left] :
         {std::pair("lr.mkv", 1U), {"rl.mkv", 2U}, {"tb.mkv", 1U}, {"bt.mkv", 2U}, {"in_stream.mp4", 1U}}) {
      const SharedSource source = tree.open(name);
      QVERIFY2(source->is_ordered_by_format, name);
      QCOMPARE(number_in(source->read(0)->left), left);
      QCOMPARE(number_in(source->read(0)->right), 3 - left);
    }
    QCOMPARE(number_in(tree.open("rl.mkv", "side-by-side")->read(0)->left), 1U);
    VERIFY_CONTAINS(error_of([&] { tree.open("rows.mkv"); }),
                    "rows.mkv': its stereo tag says 'interleaved lines'");
  }

  void frames_have_the_times_of_their_stamps() {
    const FileTree tree;
    numbered_video(tree / "in.avi", 4);
    ffmpeg(tree,
           "-i in.avi -vf settb=1/1000,setpts=(2+N*N)/TB -fps_mode passthrough -enc_time_base 1/1000 -c:v "
           "ffv1 a.mkv -c:v libx264 raw.h264");
    QCOMPARE(open_single_view({tree / "a.mkv"})->describe(3).time_s.value_or(0), 11.0);
    QCOMPARE(open_source({tree / "a.mkv", tree / "a.mkv"})->describe(1).time_s.value_or(0), 3.0);
    QVERIFY(!open_single_view({tree / "raw.h264"})->describe(3).time_s);
  }

  void a_portrait_clip_stands_upright() {
    const FileTree tree;
    cv::Mat3b stored(32, 64, cv::Vec3b());
    stored(cv::Rect(0, 0, 16, 16)).setTo(cv::Scalar::all(255));
    VideoWriter video(tree / "a.mp4", 10);
    video.add(stored);
    video.commit();
    std::string bytes = read_file(tree / "a.mp4");
    const auto shown_with = [&](const std::array<int, 4>& turn) {
      // The track's header holds a 3×3 matrix in fixed point.
      for (size_t i = 0; i < turn.size(); ++i) {
        const uint32_t value = htonl(turn[i] * 65536);
        bytes.replace(bytes.find("tkhd") + 44 + 4 * (i + i / 2), 4, reinterpret_cast<const char*>(&value), 4);
      }
      return open_single_view({tree.write("b.mp4", bytes)})->read(0)->left.to_bgr();
    };
    for (const auto& [turn, code] : {std::pair{std::array{0, 1, -1, 0}, cv::ROTATE_90_CLOCKWISE},
                                     {{0, -1, 1, 0}, cv::ROTATE_90_COUNTERCLOCKWISE},
                                     {{-1, 0, 0, -1}, cv::ROTATE_180}}) {
      cv::Mat upright;
      cv::rotate(stored, upright, code);
      QCOMPARE_GT(cv::PSNR(shown_with(turn), upright), 30);
    }
  }

  void deep_values_are_kept() {
    const FileTree tree;
    cv::Mat_<uint16_t> ramp(16, 1024);
    for (int x = 0; x < ramp.cols; ++x) ramp.col(x).setTo(64 * x + 63);
    tree.write_image("ramp.png", ramp);
    ffmpeg(tree, "-i ramp.png -c:v ffv1 sixteen.mkv -c:v ffv1 -pix_fmt yuv420p10le ten.mkv");
    QVERIFY(same_pixels(open_single_view({tree / "sixteen.mkv"})->read(0)->left.planes, ramp));
    const cv::Mat_<uint16_t> green = open_single_view({tree / "ten.mkv"})->read(0)->left.plane(1);
    QCOMPARE_GT(std::set<uint16_t>(green[0], green[0] + green.cols).size(), 800U);
    QCOMPARE_LT(cv::norm(green, ramp, cv::NORM_INF), 600);
  }

  void a_name_is_no_address_or_pattern() {
    const FileTree tree;
    const Path before = std::filesystem::current_path();
    std::filesystem::current_path(tree / "");
    const auto restore = qScopeGuard([&] { std::filesystem::current_path(before); });
    for (const char* name : {"pipe:0.mp4", "concat:a|b.avi", "take %d [1]*.avi"})
      QCOMPARE(numbers_in(open_single_view({numbered_video(name, 2)})), counted(0, 2));
  }

  void a_playlist_reaches_no_network() {
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    const auto closer = qScopeGuard([&] { close(listener); });
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t length = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    QVERIFY(bind(listener, generic, length) == 0 && listen(listener, 8) == 0 &&
            getsockname(listener, generic, &length) == 0);
    const std::string url = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port)) + "/a.ts";
    const std::string hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + url + "\n#EXT-X-ENDLIST\n";
    const std::string dash =
        "<MPD profiles='urn:mpeg:dash:profile:isoff-on-demand:2011' type='static'><Period><AdaptationSet "
        "contentType='video'>"
        "<Representation><BaseURL>" +
        url + "</BaseURL></Representation></AdaptationSet></Period></MPD>";
    const FileTree tree;
    for (const Path& file : {tree.write("a.m3u8", hls), tree.write("a.mpd", dash),
                             tree.write("b.mp4", "ffconcat version 1.0\nfile " + url + "\n")})
      VERIFY_CONTAINS(error_of([&] { open_single_view({file}); }), "it is a playlist");
    VERIFY_CONTAINS(error_of([&] { open_single_view({tree.write("a.mp4", hls)}); }), "a.mp4");
    pollfd waiting{listener, POLLIN, 0};
    QCOMPARE(poll(&waiting, 1, 0), 0);
  }

  void any_frame_is_the_right_one() {
    const FileTree tree;
    const SharedSource source =
        open_source({numbered_video(tree / "a.mp4", 200), numbered_video(tree / "b.AVI", 203, 7)});
    QCOMPARE(source->size(), 200U);
    QVERIFY(source->is_sequence && source->reads_in_order);
    QVERIFY(std::abs(source->frames_per_second - 29.97) < 0.01);
    VERIFY_CONTAINS(source->notices.at(0).message.c_str(), "frame 200 to 202.");
    QCOMPARE(source->describe(12).name, "000012");
    const auto count_wrong = [&](size_t step) {
      int wrong = 0;
      for (size_t turn = 0; turn < (step == 1 ? 200 : 20); ++turn) {
        const size_t index = turn * step % 200;
        const SharedPair pair = source->read(index);
        if (number_in(pair->left) != index || number_in(pair->right) != index + 7) ++wrong;
      }
      return wrong;
    };
    QCOMPARE(count_wrong(1), 0);
    auto backwards = std::async(std::launch::async, count_wrong, 199);
    QCOMPARE(count_wrong(73), 0);
    QCOMPARE(backwards.get(), 0);
  }

  void a_folder_of_two_videos_opens() {
    const FileTree tree;
    numbered_video(tree / "trip_R.avi", 3, 5);
    numbered_video(tree / "trip_L.avi", 3);
    QCOMPARE(number_in(tree.open()->read(1)->right), 6U);
  }

  void a_packed_video_is_told_after_its_fade_in() {
    const FileTree tree;
    const ImagePair views = sample_crop();
    for (const bool side_by_side : {true, false}) {
      const cv::Mat3b picture = packed_picture(views.left, views.right, side_by_side);
      VideoWriter video(tree / "both.avi", 10);
      for (int i = 0; i < 6; ++i) video.add(i < 2 ? cv::Mat3b(picture * 0) : picture);
      video.commit();
      const SharedSource source = tree.open("both.avi");
      QCOMPARE(source->layout, side_by_side ? "side-by-side video" : "top-bottom video");
      QVERIFY(cv::PSNR(source->read(5)->right.to_bgr(), views.right) > 24);
    }
  }

  void damage_costs_only_its_own_frames() {
    const FileTree tree;
    const Path good = numbered_video(tree / "good.avi", 100);
    std::string bytes = read_file(good);
    std::vector<size_t> starts;
    for (size_t at = 0; (at = bytes.find("\xFF\xD8\xFF", at + 1)) != std::string::npos;) starts.push_back(at);
    QCOMPARE(starts.size(), 100U);
    const size_t length = bytes.find("\xFF\xD9", starts[60]) - starts[60];
    bytes.replace(starts[60], length, length, '\0');
    const SharedSource source = open_source({tree.write("bad.avi", bytes.substr(0, starts[91] - 20)), good});
    QCOMPARE(source->size(), 91U);
    VERIFY_CONTAINS(source->notices.at(0).message.c_str(), "bad.avi' is cut short");
    for (const size_t index : {59, 60, 61, 90, 89, 60, 0, 61}) {
      if (index == 60 || index == 90) {
        VERIFY_CONTAINS(error_of([&] { source->read(index); }), QString("bad.avi': frame %1 is").arg(index));
      } else {
        QCOMPARE(number_in(source->read(index)->left), index);
      }
    }
  }

  void a_cut_video_is_reported() {
    const FileTree tree;
    numbered_video(tree / "in.avi", 60);
    ffmpeg(tree, "-i in.avi -g 10 a.mkv -g 10 -movflags faststart a.mp4 -g 10 -c:v libx264 a.ts");
    for (const std::string name : {"a.mkv", "a.mp4", "a.ts", "in.avi"}) {
      QVERIFY2(open_single_view({tree / name})->notices.empty(), name.c_str());
      const std::string bytes = read_file(tree / name);
      const SharedSource cut =
          open_single_view({tree.write("cut-" + name, bytes.substr(0, bytes.size() * 4 / 5 | 1))});
      QCOMPARE(cut->notices.at(0).id, "cut_short");
      QCOMPARE(number_in(cut->read(5)->left), 5U);
    }
  }

  void frames_that_are_built_on_a_lost_one_are_refused_and_the_others_keep_their_numbers() {
    const FileTree tree;
    numbered_video(tree / "in.avi", 30);
    ffmpeg(tree, "-i in.avi -c:v libx264 -g 10 -bf 0 -sc_threshold 0 whole.mkv");
    ffmpeg(tree, "-i whole.mkv -c copy -bsf:v noise=drop=eq(n\\,14) lossy.mkv");
    const SharedSource source = open_single_view({tree / "lossy.mkv"});
    QCOMPARE(source->size(), 30U);
    VERIFY_CONTAINS(source->notices.at(0).message.c_str(), "frame 14 to 19.");
    for (const size_t index : {13, 20, 29}) QCOMPARE(number_in(source->read(index)->left), index);
    for (const size_t index : {14, 19})
      VERIFY_CONTAINS(error_of([&] { source->read(index); }), "damaged or missing");
  }

  void videos_that_start_apart_are_aligned_or_refused() {
    const FileTree tree;
    cv::Mat3b wall;
    cv::Mat1b noise(96, 900);
    cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
    cv::GaussianBlur(noise, noise, {}, 2);
    cv::normalize(noise, noise, 0, 255, cv::NORM_MINMAX);
    cv::cvtColor(noise, wall, cv::COLOR_GRAY2BGR);
    const auto film = [&](const char* name, int first) {
      VideoWriter video(tree / name, 30);
      cv::RNG dice(2);
      for (int frame = 0, pan = 0; frame < first + 40; ++frame, pan += dice.uniform(0, 6)) {
        if (frame >= first) video.add(wall.colRange(pan, pan + 160));
      }
      video.commit();
      return tree / name;
    };
    const Path early = film("early.avi", 0);
    const Path late = film("late.avi", 10);
    QVERIFY(open_source({early, film("together.avi", 0)})->notices.empty());
    for (const SharedSource& source : {open_source({early, late}), open_source({late, early})}) {
      QCOMPARE(source->size(), 30U);
      QCOMPARE(source->notices.at(0).id, "videos_aligned");
      QVERIFY(same_pixels(source->read(7)->left.planes, source->read(7)->right.planes));
    }
    VERIFY_CONTAINS(error_of([&] {
                      open_source({early, film("apart.avi", 80)});
                    }),
                    "their timing cannot be told");
  }

  void what_is_no_video_gets_a_sentence() {
    const FileTree tree("empty.mp4");
    tree.write("text.mp4", "not a video");
    VERIFY_CONTAINS(error_of([&] { tree.open("text.mp4"); }), "text.mp4': the video is truncated");
    ffmpeg(tree, "-f lavfi -i anullsrc -t 0.1 -c:a pcm_s16le sound.mkv");
    VERIFY_CONTAINS(error_of([&] { tree.open("sound.mkv"); }), "it has no video track");
    std::string unknown = read_file(numbered_video(tree / "a.avi", 1));
    while (unknown.find("MJPG") != std::string::npos) unknown.replace(unknown.find("MJPG"), 4, "QQQQ");
    tree.write("a.avi", unknown);
    VERIFY_CONTAINS(error_of([&] { tree.open("a.avi"); }), "has no decoder for its codec");
    VERIFY_CONTAINS(error_of([&] { tree.open("empty.mp4"); }), "the file is empty");
    VERIFY_CONTAINS(error_of([&] { tree.open("gone.mp4"); }), "no such file");
    VERIFY_CONTAINS(error_of([&] { open_source({tree / "a.png", tree / "text.mp4"}); }), "Only one of");
  }

  void the_first_frame_sets_the_size() {
    const FileTree tree;
    VideoWriter video(tree / "odd.mp4", 10);
    video.add(cv::Mat3b(33, 65, cv::Vec3b(0, 0, 200)));
    video.add(cv::Mat3b(10, 10, cv::Vec3b(200, 0, 0)));
    video.commit();
    const cv::Mat3b second = open_source({tree / "odd.mp4", tree / "odd.mp4"})->read(1)->left.to_bgr();
    QCOMPARE(second.size(), cv::Size(66, 34));
    QVERIFY(second(33, 65)[0] > 180 && second(33, 65)[2] < 20);
  }

  void nothing_changes_without_a_commit() {
    const FileTree tree;
    const Path old = tree.write("old.mp4", "old");
    VideoWriter(old, 10).add(numbered_frame(1));
    VERIFY_CONTAINS(error_of([&] { VideoWriter(old, 10).commit(); }), "no frames");
    VERIFY_CONTAINS(error_of([&] { VideoWriter(old, 0).commit(); }), "frame rate");
    VERIFY_CONTAINS(error_of([&] { VideoWriter(tree / "x.gif", 10).commit(); }), ".mp4 or .avi");
    VERIFY_CONTAINS(error_of([&] { VideoWriter(tree / "gone/x.mp4", 10).commit(); }),
                    "folder does not exist");
    QCOMPARE(read_file(old), "old");
    QCOMPARE(tree.names(), QStringList{"old.mp4"});
  }
};

VERGENCE_SUITE(VideoTest, "video");

}  // namespace vergence::test

#include "video_test.moc"
