#include <QJsonArray>
#include <QTest>

#include "app/io/pfm_file.h"
#include "app/params/parameter_file.h"
#include "app/source/source.h"
#include "app/source/video_writer.h"
#include "tests/app/superres_clips.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

namespace vergence::test {

class CliSuperresTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  std::vector<cv::Mat> frames_ = DriftingClip(5, {300, 150}, cv::IMREAD_COLOR).small();

  Path write_folder(const std::string& name, const std::vector<cv::Mat>& frames) const {
    std::filesystem::create_directories(scratch_ / name);
    for (size_t k = 0; k < frames.size(); ++k)
      scratch_.write_image(name + "/f" + std::to_string(8 + k) + ".png", frames[k]);
    return scratch_ / name;
  }

  ProgramRun superres(std::vector<std::string> arguments, const std::string& output) const {
    arguments.insert(arguments.begin(), "superres");
    arguments.insert(arguments.end(), {"-o", scratch_ / output, "--json"});
    return run_program("vergence-cli", arguments);
  }

  cv::Mat image_from(const std::vector<std::string>& arguments) const {
    std::filesystem::remove(scratch_ / "out.png");
    superres(arguments, "out.png");
    return cv::imread(scratch_ / "out.png", cv::IMREAD_UNCHANGED);
  }

 private slots:
  void files_a_folder_and_either_camera_give_one_result() {
    const Path folder = write_folder("clip", frames_);
    const cv::Mat expected = image_from({folder, "--scale", "3"});
    QCOMPARE(expected.size(), cv::Size(240, 180));
    QVERIFY(
        same_pixels(image_from({folder / "f8.png", folder / "f9.png", folder / "f10.png", folder / "f11.png",
                                folder / "f12.png", "--set", "superres.scale=3", "--reference", "2"}),
                    expected));
    write_folder("rig/left", DriftingClip(5, {296, 150}, cv::IMREAD_COLOR).small());
    write_folder("rig/right", frames_);
    QVERIFY(same_pixels(image_from({scratch_ / "rig", "--camera", "right", "--scale", "3"}), expected));
    QVERIFY(same_pixels(image_from({scratch_ / "rig/right", "--scale", "3"}), expected));
    QVERIFY(!same_pixels(image_from({scratch_ / "rig", "--scale", "3"}), expected));
  }

  void a_plain_video_gives_every_frame() {
    VideoWriter video(scratch_ / "clip.avi", 10);
    for (const cv::Mat& frame : frames_) video.add(frame);
    video.commit();
    const ProgramRun run = superres({scratch_ / "clip.avi", "--reference", "all", "--method", "btv"}, "all");
    QCOMPARE(run.json()["done"].toInt(), 5);
    QVERIFY(same_pixels(cv::imread(scratch_ / "all/000004.png"),
                        image_from({scratch_ / "clip.avi", "--reference", "4", "--method", "btv"})));
  }

  void all_frames_go_into_a_video() {
    QCOMPARE(superres({write_folder("film", frames_), "--reference", "all"}, "film.mp4").json()["done"], 5);
    const SharedSource video = open_single_view({scratch_ / "film.mp4"});
    QCOMPARE(video->size(), 5U);
    const cv::Mat last = image_from({scratch_ / "film", "--reference", "4"});
    QCOMPARE_GT(cv::PSNR(video->read(4)->left.to_bgr(), last), 30);
  }

  void deep_outputs_keep_the_units_and_the_colours() {
    const std::vector<cv::Mat> twelve_bits(2, cv::Mat(20, 20, CV_16UC3, cv::Scalar(400, 2000, 4000)));
    const Path folder = write_folder("deep", twelve_bits);
    const std::vector<std::string> files = {folder / "f8.png", folder / "f9.png", "--bits", "16"};
    QCOMPARE(image_from(files).at<cv::Vec3w>(9, 9), cv::Vec3w(400, 2000, 4000));
    QCOMPARE(superres(files, "deep.pfm").status, 0);
    const cv::Mat3f red_first = decode_pfm("", read_file(scratch_ / "deep.pfm"));
    QCOMPARE(cv::Vec3i(red_first(9, 9) * 65535), cv::Vec3i(4000, 2000, 400));
  }

  void a_path_in_a_parameter_file_starts_at_that_file() {
    const Parameters parameters =
        read_parameter_file(scratch_.write("p.json", R"({"version": 1, "superres.motion_file": "m.txt"})"))
            .parameters;
    QCOMPARE(parameters.text(keys::kSuperresMotionFile), (scratch_ / "m.txt").string());
    QCOMPARE(read_parameter_file(scratch_.write("q.json", encode_parameters(parameters))).parameters,
             parameters);
  }

  void mistakes_are_named_and_nothing_is_lost() {
    const Path folder = write_folder("mixed", {frames_[0], frames_[1], frames_[2].t()});
    QVERIFY(superres({folder, "--layout", "single"}, "a.png").error.contains("f10.png' is 60×80"));
    const Path good = write_folder("good", frames_);
    QVERIFY(superres({good, "--scale", "8", "--memory", "16"}, "a.png").error.contains("640×480 needs"));
    QVERIFY(superres({good}, "a.jpg").error.contains(".png or .pfm"));
    QCOMPARE(superres({good, "--scale", "9"}, "a.png").status, 2);
    QCOMPARE(superres({good, "--reference", "all"}, "good").status, 1);
    QVERIFY(same_pixels(cv::imread(good / "f8.png"), frames_[0]));
    QVERIFY(!std::filesystem::exists(scratch_ / "a.png"));
  }

  void a_damaged_frame_is_named_and_left_out() {
    const Path folder = write_folder("damaged", frames_);
    scratch_.write("damaged/f9.png", "not a picture");
    const ProgramRun run = superres({folder}, "b.png");
    QCOMPARE(run.json()["frames_used"].toArray(), QJsonArray({0, 2, 3, 4}));
    QVERIFY(run.error.contains("Left out frame 1. Cannot read") && run.error.contains("f9.png"));
    QCOMPARE(superres({folder, "--reference", "1"}, "c.png").status, 1);
  }

  void the_benchmark_times_an_iteration() {
    const QJsonObject report = run_program("vergence-cli", {"bench", "superres", "--size", "48x40",
                                                            "--method", "btv", "--runs", "1", "--json"})
                                   .json();
    QCOMPARE(report["frames"].toInt(), 9);
    QCOMPARE(report["iteration_ms"].toDouble() * 20, report["total_ms"].toDouble());
    QVERIFY(report.contains("stages") && report["peak_mib"].toDouble() > 0);
  }
};

VERGENCE_SUITE(CliSuperresTest, "cli_superres");

}  // namespace vergence::test

#include "cli_superres_test.moc"
