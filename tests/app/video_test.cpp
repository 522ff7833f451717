#include <future>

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

 private slots:
  void any_frame_is_the_right_one() {
    const FileTree tree;
    const SharedSource source =
        open_source({numbered_video(tree / "a.mp4", 200), numbered_video(tree / "b.AVI", 203, 7)});
    QCOMPARE(source->size(), 200U);
    QVERIFY(source->is_sequence && source->reads_in_order);
    QVERIFY(std::abs(source->frames_per_second - 29.97) < 0.01);
    VERIFY_CONTAINS(source->notices.at(0).c_str(), "has 203");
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
    const SharedSource source = open_source({tree.write("bad.avi", bytes.substr(0, starts[90] - 8)), good});
    for (const size_t index : {59, 60, 61, 95, 89, 60, 0, 61}) {
      if (index == 60 || index == 95) {
        VERIFY_CONTAINS(error_of([&] { source->read(index); }), QString("bad.avi': frame %1 is").arg(index));
      } else {
        QCOMPARE(number_in(source->read(index)->left), index);
      }
    }
  }

  void what_is_no_video_gets_a_sentence() {
    const FileTree tree("empty.mp4");
    tree.write("text.mp4", "not a video");
    VERIFY_CONTAINS(error_of([&] { tree.open("text.mp4"); }), "text.mp4': the video is truncated");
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
