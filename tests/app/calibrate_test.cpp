#include <opencv2/calib3d.hpp>

#include "app/calibrate/poses.h"
#include "app/camera/lens.h"
#include "app/jobs/calibrate.h"
#include "app/jobs/open.h"
#include "tests/support/posters.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

namespace vergence::test {

class CalibrateTest : public QObject {
  Q_OBJECT

  static inline const Board kChessboard{{9, 6}, 0.025};
  Scratch folder_;
  std::vector<ImagePair> photographs_;
  BoardPairs boards_;

  static std::vector<ImagePair> photographs_of(const Board& board, const RawRig& rig,
                                               const std::vector<cv::Affine3d>& poses) {
    PosterCamera camera(rig);
    const Poster poster = poster_of(board);
    std::vector<ImagePair> pairs(poses.size());
    std::ranges::transform(poses, pairs.begin(),
                           [&](const cv::Affine3d& pose) { return camera.photograph(poster, pose); });
    return pairs;
  }

  static BoardPairs boards_in(const std::vector<ImagePair>& pairs, const Board& board) {
    BoardPairs boards{kRigImage, {}};
    for (const ImagePair& pair : pairs)
      boards.pairs.push_back(
          look_for_board(open_input(pair.pair(), {.corrections = {.check = false}})->frame(0), board));
    return boards;
  }

  /// A board that is waved about, of which the right camera shows each moment `lag_s` late.
  static BoardPairs filmed(double lag_s, double interval_s) {
    const auto pose_at = [](double t) {
      const double distance = 0.55 + 0.08 * std::sin(0.31 * t);
      return cv::Affine3d(
          cv::Vec3d(0.45 * std::sin(0.7 * t), 0.45 * std::sin(0.53 * t + 1), 0.2 * std::sin(0.4 * t)),
          {0.04 + 0.18 * distance * std::sin(0.9 * t), 0.15 * distance * std::sin(0.67 * t + 2), distance});
    };
    PosterCamera camera(pinhole_rig());
    const Poster poster = poster_of(kChessboard);
    std::vector<ImagePair> pairs;
    for (int i = 0; i < 24; ++i) {
      const double t = 8 + i * interval_s;
      pairs.push_back(
          {camera.photograph(poster, pose_at(t)).left, camera.photograph(poster, pose_at(t - lag_s)).right});
    }
    return boards_in(pairs, kChessboard);
  }

  static bool has_true_baseline(double metres) { return std::abs(metres / kRigBaseline - 1) < 0.003; }

  ProgramRun calibrate(std::vector<std::string> more) const {
    more.insert(more.begin(), {"calibrate", folder_ / "boards", "--board", "9x6", "--square", "0.025"});
    return run_program("vergence-cli", more);
  }

 private slots:
  void initTestCase() {
    photographs_ = photographs_of(kChessboard, pinhole_rig(), varied_poses(12, 0.5));
    boards_ = boards_in(photographs_, kChessboard);
    QCOMPARE(boards_.observations().size(), 12U);
    for (const char* side : {"boards/left", "boards/right"}) make_folder(folder_ / side);
    for (size_t i = 0; i < photographs_.size(); ++i) {
      folder_.write_image("boards/left/" + std::to_string(i) + ".png", photographs_[i].left);
      folder_.write_image("boards/right/" + std::to_string(i) + ".png", photographs_[i].right);
    }
  }

  void a_pinhole_rig_is_measured_and_saved_for_us_opencv_and_ros() {
    const Scratch out;
    const ProgramRun run = calibrate({"-o", out / "rig.yaml", "--ros", out / "ros", "--json"});
    const QJsonObject report = run.json();
    QVERIFY2(run.status == 0, qPrintable(run.error));
    QCOMPARE(report["model"].toString(), "pinhole");
    QCOMPARE(report["pairs_used"].toInt(), 12);
    QVERIFY2(has_true_baseline(report["baseline_m"].toDouble()), qPrintable(run.out));
    QVERIFY(std::abs(report["focal_px"].toDouble() - 400) < 2);
    QVERIFY(report["rms_px"].toDouble() < 0.15 && report["row_error_px"].toDouble() < 0.15);

    const cv::FileStorage file(out / "rig.yaml", cv::FileStorage::READ);
    QCOMPARE(cv::norm(file["T"].mat()), report["baseline_m"].toDouble());
    QCOMPARE(static_cast<int>(file["image_width"]), kRigImage.width);
    for (const Path& calibration : {out / "rig.yaml", out / "ros"}) {
      const Frame frame =
          open_input(photographs_[0].pair(),
                     {.camera = {{calibration}}, .corrections = {.rectify = Rectify::Calibration}})
              ->frame(0);
      QVERIFY(has_true_baseline(frame.pair->geometry.value().baseline_m));
      const BoardObservation level = look_for_board(frame, kChessboard).observation;
      QCOMPARE(level.on_board.size(), 54U);
      for (size_t i = 0; i < 54; ++i) QVERIFY(std::abs(level.corners[0][i].y - level.corners[1][i].y) < 0.4);
    }
  }

  void fisheyes_are_recognised() {
    const RigCalibration found = calibrate_rig(
        boards_in(photographs_of(kChessboard, fisheye_rig(), varied_poses(14, 0.26, 0.8)), kChessboard), {});
    QCOMPARE(found.fit.model.kind, LensKind::Fisheye);
    QVERIFY2(has_true_baseline(found.baseline_m()), found.summary().c_str());
    QVERIFY(std::abs(found.fit.rig.left.matrix(0, 0) - 210) < 1);
  }

  void a_charuco_board_may_reach_out_of_the_picture() {
    const Board board{{9, 7}, 0.04, 0.03};
    const BoardPairs boards =
        boards_in(photographs_of(board, pinhole_rig(), varied_poses(12, 0.45, 0.35)), board);
    QVERIFY(std::ranges::any_of(boards.observations(),
                                [](const BoardObservation& one) { return one.on_board.size() < 40; }));
    const RigCalibration found = calibrate_rig(boards, LensKind::Pinhole);
    QVERIFY2(has_true_baseline(found.baseline_m()), found.summary().c_str());
  }

  void a_pair_in_which_the_board_moved_is_dropped() {
    BoardPairs boards = boards_;
    for (cv::Point2f& corner : boards.pairs[4].observation.corners[1]) corner += cv::Point2f(3, 2);
    const RigCalibration found = calibrate_rig(boards, LensKind::Pinhole);
    QCOMPARE(found.boards.observations().size(), 11U);
    VERIFY_CONTAINS(found.boards.pairs[4].left_out.c_str(), "does not fit");
    QVERIFY(has_true_baseline(found.baseline_m()));
  }

  void swapped_cameras_are_put_in_order() {
    BoardPairs boards = boards_;
    for (BoardPair& pair : boards.pairs) std::swap(pair.observation.corners[0], pair.observation.corners[1]);
    const RigCalibration found = calibrate_rig(boards, LensKind::Pinhole);
    QVERIFY(found.views_are_swapped);
    QVERIFY(has_true_baseline(-found.fit.rig.translation[0]));
    QCOMPARE(found.notices.front().id, "cameras_swapped");
    QCOMPARE(found.notices.front().remedies.at(0).setting, "swap");
  }

  void a_wide_lens_is_measured() {
    RawRig rig = pinhole_rig();
    rig.left = {{190, 0, 243, 0, 190, 177, 0, 0, 1}, {0.5, 0.02, 0, 0, 0, 0.8, 0.1, 0}};
    rig.right = {{192, 0, 236, 0, 192, 184, 0, 0, 1}, rig.left.distortion};
    const RigCalibration found = calibrate_rig(
        boards_in(photographs_of(kChessboard, rig, varied_poses(14, 0.24, 0.8)), kChessboard), {});
    QVERIFY2(has_true_baseline(found.baseline_m()), found.summary().c_str());
    QVERIFY2(std::abs(found.fit.rig.left.matrix(0, 0) - 190) < 1, found.summary().c_str());
  }

  void a_lag_is_measured_and_corrected_data() {
    QTest::addColumn<double>("lag");
    QTest::addColumn<double>("interval_s");
    QTest::addColumn<int>("stride");
    QTest::newRow("none") << 0.0 << 0.3 << 1;
    QTest::newRow("part of a frame") << 0.12 << 0.3 << 1;
    QTest::newRow("the left camera, by whole frames") << -3.0 << 0.35 << 1;
    QTest::newRow("a video of which a part is searched") << 1.0 << 0.03 << 10;
    QTest::newRow("photographs that are paired wrongly") << 1.0 << 5.0 << 1;
  }

  void a_lag_is_measured_and_corrected() {
    QFETCH(double, lag);
    QFETCH(double, interval_s);
    QFETCH(int, stride);
    BoardPairs boards = filmed(lag * interval_s, interval_s * stride);
    for (size_t i = 0; i < boards.pairs.size(); ++i) boards.pairs[i].frame = i * stride;
    const RigCalibration found = calibrate_rig(boards, LensKind::Pinhole);
    QVERIFY2(std::abs(found.lag_frames - lag) <= 0.1 * std::abs(lag),
             qPrintable(QString::number(found.lag_frames)));
    QVERIFY2(std::abs(found.baseline_m() / kRigBaseline - 1) < 0.005, found.summary().c_str());
    QCOMPARE(std::ranges::count(found.notices, "camera_lags", &Finding::id), lag == 0 ? 0 : 1);
  }

  void a_lag_that_cannot_be_measured_is_refused() {
    // These pairs have no frame numbers, so nothing tells how the board moved between them.
    VERIFY_CONTAINS(error_of([] { calibrate_rig(filmed(0.036, 0.3), LensKind::Pinhole); }),
                    "not to be synchronised");
  }

  void a_camera_that_is_upside_down_or_mirrored_is_refused() {
    const Board charuco{{9, 7}, 0.04, 0.03};
    const auto refusal = [](std::vector<ImagePair> pairs, const Board& board, int axes) {
      for (ImagePair& pair : pairs) {
        cv::Mat flipped;
        cv::flip(pair.right, flipped, axes);
        pair.right = flipped;
      }
      return error_of([&] { calibrate_rig(boards_in(pairs, board), {}); });
    };
    VERIFY_CONTAINS(refusal(photographs_, kChessboard, -1), "upside down");
    VERIFY_CONTAINS(refusal(photographs_, kChessboard, 1), "mirrored");
    VERIFY_CONTAINS(refusal(photographs_of(charuco, pinhole_rig(), varied_poses(10, 0.45)), charuco, -1),
                    "upside down");
  }

  void boards_that_are_cut_off_are_left_out_and_do_not_count_as_smaller_ones() {
    const Scratch out;
    std::vector<ImagePair> cut =
        photographs_of(kChessboard, pinhole_rig(), {{cv::Vec3d(), {0.04, 0.2, 0.5}}});
    // OpenCV searches a noisy background for seconds before it gives up.
    for (cv::Mat view : {cut[0].left, cut[0].right}) view.setTo(140, (view > 125) & (view < 155));
    const auto add = [&](const std::string& name, const ImagePair& pair) {
      out.write_image(name + "_left.png", pair.left);
      out.write_image(name + "_right.png", pair.right);
    };
    const auto run_with = [&](const char* size) {
      return run_program("vergence-cli", {"calibrate", out / "", "--board", size, "--square", "0.025",
                                          "--model", "pinhole", "-o", out / "rig.yaml", "--json"});
    };
    for (int i = 0; i < 10; ++i) add("a" + std::to_string(i), cut[0]);
    VERIFY_CONTAINS(run_with("9x6").error, "cut off");
    for (int i = 0; i < 8; ++i) add("b" + std::to_string(i), photographs_[i]);
    for (const char* size : {"10x7", "9x4"}) VERIFY_CONTAINS(run_with(size).error, "has 9×6 inner corners");
    const ProgramRun run = run_with("9x6");
    QCOMPARE(run.json()["pairs_used"].toInt(), 8);
    QVERIFY2(has_true_baseline(run.json()["baseline_m"].toDouble()), qPrintable(run.out));
  }

  void the_corners_of_a_symmetric_board_correspond_however_it_is_rotated() {
    const Board board{{6, 6}, 0.03};
    for (const int degrees : {0, 44, 45, 46, 89, 90, 91, 135, 180}) {
      const cv::Affine3d pose(cv::Vec3d(0, 0, degrees * CV_PI / 180), {0.04, 0, 0.55});
      const BoardObservation seen =
          boards_in(photographs_of(board, pinhole_rig(), {pose}), board).observations().at(0);
      QVERIFY2(reprojection_error(pinhole_rig(), seen) < 0.3, qPrintable(QString::number(degrees)));
    }
  }

  void repeated_poses_count_once() {
    BoardPairs boards = boards_;
    for (int i = 0; i < 30; ++i) boards.pairs.push_back(boards_.pairs[i % 3]);
    QCOMPARE(calibrate_rig(boards, LensKind::Pinhole).boards.observations().size(), 12U);
    boards.pairs.erase(boards.pairs.begin(), boards.pairs.begin() + 12);
    VERIFY_CONTAINS(error_of([&] { calibrate_rig(boards, {}); }), "too similar: of 30 pairs, 3");
    boards.pairs.resize(3);
    VERIFY_CONTAINS(error_of([&] { calibrate_rig(boards, {}); }), "Too few pairs");
  }

  void a_board_that_is_never_tilted_is_refused() {
    std::vector<cv::Affine3d> poses = varied_poses(12, 0.5);
    for (cv::Affine3d& pose : poses) pose.rotation(cv::Matx33d::eye());
    const BoardPairs boards = boards_in(photographs_of(kChessboard, pinhole_rig(), poses), kChessboard);
    VERIFY_CONTAINS(error_of([&] { calibrate_rig(boards, LensKind::Pinhole); }), "tilted");
  }

  void the_wrong_board_gets_advice_and_no_file() {
    const Scratch out;
    for (const char* size : {"10x7", "8x6"}) {
      const ProgramRun run = run_program(
          "vergence-cli", {"calibrate", folder_ / "boards/left/0.png", folder_ / "boards/right/0.png",
                           "--board", size, "--square", "0.025", "-o", out / "rig.yaml"});
      QCOMPARE(run.status, 1);
      VERIFY_CONTAINS(run.error, "has 9×6 inner corners");
    }
    VERIFY_CONTAINS(calibrate({"-o", out / "rig.txt"}).error, ".yaml");
    VERIFY_CONTAINS(error_of([] { check_board({{9, 6}, 25}); }), "25 mm is 0.025");
    QCOMPARE(out.names(), QStringList());
  }

  void a_model_folds_where_its_radius_stops_growing() {
    // r (1 - r² / 3) peaks at r = 1, where it is 2/3 of the focal length from the middle.
    const Lens lens{{300, 0, 160, 0, 300, 120, 0, 0, 1}, {-1.0 / 3, 0, 0, 0, 0}};
    QVERIFY(std::abs(widest_valid_angle(lens) - CV_PI / 4) < 1e-3);
    QVERIFY(!folds_inside({{310, 0, 160, 0, 310, 120, 0, 0, 1}, lens.distortion}, {320, 240}));
    QVERIFY(folds_inside({{290, 0, 160, 0, 290, 120, 0, 0, 1}, lens.distortion}, {320, 240}));
  }

  void advice_names_what_is_missing() {
    VERIFY_CONTAINS(next_pose_advice({}, kRigImage).c_str(), "Hold the board still");
    VERIFY_CONTAINS(next_pose_advice({boards_.pairs[0].observation}, kRigImage).c_str(), "at the top left");
  }
};

VERGENCE_SUITE(CalibrateTest, "calibrate");

}  // namespace vergence::test

#include "calibrate_test.moc"
