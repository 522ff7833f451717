#include "app/camera/calibration.h"

#include <locale>

#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

/// Each format describes one made-up rig: 640×480, f = 500 px, and a baseline of 0.12 m.
class CalibrationTest : public QObject {
  Q_OBJECT

  using Texts = std::vector<std::pair<std::string, QString>>;

  static QString ros(const QString& shift) {
    return "image_width: 640\nimage_height: 480\ncamera_matrix:\n  data: [510, 0, 320, 0, 510, 240, 0, 0, "
           "1]\n"
           "distortion_model: plumb_bob\ndistortion_coefficients:\n  data: [-0.25, 0.1, 0, 0, 0]\n"
           "rectification_matrix:\n  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]\n"
           "projection_matrix:\n  data: [500, 0, 320, " +
           shift + ", 0, 500, 240, 0, 0, 0, 1, 0]\n";
  }

  static QString euroc(const QString& place) {
    return "%YAML:1.0\nsensor_type: camera\nT_BS:\n  data: [0, -1, 0, 0, 1, 0, 0, " + place +
           ",\n    0, 0, 1, 0, 0, 0, 0, 1]\nresolution: [640, 480]\ncamera_model: pinhole\n"
           "intrinsics: [500, 500, 320, 240] #fu\ndistortion_model: radial-tangential\n"
           "distortion_coefficients: [-0.25, 0.1, 0, 0]\n";
  }

  static QString opencv(const QString& key, int rows, const QString& data) {
    return QString("%1: !!opencv-matrix\n   rows: %2\n   dt: d\n   data: [ %3 ]\n")
        .arg(key)
        .arg(rows)
        .arg(data);
  }

  static Texts texts_of(const QString& format) {
    const QString camera = "500., 0., 320., 0., 500., 240., 0., 0., 1.";
    const QString terms = "-2.5e-01, 0.1, 0., 0., 0.";
    const QString kalibr =
        "  camera_model: pinhole\n  intrinsics: [500, 500, 320, 240]\n  resolution: [640, 480]\n"
        "  distortion_model: equidistant\n  distortion_coeffs: [0.01, 0, 0, 0]\n";
    const QString zed = "fx=500\nfy=500\ncx=336\ncy=188\nk1=-0.25\nk2=0.1\nk3=0.03\np1=0.001\np2=0.002\n";
    const QString xml =
        "<K%1 type_id=\"opencv-matrix\"><rows>3</rows><data>\n 500. 0. 320. 0. 500. 240. 0. 0. 1."
        "</data></K%1>\n<D%1>-0.25 0.1 0 0 0</D%1>\n";
    const std::map<QString, Texts> texts = {
        {"Middlebury",
         {{"calib.txt",
           "cam0=[500 0 320; 0 500 240; 0 0 "
           "1]\ndoffs=10.5\nbaseline=120\nwidth=640\nheight=480\nndisp=70\n"}}},
        {"KITTI",
         {{"calib.txt",
           "calib_time: 09-Jan-2012 13:57:47\nS_rect_02: 6.4e+02 4.8e+02\n"
           "P_rect_00: 500 0 320 0 0 500 240 0 0 0 1 0\nP_rect_01: 500 0 320 -65 0 500 240 0 0 0 1 0\n"
           "P_rect_02: 500 0 320 4.5 0 500 240 0 0 0 1 0\nP_rect_03: 500 0 320 -55.5 0 500 240 0 0 0 1 "
           "0\n"}}},
        {"Cityscapes",
         {{"a_camera.JSON",
           "{\n\t\"extrinsic\": {\n\t\t\"baseline\": 0.12\n\t},\n"
           "\t\"intrinsic\": {\"fx\": 500.0, \"u0\": 320.5, \"v0\": 240}\n}\n"}}},
        {"ROS", {{"left.yaml", ros("0")}, {"right.yaml", ros("-60")}}},
        {"EuRoC", {{"cam0.yaml", euroc("-0.05")}, {"cam1.yaml", euroc("0.07")}}},
        {"Kalibr",
         {{"camchain.yaml", "cam0:\n" + kalibr + "cam1:\n" + kalibr +
                                "  T_cn_cnm1:\n  - [1, 0, 0, -0.12]\n  - [0, 1, 0, 0]\n  - [0, 0, 1, 0]\n  - "
                                "[0, 0, 0, 1]\n"}}},
        {"ZED",
         {{"SN1.conf", "[LEFT_CAM_VGA]\n" + zed + "[RIGHT_CAM_VGA]\n" + zed +
                           "[STEREO]\nBaseline=120\nCV_VGA=0.01\nRX_VGA=0\nRZ=0\n"}}},
        {"OpenCV",
         {{"intrinsics.yml", "%YAML:1.0\n---\n" + opencv("M1", 3, camera) + opencv("D1", 1, terms) +
                                 opencv("M2", 3, camera) + opencv("D2", 1, terms)},
          {"extrinsics.yml",
           "%YAML:1.0\n" + opencv("R", 3, "1, 0, 0, 0, 1, 0, 0, 0, 1") + "T: [ -0.12, 0., 0. ]\n"}}},
        {"OpenCV XML",
         {{"rig.xml",
           "<?xml version=\"1.0\"?>\n<opencv_storage>\n" + xml.arg(1) + xml.arg(2) +
               "<R><_>0</_><_>0.01</_><_>0</_></R>\n<T>-0.12 <!-- m --> 0 0</T>\n</opencv_storage>\n"}}},
        {"OpenCV Q",
         {{"q.yml",
           opencv("Q", 4, "1, 0, 0, -320, 0, 1, 0, -240, 0, 0, 0, 500, 0, 0, 8.333333333333333, 0")}}}};
    return texts.at(format);
  }

  /// Writes the format's files into `folder_`, with one text replaced by another.
  std::vector<Path> write(const QString& format, const QString& before = "\n", const QString& after = "\n") {
    std::vector<Path> files;
    for (auto& [name, text] : texts_of(format))
      files.push_back(folder_->write(name, text.replace(before, after).toStdString()));
    return files;
  }

  static QString refusal(const std::vector<Path>& files, const CalibrationOptions& options = {}) {
    return error_of([&] { read_calibration(files, options); });
  }

  std::unique_ptr<Scratch> folder_;

 private slots:
  void init() { folder_ = std::make_unique<Scratch>(); }
  void cleanup() { std::locale::global(std::locale::classic()); }

  void every_format_reads_the_same_however_it_was_saved_data() {
    QTest::addColumn<bool>("is_raw");
    for (const char* format : {"Middlebury", "KITTI", "Cityscapes", "OpenCV Q"})
      QTest::newRow(format) << false;
    for (const char* format : {"ROS", "EuRoC", "Kalibr", "ZED", "OpenCV", "OpenCV XML"})
      QTest::newRow(format) << true;
  }

  void every_format_reads_the_same_however_it_was_saved() {
    QFETCH(bool, is_raw);
    const QString format = QTest::currentDataTag();
    const Calibration clean = read_calibration(write(format));
    QCOMPARE(QString::fromStdString(clean.format), format.section(' ', 0, 0));
    QCOMPARE(clean.geometry.focal_px, 500.0);
    QCOMPARE(clean.geometry.baseline_m, 0.12);
    QCOMPARE(clean.rig.has_value(), is_raw);

    struct DecimalComma : std::numpunct<char> {
      char do_decimal_point() const override { return ','; }
    };
    std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
    const std::vector<Path> files = write(format, "\n", " \t\r\n\r\n");
    for (const Path& file : files) {
      write_file(file, "\xEF\xBB\xBF\r\n" + read_file(file));
      QVERIFY(looks_like_calibration(file));
    }
    QCOMPARE(read_calibration(files).geometry, clean.geometry);
    QCOMPARE(read_calibration({files.front().parent_path()}).geometry, clean.geometry);
  }

  void details_of_the_formats() {
    QCOMPARE(read_calibration(write("KITTI"), {.grey_cameras = true}).geometry.baseline_m, 0.13);
    QCOMPARE(read_calibration(write("Middlebury", "=", " = ")).geometry.doffs, 10.5);
    QCOMPARE(read_calibration(write("ZED")).rig.value().left.distortion,
             (std::vector{-0.25, 0.1, 0.001, 0.002, 0.03}));
    QVERIFY(read_calibration(write("Kalibr")).rig.value().right.is_fisheye);
    QVERIFY(!read_calibration(write("ROS", "-0.25, 0.1", "0, 0")).rig);
    QVERIFY(!looks_like_calibration(kTestData / "parameters-v1.json"));
  }

  void only_opencv_files_may_come_in_any_order() {
    for (const char* format : {"ROS", "EuRoC"}) {
      const std::vector<Path> files = write(format);
      VERIFY_CONTAINS(refusal({files[1], files[0]}), "swapped order");
      VERIFY_CONTAINS(refusal({files[0], files[0]}), "no baseline");
      VERIFY_CONTAINS(refusal({files[0]}), "one camera");
    }
    const std::vector<Path> files = write("OpenCV");
    QCOMPARE(read_calibration({files[1], files[0]}).geometry, read_calibration(files).geometry);
    VERIFY_CONTAINS(refusal({files[0]}), "extrinsics file");
    VERIFY_CONTAINS(refusal({files[1]}), "intrinsics file");
    VERIFY_CONTAINS(refusal({files[0].parent_path()}), "'cam0.yaml', 'cam1.yaml', 'extrinsics.yml'");
  }

  void damage_is_named() {
    VERIFY_CONTAINS(refusal(write("Middlebury", "baseline=120", "")), "'baseline' is missing");
    VERIFY_CONTAINS(refusal(write("Middlebury", "10.5", "10,5")), "'doffs' has '10,5'");
    VERIFY_CONTAINS(refusal(write("KITTI", "P_rect_03", "x")), "'P_rect_03' is missing");
    VERIFY_CONTAINS(refusal(write("OpenCV", "D2", "x")), "'D2' is missing");
    VERIFY_CONTAINS(refusal(write("ROS", "distortion_model", "x")), "'distortion_model' is missing");
    VERIFY_CONTAINS(refusal(write("ZED", "cy=188", "")), "'LEFT_CAM_VGA.cy' is missing");
    VERIFY_CONTAINS(refusal(write("Kalibr", "pinhole", "omni")), "'omni' is not supported");
    VERIFY_CONTAINS(refusal(write("Kalibr", "equidistant", "fov")), "'fov' is not supported");
    VERIFY_CONTAINS(refusal(write("Kalibr", "[0, 1, 0, 0]", "[0, 2, 0, 0]")), "rotation");
    VERIFY_CONTAINS(refusal(write("ROS", "0, 0, 1]", "0, 0, 1")), "at line");
    VERIFY_CONTAINS(refusal(write("OpenCV XML", "</T>", "")), "cut short");
    VERIFY_CONTAINS(refusal({folder_->write("notes.txt", "hello")}), "none of the keys");
  }

  void a_doubtful_baseline_is_questioned() {
    VERIFY_CONTAINS(refusal(write("Middlebury", "=120", "=-120")), "negative");
    const std::vector<Path> in_metres = write("Middlebury", "=120", "=0.12");
    VERIFY_CONTAINS(refusal(in_metres), "--baseline-unit");
    QCOMPARE(read_calibration(in_metres, {.metres_per_unit = 1}).geometry.baseline_m, 0.12);

    const std::vector<Path> unstated = write("OpenCV", "-0.12", "-120");
    QVERIFY(!read_calibration(unstated).states_unit);
    VERIFY_CONTAINS(read_calibration(unstated).notices.at(0).c_str(), "--baseline-unit");
    QCOMPARE(read_calibration(unstated, {.metres_per_unit = 0.001}).rig.value().translation[0], -0.12);
  }

  void resized_images_scale_it_and_cropped_ones_are_refused() {
    const Calibration half = read_calibration(write("Middlebury"), {cv::Size(320, 240)});
    QCOMPARE(half.geometry, (Geometry{250, 0.12, 5.25, 159.75, 119.75}));
    QCOMPARE(half.disparities, 35);
    QCOMPARE(read_calibration(write("EuRoC"), {cv::Size(320, 240)}).rig.value().right.matrix(1, 1), 250.0);
    QCOMPARE(read_calibration(write("KITTI"), {cv::Size(636, 481)}).geometry.focal_px, 500.0);
    VERIFY_CONTAINS(refusal(write("Middlebury"), {cv::Size(640, 400)}), "640×480, and images of 640×400");
    VERIFY_CONTAINS(refusal(write("OpenCV"), {cv::Size(1280, 960)}), "about 640×480");
  }
};

VERGENCE_SUITE(CalibrationTest, "calibration");

}  // namespace vergence::test

#include "calibration_test.moc"
