#include <thread>

#include "app/io/image_file.h"
#include "app/library/vergence.h"
#include "tests/app/input_check_scenes.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class LibraryTest : public QObject {
  Q_OBJECT

  static PixelRows rows_of(const cv::Mat& image) {
    return {image.data, image.cols, image.rows, image.channels(), image.step};
  }

  static QString runtime_error_of(const std::function<void()>& work) {
    try {
      work();
    } catch (const std::runtime_error& failure) {
      return failure.what();
    }
    return "no failure";
  }

 private slots:
  void notices_can_be_read_while_another_thread_matches() {
    const ImagePair views = sample_crop();
    const cv::Mat lower = moved_view(views.right, {0, 4});
    const auto pixels = [](const cv::Mat& image) {
      return Pixels{image.data, image.cols, image.rows, image.channels()};
    };
    const std::array images = {views.left.clone(), lower.clone()};
    StereoMatcher matcher("cpu");
    matcher.rectify(pixels(images[0]), pixels(images[1]));
    const std::vector<std::string>& before = matcher.notices();
    const std::jthread other([&] { matcher.super_resolve({pixels(images[0])}); });
    while (matcher.notices() == before) std::this_thread::yield();
    VERIFY_CONTAINS(QString::fromStdString(before.back()), "rows did not line up");
  }

  void submitted_pairs_are_received_in_order() {
    StereoMatcher matcher;
    matcher.set("range.count", "16");
    matcher.set_input_check(false);
    for (const int disparity : {3, 9, 6}) {
      const ImagePair views = shifted_noise({80, 40}, disparity);
      const std::array images = {views.left.clone(), views.right.clone()};
      matcher.submit({images[0].data, 80, 40}, {images[1].data, 80, 40});
    }
    VERIFY_CONTAINS(runtime_error_of([&] { matcher.load_preset("bp"); }), "submitted pairs first");
    for (const int disparity : {3, 9})
      QCOMPARE(cvRound(matcher.receive().disparity().values<float>()[20 * 80 + 50]), disparity);
    matcher.discard_submitted();
    QCOMPARE(runtime_error_of([&] { matcher.receive(); }), "No pair has been submitted.");
  }

  void matrices_and_camera_info_give_the_camera_back() {
    const ImagePair views = shifted_noise({320, 240}, 10);
    const std::array images = {views.left.clone(), views.right.clone()};
    const std::array<double, 9> k = {200, 0, 300, 0, 200, 220, 0, 0, 1};
    const auto info = [&](double tx) {
      return CameraInfo{.width = 640,
                        .height = 480,
                        .k = k,
                        .p = {200, 0, 300, tx, 0, 200, 220, 0, 0, 0, 1, 0},
                        .roi = {140, 100, 320, 240}};
    };
    const std::array<double, 9> cropped = {200, 0, 160, 0, 200, 120, 0, 0, 1};
    for (const ViewOptions& options :
         {ViewOptions{.camera_info = {{info(0), info(-20)}}},
          ViewOptions{.matrices = {{.size = {320, 240}, .k1 = cropped, .k2 = cropped, .t = {-0.1, 0, 0}}}}}) {
      StereoMatcher matcher("cpu");
      matcher.set_view_options(options);
      const StereoResult result =
          matcher.run({images[0].data, 320, 240}, {images[1].data, 320, 240}, nullptr, 12.5);
      const RectifiedCamera camera = result.camera().value();
      QCOMPARE(cv::Vec4d(camera.fx, camera.cx, camera.cy, camera.baseline_m), cv::Vec4d(200, 160, 120, 0.1));
      QVERIFY(std::abs(result.depth().values<float>()[120 * 320 + 160] - 2) < 0.05);
      QCOMPARE(result.time_s(), 12.5);
    }
  }

  void files_and_pixels_give_the_map_of_the_command_line() {
    const Scratch folder;
    const ImagePair views = sample_crop();
    const Path left = folder.write_image("l.png", views.left);
    const Path right = folder.write_image("r.png", views.right);
    QCOMPARE(run_program("vergence-cli", {"match", left, right, "--preset", "bp", "--set", "bp.levels=3",
                                          "-o", folder / "cli.pfm"})
                 .status,
             0);

    StereoMatcher matcher;
    matcher.set("filter.median", "5");
    matcher.load_preset("bp");
    matcher.set("bp.levels", "3");
    matcher.match(left, right).save(folder / "files.pfm");
    matcher.match(rows_of(views.left), rows_of(views.right)).save(folder / "pixels.pfm");
    QVERIFY(read_file(folder / "files.pfm") == read_file(folder / "cli.pfm"));
    QVERIFY(read_file(folder / "pixels.pfm") == read_file(folder / "cli.pfm"));
  }

  void a_range_that_is_set_holds_for_rows_with_gaps() {
    const ImagePair views = shifted_noise({120, 48}, 6);
    const cv::Rect part(0, 0, 100, 40);
    StereoMatcher matcher("cpu");
    QCOMPARE(matcher.device(), "CPU");
    matcher.set("refine.subpixel", "false");
    matcher.set("range.count", "16");
    const Disparities map = matcher.match(rows_of(views.left(part)), rows_of(views.right(part)));
    QCOMPARE(cv::Size(map.width, map.height), part.size());
    QCOMPARE(map.values.at(20 * 100 + 50), 6.0F);
    QCOMPARE(map.outliers.at(20 * 100 + 50), 255);
    matcher.set("range.min", "10");
    QVERIFY(matcher.match(rows_of(views.left), rows_of(views.right)).values.at(20 * 120 + 50) >= 10);
  }

  void pixels_go_through_the_input_check() {
    const cv::Mat left = read_image(kSampleFolder / "im0.png");
    const cv::Mat right = read_image(kSampleFolder / "im1.png");
    StereoMatcher matcher;
    VERIFY_CONTAINS(runtime_error_of([&] { matcher.match(rows_of(right), rows_of(left)); }), "swapped");
    matcher.match(rows_of(left.rowRange(3, 400)), rows_of(right.rowRange(0, 397)));
    VERIFY_CONTAINS(QString::fromStdString(matcher.notices().at(0)), "rows");
    matcher.set_input_check(false);
    QCOMPARE(matcher.match(rows_of(right), rows_of(left)).width, left.cols);
  }

  void a_parameter_files_corrections_apply_to_pixels() {
    const Scratch folder;
    const ImagePair views = sample_crop();
    StereoMatcher matcher;
    const Disparities in_order = matcher.match(rows_of(views.left), rows_of(views.right));
    matcher.load_preset(folder.write("p.json", R"({"version": 1, "corrections": {"swap": true}})"));
    QVERIFY(matcher.match(rows_of(views.right), rows_of(views.left)).values == in_order.values);
    VERIFY_CONTAINS(QString::fromStdString(matcher.notices().at(0)), "swap");
  }

  void a_result_has_metres_stixels_and_scores() {
    const ImagePair views = shifted_noise({120, 48}, 6, CV_16UC1);
    StereoMatcher matcher;
    matcher.set("refine.subpixel", "false");
    matcher.set("range.count", "16");
    matcher.set_view_options({.focal = 600, .baseline = 0.1});
    const StereoResult result = matcher.run({views.left.data, 120, 48, 1, PixelType::UInt16},
                                            {views.right.data, 120, 48, 1, PixelType::UInt16});
    constexpr size_t kPixel = 20 * 120 + 90;
    QCOMPARE(result.depth().values<float>()[kPixel], 10.0F);
    QCOMPARE(result.points().values<float>()[3 * kPixel], (90 - 59.5F) / 60);
    QVERIFY(result.confidence().values<float>()[kPixel] > 0.5F);
    QCOMPARE(result.stixels().back().distance_m, 10.0F);
    const cv::Mat1f truth(48, 120, 7.5F);
    const MapScores scores =
        TrueDisparity({truth.data, 120, 48, 1, PixelType::Float32}).score(result.disparity());
    QCOMPARE(std::round(scores.all.at("bad_1")), 100);
    QCOMPARE(std::round(scores.all.at("bad_2")), 0);
  }

  void a_clip_is_rebuilt_unless_the_work_is_stopped() {
    const cv::Mat1b frame(16, 20, 100);
    const std::vector<Pixels> clip(3, {frame.data, 20, 16});
    StereoMatcher matcher;
    matcher.set("superres.scale", "3");
    const Pixels sharp = matcher.super_resolve(clip);
    QCOMPARE(cv::Size(sharp.width, sharp.height), cv::Size(60, 48));
    QCOMPARE(sharp.values<uint8_t>()[1000], 100);
    matcher.set_stop_check([] { return true; });
    VERIFY_CONTAINS(runtime_error_of([&] { matcher.super_resolve(clip); }), "stopped");
  }

  void failures_are_sentences() {
    const Scratch folder;
    const cv::Mat1b image(8, 8, 100);
    StereoMatcher matcher;
    VERIFY_CONTAINS(runtime_error_of([] { const StereoMatcher other("gpu"); }), "auto, cuda or cpu");
    VERIFY_CONTAINS(runtime_error_of([&] { matcher.set("sgm.p3", "1"); }), "sgm.p3");
    VERIFY_CONTAINS(runtime_error_of([&] { matcher.load_preset("best"); }), "neither a file nor a preset");
    VERIFY_CONTAINS(runtime_error_of([&] { matcher.match(folder / "l.png", folder / "r.png"); }), "l.png");
    VERIFY_CONTAINS(runtime_error_of([&] {
                      matcher.match(rows_of(image), {nullptr, 8, 8});
                    }),
                    "right view: it has no pixels");
    VERIFY_CONTAINS(runtime_error_of([&] {
                      matcher.match(rows_of(image), {image.data, 4, 8, 2});
                    }),
                    "1 or 3 channels");
    VERIFY_CONTAINS(runtime_error_of([&] {
                      matcher.match(rows_of(image), {image.data, 8, 8, 1, 7});
                    }),
                    "stride");
    VERIFY_CONTAINS(runtime_error_of([&] {
                      matcher.match(rows_of(image), {image.data, 4, 8});
                    }),
                    "same size");
    VERIFY_CONTAINS(runtime_error_of([&] { Disparities{2, 2, {1}}.save(folder / "d.pfm"); }), "do not fill");
    QVERIFY(folder.names().isEmpty());
  }
};

VERGENCE_SUITE(LibraryTest, "library");

}  // namespace vergence::test

#include "library_test.moc"
