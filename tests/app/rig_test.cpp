#include "app/camera/depth_file.h"
#include "app/camera/rectify.h"
#include "tests/app/wall_rig.h"
#include "tests/support/suite.h"

namespace vergence::test {

class RigTest : public QObject {
  Q_OBJECT

  static RawRig rig_with(const std::vector<double>& terms, bool is_fisheye = false,
                         const cv::Vec3d& rotation = {0.02, -0.03, 0.02}) {
    return {{{200, 0, 158, 0, 200, 121, 0, 0, 1}, terms, is_fisheye},
            {{200, 0, 164, 0, 200, 121, 0, 0, 1}, terms, is_fisheye},
            rotation_of(rotation),
            {-0.2, 0, 0}};
  }

  static RawRig parallel_rig() { return rig_with({0, 0, 0, 0, 0}, false, {}); }

  InputOptions options_for(const RawRig& rig, const std::function<void(cv::FileStorage&)>& add = {}) const {
    cv::FileStorage file(folder_ / "rig.yml", cv::FileStorage::WRITE);
    file << "K1" << rig.left.matrix << "D1" << rig.left.distortion << "K2" << rig.right.matrix << "D2"
         << rig.right.distortion << "R" << rig.rotation << "T" << rig.translation;
    if (add) add(file);
    return {.camera = {.calibration = {folder_ / "rig.yml"}}};
  }

  static Frame frame_of(const ImagePair& views, const InputOptions& options) {
    return open_input(views.pair(), options)->frame(0);
  }

  static QString warnings_of(const Frame& frame) {
    QStringList ids;
    for (const Finding& finding : frame.rig->findings) {
      if (finding.severity != Severity::Info) ids << finding.id.c_str();
    }
    return ids.join(' ');
  }

  static bool has_true_depth(const Frame& frame) { return std::abs(depth_ratio(frame) - 1) < 0.015; }

  static QString refusal_of_metres(const Frame& frame) {
    return error_of([&] { require_geometry(*frame.pair, "z.pfm"); });
  }

  Scratch folder_;

 private slots:
  void no_row_shift_hides_that_a_camera_was_knocked() {
    const RawRig calibrated = rig_with({-0.1, 0, 0, 0, 0});
    RawRig knocked = calibrated;
    knocked.rotation = rotation_of({0.015, 0.01, 0}) * calibrated.rotation;
    InputOptions options = options_for(calibrated);
    const Frame frame = frame_of(wall_seen_by(knocked), options);
    QCOMPARE(warnings_of(frame), "contradicted_calibration");
    QVERIFY(std::abs(frame.pair->corrections.shift) > 2);
    VERIFY_CONTAINS(refusal_of_metres(frame), "contradict the calibration");

    options.corrections = {.shift = frame.pair->corrections.shift, .shift_is_given = true};
    QVERIFY(!frame_of(wall_seen_by(knocked), options).pair->geometry);
    options.corrections = {.check = false};
    const Frame unchecked = frame_of(wall_seen_by(knocked), options);
    QVERIFY(unchecked.pair->geometry && warnings_of(unchecked) == "stale_calibration");
  }

  void a_drift_is_not_taken_for_views_that_are_rectified_already() {
    // The raw rows line up best, but if they were taken as rectified, the wall would be 2.9 m away.
    const Frame frame =
        frame_of(wall_seen_by(parallel_rig()), options_for(rig_with({0, 0, 0, 0, 0}, false, {0.004, 0, 0})));
    QVERIFY(frame.rig->is_resampled && !frame.pair->geometry);
  }

  void rectified_views_have_metres_only_with_their_own_camera() {
    const RawRig rig = rig_with({-0.2, 0.05, 0, 0, 0});
    const Lens rectified{{170, 0, 160, 0, 170, 120, 0, 0, 1}, {}};
    const ImagePair views = wall_seen_by({rectified, rectified, cv::Matx33d::eye(), rig.translation});
    const Frame unknown = frame_of(views, options_for(rig));
    QVERIFY(!unknown.rig->is_resampled);
    VERIFY_CONTAINS(refusal_of_metres(unknown), "add P1 and P2");

    const Frame stated =
        frame_of(views, options_for(rig, [](cv::FileStorage& file) {
                   file << "Q" << cv::Matx44d(1, 0, 0, -160, 0, 1, 0, -120, 0, 0, 0, 170, 0, 0, 5, 0);
                 }));
    QVERIFY(!stated.rig->is_resampled && has_true_depth(stated));
  }

  void the_rows_settle_four_terms_and_a_plain_picture_does_not() {
    for (const RawRig& rig :
         {rig_with({0.02, -0.01, 0.002, 0.001}, true), rig_with({-0.2, 0.05, 0.002, 0.001})}) {
      const Frame frame = frame_of(wall_seen_by(rig), options_for(rig));
      QCOMPARE(QString::fromStdString(frame.rig->rectification).contains("fisheye"), rig.left.is_fisheye);
      QCOMPARE(warnings_of(frame), "");
      QVERIFY(has_true_depth(frame));
      VERIFY_CONTAINS(refusal_of_metres(frame_of(wall_seen_by(rig, cv::Mat1b(9, 9, 99)), options_for(rig))),
                      "distortion_model");
    }
  }

  void two_readings_that_fit_and_differ_give_no_metres() {
    // MATLAB's terms leave open whether the rotation is transposed, and one about the vertical axis moves no
    // row.
    RawRig rig = rig_with({-0.1, 0, 0, 0, 0}, false, {0, 0.001, 0});
    rig.translation[0] = -0.05;
    const std::string text =
        R"({"K1": [200, 0, 159, 0, 200, 122, 0, 0, 1], "RadialDistortion1": [-0.1, 0], "T": [-0.05, 0, 0],
        "K2": [200, 0, 165, 0, 200, 122, 0, 0, 1], "RadialDistortion2": [-0.1, 0], "R": [0, 0.001, 0]})";
    ImagePair views = wall_seen_by(rig);
    cv::RNG random(2);
    for (cv::Mat* view : {&views.left, &views.right}) {
      cv::Mat1s noise(kWallImage);
      random.fill(noise, cv::RNG::NORMAL, 0, 12);
      cv::add(*view, noise, *view, cv::noArray(), CV_8U);
    }
    const Frame frame = frame_of(views, {.camera = {{folder_.write("matlab.json", text)}}});
    QCOMPARE(warnings_of(frame), "ambiguous_calibration");
    VERIFY_CONTAINS(refusal_of_metres(frame), "transposed");
  }

  void the_rows_tell_an_off_centre_lens_from_a_resizing() {
    RawRig rig = rig_with({-0.1, 0, 0, 0, 0}, false, {0, 0.01, 0.02});
    rig.left.matrix += cv::Matx33d(0, 0, 18, 0, 0, 22, 0, 0, 0);
    rig.right.matrix += cv::Matx33d(0, 0, 18, 0, 0, 6, 0, 0, 0);
    QVERIFY(has_true_depth(frame_of(wall_seen_by(rig), options_for(rig))));
    RawRig resized = rig;
    for (Lens* lens : {&resized.left, &resized.right})
      lens->matrix = cv::Matx33d::diag({0.9, 0.9, 1}) * lens->matrix;
    VERIFY_CONTAINS(refusal_of_metres(frame_of(wall_seen_by(resized), options_for(rig))), "image_width");
  }

  void the_cameras_may_have_two_sizes() {
    const RawRig rig = rig_with({-0.1, 0, 0, 0, 0});
    ImagePair views = wall_seen_by(rig);
    cv::resize(views.right, views.right, {}, 2, 2, cv::INTER_CUBIC);
    VERIFY_CONTAINS(error_of([&] { frame_of(views, options_for(rig)); }), "the same size");
    RawRig stated = rig;
    stated.right.matrix = cv::Matx33d(2, 0, 0.5, 0, 2, 0.5, 0, 0, 1) * rig.right.matrix;
    QVERIFY(has_true_depth(frame_of(views, options_for(stated, [](cv::FileStorage& file) {
                                      file << "size1" << kWallImage << "size2" << kWallImage * 2;
                                    }))));
  }

  void a_vertical_rig_gets_its_columns_lined_up() {
    RawRig rig = rig_with({-0.2, 0.05, 0, 0, 0});
    rig.translation = {0, -0.2, 0};
    const Frame frame = frame_of(wall_seen_by(rig), options_for(rig));
    QCOMPARE(warnings_of(frame), "");
    QVERIFY(frame.pair->is_vertical && has_true_depth(frame));
  }

  void a_scene_beyond_infinity_has_no_metres() {
    RawRig wrong = parallel_rig();
    wrong.right.matrix(0, 2) -= 25;
    InputOptions options = options_for(wrong);
    options.corrections.order_is_given = true;
    VERIFY_CONTAINS(refusal_of_metres(frame_of(wall_seen_by(parallel_rig()), options)), "beyond infinity");
  }

  void only_d_plus_doffs_must_be_positive() {
    const ImagePair views = shifted_noise(kWallImage, -10);
    const Path file = folder_.write(
        "calib.txt", "cam0=[200 0 140; 0 200 120; 0 0 1]\ndoffs=30\nbaseline=100\nwidth=320\nheight=240");
    const Frame frame = frame_of(views, {.camera = {{file}}});
    QCOMPARE(warnings_of(frame), "");
    QCOMPARE(frame.pair->geometry.value().depth_of(-10), 1.0F);
  }

  void a_rig_that_is_upside_down_is_swapped() {
    ImagePair views =
        wall_seen_by({parallel_rig().left, parallel_rig().left, cv::Matx33d::eye(), {-0.2, 0, 0}});
    for (cv::Mat* view : {&views.left, &views.right}) cv::flip(*view, *view, -1);
    QCOMPARE(warnings_of(frame_of(views, {.camera = {.focal_px = 200, .baseline = 0.2}})), "swapped");
  }

  void a_chessboard_is_no_evidence_against_its_calibration() {
    cv::Mat1b board(800, 800, 128);
    for (int square = 0; square < 100; ++square)
      board(cv::Rect(340 + square % 10 * 12, 350 + square / 10 * 12, 12, 12)) =
          (square + square / 10) % 2 == 0 ? 30 : 230;
    cv::GaussianBlur(board, board, {}, 0.8);
    for (const double roll : {0.0, 0.03, -0.05}) {
      const RawRig rig = rig_with({-0.1, 0, 0, 0, 0}, false, {0.02, 0.01, roll});
      const Frame frame = frame_of(wall_seen_by(rig, board), options_for(rig));
      QCOMPARE(warnings_of(frame), "");
      QVERIFY(frame.pair->geometry && frame.pair->corrections.shift == 0);
    }
  }

  void features_cannot_rectify_two_different_lenses() {
    RawRig rig = rig_with({-0.2, 0.03, 0, 0, 0});
    rig.right.distortion[0] = 0.2;
    VERIFY_CONTAINS(
        error_of([&] { frame_of(wall_seen_by(rig), {.corrections = {.rectify = Rectify::Features}}); }),
        "rows");
  }

  void metres_wait_for_the_unit() {
    const ImagePair views = shifted_noise(kWallImage, 3);
    RawRig rig = parallel_rig();
    rig.translation = {-120, 0, 0};
    rig.right = rig.left;
    for (InputOptions options :
         {options_for(rig), InputOptions{.camera = {.focal_px = 200, .baseline = 120}}}) {
      const Frame waiting = frame_of(views, options);
      QCOMPARE(waiting.pair->unitless_baseline, 120.0);
      VERIFY_CONTAINS(refusal_of_metres(waiting), "--baseline-unit");
      options.camera.metres_per_unit = 0.001;
      QCOMPARE(frame_of(views, options).pair->geometry.value().depth_of(8), 3.0F);
    }
    QCOMPARE(frame_of(views, {.camera = {.focal_px = 200, .baseline = 10}}).pair->geometry.value().baseline_m,
             10.0);
  }
};

VERGENCE_SUITE(RigTest, "rig");

}  // namespace vergence::test

#include "rig_test.moc"
