#include "app/camera/calibration.h"

#include <fmt/format.h>
#include <QRegularExpression>
#include <locale>
#include <opencv2/imgproc.hpp>

#include "tests/app/calibration_texts.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class CalibrationTest : public QObject {
  Q_OBJECT

  /// Writes the format's files into `folder_`, with one text replaced by another.
  std::vector<Path> write(const QString& format, const QString& before = "\n", const QString& after = "\n") {
    std::vector<Path> files;
    for (auto [name, text] : texts_.at(format).files)
      files.push_back(folder_->write(name, text.replace(before, after).toStdString()));
    return files;
  }

  static Geometry geometry_in(const std::vector<Path>& files, const CalibrationOptions& options = {}) {
    return read_calibration(files, options).geometry.value();
  }

  static RawRig rig_in(const std::vector<Path>& files, const CalibrationOptions& options = {}) {
    return read_calibration(files, options).rig.value();
  }

  static QString refusal(const std::vector<Path>& files, const CalibrationOptions& options = {}) {
    return error_of([&] { read_calibration(files, options); });
  }

  std::map<QString, CalibrationText> texts_ = calibration_texts();
  std::unique_ptr<Scratch> folder_;

 private slots:
  void init() { folder_ = std::make_unique<Scratch>(); }
  void cleanup() { std::locale::global(std::locale::classic()); }

  void every_format_reads_the_same_however_it_was_saved_data() {
    QTest::addColumn<QString>("name");
    for (const auto& [name, text] : texts_) QTest::newRow(qPrintable(name)) << name;
  }

  void every_format_reads_the_same_however_it_was_saved() {
    QFETCH(QString, name);
    const std::vector<Path> files = write(name);
    const Calibration clean = read_calibration(files);
    QCOMPARE(clean.format, texts_.at(name).format);
    QCOMPARE(clean.geometry.value().focal_px, 500.0);
    QCOMPARE(clean.geometry.value().baseline_m, 0.12);
    QCOMPARE(clean.rig.has_value(), texts_.at(name).is_raw);
    if (clean.rig && !clean.rig->left.is_fisheye) QCOMPARE(clean.rig->right.distortion.at(0), -0.25);

    struct DecimalComma : std::numpunct<char> {
      char do_decimal_point() const override { return ','; }
    };
    std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
    const QRegularExpression number(R"((?<=^|[\s\[=])(-?\d[\d.]*)(?=[\s,;\]}]))");
    for (const Path& file : files) {
      QString text = QString::fromStdString(read_file(file));
      text.replace(number, "\"\\1\"").replace("\n", " \t\r\n\r\n").replace(", ", " ,  ");
      write_file(file, "\xEF\xBB\xBF\r\n" + text.toStdString());
      QVERIFY(looks_like_calibration(file));
    }
    QCOMPARE(read_calibration(files).geometry, clean.geometry);
    QCOMPARE(read_calibration({files.front().parent_path()}).geometry, clean.geometry);
    QCOMPARE(read_calibration(find_calibration(files.front().parent_path())).geometry, clean.geometry);
  }

  void details_of_the_formats() {
    QCOMPARE(geometry_in(write("KITTI"), {.grey_cameras = true}).baseline_m, 0.13);
    QCOMPARE(rig_in(write("KITTI"), {cv::Size(700, 600)}).left.matrix(0, 0), 600.0);
    QCOMPARE(geometry_in(write("KITTI"), {cv::Size(700, 600)}).baseline_m, 0.12);
    QCOMPARE(geometry_in(write("Middlebury", "=", " = ")).doffs, 10.5);
    QVERIFY(rig_in(write("Kalibr")).right.is_fisheye);
    QVERIFY(!read_calibration(write("ROS", "-0.25, 0.1", "0, 0")).rig);
    QCOMPARE(geometry_in(write("ROS", "0, 500, 240", "0, 550, 240")).focal_y_px(), 550.0);
    QCOMPARE(read_calibration(write("own keys")).size, cv::Size(640, 480));
    QCOMPARE(rig_in(write("own keys")).right.matrix(0, 0), 505.0);
    QCOMPARE(rig_in(write("MATLAB")).rotation(0, 1), -0.28);
    QCOMPARE(read_calibration({write("VINS-Fusion").front()}).files.size(), 3U);
    QVERIFY(!looks_like_calibration(kTestData / "parameters-v1.json"));
  }

  void zed_files_name_their_model_by_their_terms() {
    QCOMPARE(rig_in(write("ZED")).left.distortion, (std::vector{-0.25, 0.1, 0.001, 0.002, 0.03}));
    const Lens fisheye = rig_in(write("ZED", "p1=0.001\np2=0.002", "k4=0.05")).left;
    QVERIFY(fisheye.is_fisheye);
    QCOMPARE(fisheye.distortion, (std::vector{-0.25, 0.1, 0.03, 0.05}));
    const QString fuller = "[LEFT_DISTO]\nk1=1\nk2=2\np1=3\np2=4\nk3=5\nk4=6\nk5=7\nk6=8\n[STEREO]";
    QCOMPARE(rig_in(write("ZED", "[STEREO]", fuller)).left.distortion,
             (std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8}));
  }

  void a_zed_mode_is_chosen_by_width_and_height() {
    const QString text = texts_.at("ZED").files.front().second;
    const QString both = QString(text).replace("VGA", "FHD") +
                         QString(text).replace("VGA", "FHD1200").replace("cy=188", "cy=248");
    const Path file = folder_->write("SN2.conf", both.toStdString());
    QCOMPARE(geometry_in({file}, {cv::Size(1920, 1080)}).cy, 188.0);
    QCOMPARE(geometry_in({file}, {cv::Size(1920, 1200)}).cy, 248.0);
  }

  void numpy_files_are_read_by_shape() {
    for (const char* name : {"rig.npz", "rig"}) {
      const Calibration calibration = read_calibration({kTestData / "calibration" / name});
      QCOMPARE(calibration.rig.value().left.matrix, cv::Matx33d(500, 0, 320, 0, 500, 240, 0, 0, 1));
      QCOMPARE(calibration.rig.value().right.matrix(0, 0), 505.0);
      QVERIFY(calibration.rig.value().right.is_fisheye);
      QCOMPARE(calibration.geometry.value().baseline_m, 0.125);
      QCOMPARE(calibration.size, cv::Size(640, 480));
    }
    VERIFY_CONTAINS(refusal({kTestData / "calibration/pickle.npy"}), "pickled objects are never read");
    VERIFY_CONTAINS(
        refusal({folder_->write("cut.npz", read_file(kTestData / "calibration/rig.npz").substr(0, 300))}),
        "cut short");
    VERIFY_CONTAINS(refusal({folder_->write("stereoParams.mat", "MATLAB 5.0")}), "stereoParametersToOpenCV");
  }

  void remap_tables_of_every_kind_give_the_same_places() {
    cv::Mat1f columns(180, 240);
    cv::Mat1f rows(180, 240);
    columns.forEach([](float& value, const int* place) { value = static_cast<float>(place[1]) + 0.25F; });
    rows.forEach([](float& value, const int* place) { value = static_cast<float>(place[0]) - 1.5F; });
    std::vector<Path> files = {kTestData / "calibration/maps.npz"};
    for (const std::string name : {"float.yml", "float.json", "fixed.xml"}) {
      cv::FileStorage storage(files.emplace_back(*folder_ / name), cv::FileStorage::WRITE);
      for (const std::string side : {"R", "L"}) {
        cv::Mat first = columns + (side == "R" ? 2 : 0);
        cv::Mat second = rows.clone();
        if (name == "fixed.xml") cv::convertMaps(first.clone(), rows, first, second, CV_16SC2);
        storage << "stereoMap" + side + "_1" << first << "stereoMap" + side + "_2" << second;
      }
    }
    for (const Path& file : files) {
      const Calibration calibration = read_calibration({file});
      QCOMPARE(calibration.tables.value().left(10, 20), cv::Vec2f(20.25, 8.5));
      QCOMPARE(calibration.tables.value().right(10, 20), cv::Vec2f(22.25, 8.5));
      QVERIFY(!calibration.geometry);
      QCOMPARE(read_calibration({file}, {calibration.size.value() / 2}).tables.value().right(5, 10),
               cv::Vec2f(11.125, 4.25));
      const std::string bytes = read_file(file);
      VERIFY_CONTAINS(
          refusal({folder_->write("cut" + file.extension().string(), bytes.substr(0, bytes.size() - 99))}),
          "cut short");
    }
  }

  void a_file_for_each_camera_comes_left_first() {
    for (const char* format : {"ROS", "ROS echo", "EuRoC"}) {
      const std::vector<Path> files = write(format);
      if (files[0].stem() == "left") {
        VERIFY_CONTAINS(refusal({files[1], files[0]}), "swapped order");
      } else {
        QVERIFY(read_calibration({files[1], files[0]}).is_exchanged);
      }
      VERIFY_CONTAINS(refusal({files[0], files[0]}), "no baseline");
      VERIFY_CONTAINS(refusal({files[0]}), "one camera");
    }
    const std::vector<Path> files = write("OpenCV");
    QCOMPARE(geometry_in({files[1], files[0]}), geometry_in(files));
    VERIFY_CONTAINS(refusal({files[0]}), "extrinsics file");
    VERIFY_CONTAINS(refusal({files[1]}), "intrinsics file");
    write("Middlebury");
    VERIFY_CONTAINS(refusal({files[0].parent_path()}), "several calibrations");
  }

  void a_negative_baseline_is_an_exchange_or_a_sign_error() {
    const Calibration ros = read_calibration(write("ROS", "-60", "60"));
    QCOMPARE(ros.geometry.value().baseline_m, 0.12);
    QVERIFY(ros.is_exchanged && !ros.other_readings.at(0).is_exchanged &&
            !ros.other_readings.at(0).is_unlikely);
    VERIFY_CONTAINS(open_questions(ros).at(0).message.c_str(), "the sign is wrong");

    const RawRig rig = rig_in(write("own keys", "[[-120]", "[[120]"));
    QCOMPARE(rig.left.matrix(0, 0), 505.0);
    QCOMPARE(rig.translation[0], -0.12);
    // The right camera's principal point lies at 330.5, and that camera is in truth the left one.
    QCOMPARE(geometry_in(write("Middlebury", "=120", "=-120")), (Geometry{500, 0.12, -10.5, 330.5, 240}));
  }

  void ros_crops_and_bins_the_sensor() {
    const auto geometry_with = [&](const QString& mode, cv::Size views) {
      return geometry_in(write("ROS echo", "roi:\n  height: 0\n  width: 0", mode), {views});
    };
    const QString crop = "roi: {x_offset: 100, y_offset: 60, width: 320, height: 240}";
    QCOMPARE(geometry_with(crop, {320, 240}), (Geometry{500, 0.12, 0, 220, 180}));
    QCOMPARE(geometry_with("binning_x: 2\nbinning_y: 1", {320, 480}),
             (Geometry{250, 0.12, 0, 159.75, 240, 2}));
    QCOMPARE(geometry_with(crop + "\nbinning_x: 2\nbinning_y: 2", {160, 120}),
             (Geometry{250, 0.12, 0, 109.75, 89.75}));

    std::vector<Path> files =
        write("ROS echo", "height: 480\nwidth: 640", "height: 960\nwidth: 1280\nbinning_x: 2\nbinning_y: 2");
    QCOMPARE(geometry_in(files, {cv::Size(640, 480)}), (Geometry{500, 0.12, 0, 320, 240}));
  }

  void a_projection_belongs_to_the_rectified_size() {
    const auto file_with = [&](const std::string& size, const std::string& centre_y) {
      std::string text = "R: [0, 0.01, 0]\nT: [-0.12, 0, 0]\nsize: [1280, 960]\nrect_size: " + size + "\n";
      for (const std::string side : {"1", "2"}) {
        text += fmt::format(
            "K{0}: [900, 0, 640, 0, 900, 480, 0, 0, 1]\nP{0}: [500, 0, 320, {1}, 0, 500, {2}, 0, 0, 0, 1, "
            "0]\n",
            side, side == "1" ? 0 : -60, centre_y);
      }
      return std::vector{folder_->write("rig.yaml", text)};
    };
    QCOMPARE(geometry_in(file_with("[640, 480]", "240"), {cv::Size(640, 480)}),
             (Geometry{500, 0.12, 0, 320, 240}));
    QCOMPARE(geometry_in(file_with("[640, 360]", "180"), {cv::Size(640, 360)}),
             (Geometry{500, 0.12, 0, 320, 180}));
    QVERIFY(!read_calibration(file_with("[640, 360]", "180"), {cv::Size(1280, 960)}).states_rectified_camera);
  }

  void unusual_spellings_give_the_same_camera() {
    const Geometry usual{500, 0.12, 0, 320, 240};
    const std::string lines = "500 0 320 0 0 500 240 0 0 0 1 0\r500 0 320 -60 0 500 240 0 0 0 1 0\r";
    QCOMPARE(geometry_in({folder_->write("calib.txt", lines)}), usual);
    QCOMPARE(geometry_in(write("OpenCV", "\n", "\r")), usual);
    QCOMPARE(geometry_in({folder_->write("a.yaml", "intrinsics: [500, 320, 500, 240]\nbaseline: 0.12")}),
             usual);
    const QString others = "Camera.type: PinHole\ngravity: [0, 0, -9.8]\nbias: [0.1, 0.2, 0.3]\n";
    QCOMPARE(geometry_in(write("ORB-SLAM3", "Camera.type: \"PinHole\"\n", others)), usual);

    const Geometry from_one{500, 0.12, 0, 319, 239};
    QCOMPARE(geometry_in(write("MATLAB")), from_one);
    QCOMPARE(geometry_in(write("MATLAB", "\"IntrinsicMatrix\": [[500, 0, 0], [0, 500, 0], [320, 240, 1]]",
                               "\"FocalLength\": [500, 500], \"PrincipalPoint\": [320, 240]")),
             from_one);
  }

  void a_differing_copy_in_the_folder_is_named() {
    const std::vector<Path> files =
        write("OpenCV", "T: [", "Q: [1, 0, 0, -320, 0, 1, 0, -240, 0, 0, 0, 500, 0, 0, 8, 0]\nT: [");
    QString copy = QString::fromStdString(read_file(files[0]));
    folder_->write("intrinsics (copy).yml", copy.toStdString());
    QVERIFY(read_calibration({files[0].parent_path()}).rig.has_value());
    folder_->write("intrinsics (copy).yml", copy.replace("500", "510").toStdString());
    VERIFY_CONTAINS(refusal({files[0].parent_path()}), "(copy)");
  }

  void damage_is_named() {
    VERIFY_CONTAINS(refusal(write("Middlebury", "baseline=120", "")), "'baseline' is missing");
    VERIFY_CONTAINS(refusal(write("Middlebury", "10.5", "10,5")), "'doffs' must have 1 number");
    VERIFY_CONTAINS(refusal(write("KITTI", "P_rect_03", "x")), "'P_rect_03' is missing");
    VERIFY_CONTAINS(refusal(write("OpenCV", "D2", "x")),
                    "one camera's distortion is missing, beside 'M1' (camera matrix)");
    VERIFY_CONTAINS(refusal(write("OpenCV", "0.1, 0, 0, 0", "0.1, 0, 0, 0, 0")), "but has 6");
    VERIFY_CONTAINS(refusal(write("own keys", "\"rot\": [1", "\"rot\": [2")),
                    "the rotation between the cameras is missing");
    VERIFY_CONTAINS(refusal(write("own keys", "newCameraMatrix", "other")), "could play the same role");
    VERIFY_CONTAINS(refusal(write("ZED", "cy=188", "")), "'LEFT_CAM_VGA.cy' is missing");
    VERIFY_CONTAINS(refusal(write("Kalibr", "pinhole", "omni")), "'omni' is not supported");
    VERIFY_CONTAINS(refusal(write("Kalibr", "equidistant", "fov")), "'fov' is not supported");
    VERIFY_CONTAINS(refusal(write("VINS-Fusion", "PINHOLE", "MEI")), "'mei' is not supported");
    VERIFY_CONTAINS(refusal({folder_->write("mirror.yaml", "model_type: MEI\ngamma1: 990")}),
                    "'mei' is not supported");
    VERIFY_CONTAINS(refusal(write("Kalibr", "[0, 1, 0, 0]", "[0, 2, 0, 0]")), "rotation");
    VERIFY_CONTAINS(refusal(write("ROS", "0, 0, 1]", "0, 0, 1")), "at line");
    VERIFY_CONTAINS(refusal(write("OpenCV XML", "</T>", "")), "cut short");
    VERIFY_CONTAINS(refusal({folder_->write("notes.txt", "hello")}), "camera matrices are missing");
    const std::string digits(500'000, '1');
    VERIFY_CONTAINS(refusal({folder_->write("huge.yaml", "a: [" + digits)}), "far larger");
    VERIFY_CONTAINS(refusal({folder_->write("huge.yaml", "a: !!opencv-matrix\n" + digits)}),
                    "not as OpenCV writes");
  }

  void a_baseline_without_a_unit_is_metres_only_under_1() {
    const std::vector<Path> in_metres = write("Middlebury", "=120", "=0.12");
    VERIFY_CONTAINS(refusal(in_metres), "--baseline-unit");
    QCOMPARE(geometry_in(in_metres, {.metres_per_unit = 1}).baseline_m, 0.12);

    QVERIFY(read_calibration(write("OpenCV", "-0.12", "-0.99")).is_in_metres);
    const std::vector<Path> unstated = write("OpenCV", "-0.12", "-1.2");
    QVERIFY(!read_calibration(unstated).is_in_metres);
    QCOMPARE(rig_in(unstated, {.metres_per_unit = 0.01}).translation[0], -0.012);
  }

  void a_baseline_may_be_vertical() {
    QVERIFY(geometry_in(write("OpenCV", "-0.12, 0.", "0., -0.12")).is_vertical);
    const Geometry ros = geometry_in(write("ROS", "-60, 0, 500, 240, 0", "0, 0, 500, 240, -60"));
    QVERIFY(ros.is_vertical);
    QCOMPARE(ros.depth_of(20), 3.0F);
    QVERIFY(read_calibration(write("OpenCV", "-0.12, 0.", "0., 0.12")).is_exchanged);
  }

  void resized_images_scale_it_and_cropped_ones_are_refused() {
    const Calibration half = read_calibration(write("Middlebury"), {cv::Size(320, 240)});
    QCOMPARE(half.geometry, (Geometry{250, 0.12, 5.25, 159.75, 119.75}));
    QCOMPARE(half.disparities, 35);
    QCOMPARE(rig_in(write("EuRoC"), {cv::Size(320, 240)}).right.matrix(1, 1), 250.0);
    QCOMPARE(geometry_in(write("KITTI"), {cv::Size(636, 481)}).focal_px, 500.0);
    VERIFY_CONTAINS(refusal(write("Middlebury"), {cv::Size(640, 400)}), "640×480, and images of 640×400");
  }

  void a_file_without_a_size_is_not_applied_to_resized_images() {
    for (const char* format : {"OpenCV Q", "KITTI tracking", "FoundationStereo"}) {
      const std::vector<Path> files = write(format);
      QCOMPARE(geometry_in(files, {cv::Size(640, 480)}).focal_px, 500.0);
      for (const cv::Size size : {cv::Size(1280, 960), cv::Size(576, 432), cv::Size(672, 504),
                                  cv::Size(704, 528), cv::Size(320, 480)})
        VERIFY_CONTAINS(refusal(files, {size}), "about 640×480");
      write_file(files[0], read_file(files[0]) + "image_width: 640\nimage_height: 480\n");
      QCOMPARE(geometry_in(files, {cv::Size(576, 432)}).focal_px, 450.0);
    }
  }

  void the_reprojection_error_is_scaled_with_the_images() {
    const std::vector<Path> files = write("OpenCV Q");
    write_file(files[0], read_file(files[0]) + "image_width: 640\nimage_height: 480\nrms: 0.4\n");
    QCOMPARE(read_calibration(files, {cv::Size(640, 480)}).rms_px, 0.4);
    QCOMPARE(read_calibration(files, {cv::Size(320, 240)}).rms_px, 0.2);
  }

  void views_that_share_a_frame_may_be_half_as_wide() {
    for (const char* format : {"ROS", "OpenCV Q"}) {
      const Geometry squeezed =
          geometry_in(write(format), {.size = cv::Size(320, 480), .views_share_a_frame = true});
      QCOMPARE(squeezed.focal_px, 250.0);
      QCOMPARE(squeezed.focal_y_px(), 500.0);
    }
    // This file has the width of the whole frame.
    QCOMPARE(
        geometry_in(write("ROS", "640", "1280"), {.size = cv::Size(640, 480), .views_share_a_frame = true})
            .focal_px,
        500.0);
  }

  void the_finder_ignores_other_files_and_looks_into_a_calibration_folder() {
    const Path folder = folder_->write("times.txt", "0.0\n0.1\n0.2\n0.3\n0.4\n").parent_path();
    folder_->write("notes.yaml", "not: [closed");
    QVERIFY(find_calibration(folder).empty());
    std::filesystem::copy(kTestData / "calibration/rig", folder / "calibration");
    QCOMPARE(geometry_in(find_calibration(folder)).baseline_m, 0.125);
  }
};

VERGENCE_SUITE(CalibrationTest, "calibration");

}  // namespace vergence::test

#include "calibration_test.moc"
