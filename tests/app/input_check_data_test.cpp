#include <QDir>

#include "app/io/image_file.h"
#include "app/jobs/calibrate.h"
#include "app/source/truth_lookup.h"
#include "tests/app/input_check_scenes.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class InputCheckDataTest : public QObject {
  Q_OBJECT

  const QString data_ = qEnvironmentVariable("VERGENCE_DATA");

  QStringList names_in(const QString& folder) const {
    return QDir(data_ + folder).entryList(QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name);
  }
  Path at(const QString& name) const { return (data_ + name).toStdString(); }

  /// Some scenes are lit differently on purpose.
  static QString ids_but_exposure(const InputReport& report) {
    return finding_ids(report).remove("exposure").trimmed();
  }

 private slots:
  void initTestCase() {
    if (data_.isEmpty()) QSKIP("Set VERGENCE_DATA to the folder of real data.");
  }

  void scenes_with_truth_data() {
    QTest::addColumn<QString>("left");
    QTest::addColumn<QString>("right");
    const QString kitti = "/kitti2015/training/image_";
    for (const QString& name : names_in(kitti + "2")) {
      QTest::newRow(qPrintable(name)) << kitti + "2/" + name << kitti + "3/" + name;
    }
    for (const QString& name : names_in("/middlebury2014")) {
      const QString scene = "/middlebury2014/" + name;
      QTest::newRow(qPrintable(name)) << scene + "/im0.png" << scene + "/im1.png";
    }
  }

  void scenes_with_truth() {
    QFETCH(QString, left);
    QFETCH(QString, right);
    const SharedPair pair = read_stereo_pair(at(left), at(right));
    const cv::Mat1f truth = read_truth_of(*pair).truth->disparity;
    double nearest = 0;
    cv::minMaxLoc(truth, nullptr, &nearest, nullptr, nullptr, truth < 1e9);
    const CheckedPair report = check_pair(*pair, {{0, cvCeil(nearest) + 1}});
    QCOMPARE(ids_but_exposure(report), "");
    QCOMPARE(range_fault(report.estimate.range, truth), "");
    QCOMPARE(ids_but_exposure(check_pair(swapped(*pair))), "swapped");

    for (const double down : {-2, 2}) {
      const CheckedPair shifted =
          check_pair(*make_stereo_pair(pair->left.to_bgr(), moved_view(pair->right.to_bgr(), {0, down})));
      QCOMPARE(ids_but_exposure(shifted), "vertical_offset");
      QVERIFY(std::abs(shifted.vertical_offset_px.value() + down) < 0.5);
    }
  }

  void raw_cameras_are_not_rectified_until_features_correct_them() {
    const QString cameras = "/formats/euroc/mav0/cam";
    const QString name = names_in(cameras + "0/data").value(0);
    const SharedPair pair = read_stereo_pair(at(cameras + "0/data/" + name), at(cameras + "1/data/" + name));
    const CheckedPair report = check_pair(*pair);
    QCOMPARE(finding_ids(report), "not_rectified");
    QVERIFY(std::abs(report.vertical_offset_px.value() + 12.8) < 0.5);

    const SharedPair corrected = rectified_by_features(*pair);
    QCOMPARE(finding_ids(check_pair(*corrected, {{0, 48}})), "");
    QVERIFY(row_misalignment(*corrected).value() < 0.7);
  }

  void no_good_pair_is_stopped_or_called_stale_data() {
    QTest::addColumn<QString>("layout");
    QTest::addColumn<QString>("board");
    for (const char* set :
         {"kitti2015", "kitti-raw", "kitti-road", "middlebury2014", "middlebury2006", "middlebury-classic",
          "formats/euroc", "formats/mpo", "formats/side-by-side/photo.png", "rigs/raw-lawn"})
      QTest::newRow(set) << "auto"
                         << "";
    for (const QString parent : {"domains/", "sequences/"}) {
      for (const QString& name : names_in("/" + parent))
        QTest::newRow(qPrintable(parent + name)) << "auto"
                                                 << "";
    }
    QTest::newRow("rigs/infrared-table") << "image0,image1"
                                         << "";
    QTest::newRow("rigs/board-pinhole") << "auto"
                                        << "9 6 0.02423 0";
    QTest::newRow("rigs/board-fisheye") << "auto"
                                        << "9 6 0.02423 0";
    QTest::newRow("rigs/board-charuco") << "auto"
                                        << "31 16 0.04933 0.03846";
    QTest::newRow("rigs/board-wide") << "top-bottom"
                                     << "11 8 0.1 0";
  }

  /// Each pair is judged alone, and those of a board with the calibration that they made.
  void no_good_pair_is_stopped_or_called_stale() {
    QFETCH(QString, layout);
    QFETCH(QString, board);
    const QStringList words = board.split(' ');
    const SharedSource source =
        open_source({at(QString("/") + QTest::currentDataTag())}, {layout.toStdString()});
    const Scratch folder;
    CameraOptions camera{.metres_per_unit = QString(QTest::currentDataTag()).endsWith("lawn")
                                                ? std::optional(0.001)
                                                : std::nullopt};
    std::optional<RigCalibration> calibration;
    if (!board.isEmpty()) {
      const Board pattern{{words[0].toInt(), words[1].toInt()}, words[2].toDouble(), words[3].toDouble()};
      calibration =
          calibrate_rig(find_boards(raw_input_of(source, {}), pattern, [](size_t, size_t) {}), std::nullopt);
      camera.calibration = write_rig({folder / "rig.yaml"}, *calibration);
    }
    QStringList alarms;
    for (size_t index = 0; index < source->size(); ++index) {
      const FrameInfo info = source->describe(index);
      const Corrections corrections{.swap = calibration && calibration->views_are_swapped,
                                    .order_is_given = source->is_ordered_by_format};
      for (const Finding& finding : Rig::estimate(*source->read(index), info, camera, corrections).findings) {
        if (finding.severity != Severity::Info)
          alarms << QString::fromStdString(info.name + ": " + finding.message);
      }
    }
    QVERIFY2(alarms.isEmpty(), qPrintable(alarms.join('\n')));
  }

  void a_side_by_side_photo_is_sound() {
    const cv::Mat both = read_image(at("/formats/side-by-side/photo.png"));
    const CheckedPair report = check_pair(*make_stereo_pair(both.colRange(0, 320), both.colRange(320, 640)));
    QCOMPARE(finding_ids(report), "");
    QCOMPARE(range_fault(report.estimate.range, cv::Mat1f({1, 2}, {3, 25})), "");
  }
};

VERGENCE_SUITE(InputCheckDataTest, "input_check_data");

}  // namespace vergence::test

#include "input_check_data_test.moc"
