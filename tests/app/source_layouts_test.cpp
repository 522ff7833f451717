#include <QRegularExpression>

#include "app/input/input.h"
#include "app/io/image_file.h"
#include "tests/app/source_fixtures.h"

namespace vergence::test {

class SourceLayoutsTest : public QObject {
  Q_OBJECT

 private slots:
  void names_that_are_times_give_times_data() {
    QTest::addColumn<QString>("first");
    QTest::addColumn<QString>("second");
    QTest::addColumn<double>("seconds");
    QTest::newRow("nanoseconds") << "1403636579763555584"
                                 << "1403636579813555456" << 1403636579.813555;
    QTest::newRow("milliseconds") << "a_1700000000000"
                                  << "a_1700000000050" << 1700000000.05;
    QTest::newRow("fraction") << "12.1"
                              << "12.5" << 12.5;
    QTest::newRow("date") << "2024-05-01_12-30-45.000"
                          << "2024-05-01_12-30-45.050" << 1714566645.05;
    QTest::newRow("two dates") << "2024-05-01-12-00-00_2024-05-01-12-30-45-002"
                               << "2024-05-01-12-00-00_2024-05-01-12-30-45-102" << 1714566645.102;
    QTest::newRow("numbers") << "0000000001"
                             << "0000000002" << -1.0;
    QTest::newRow("take and number") << "take2.01"
                                     << "take2.02" << -1.0;
    QTest::newRow("date and number") << "20240501_123045_001"
                                     << "20240501_123045_002" << -1.0;
    QTest::newRow("nanoseconds since the start") << "1200000000000"
                                                 << "1200050000000" << -1.0;
  }

  void names_that_are_times_give_times() {
    QFETCH(QString, first);
    QFETCH(QString, second);
    QFETCH(double, seconds);
    const FileTree tree(QString("left/%1.png left/%2.png right/%1.png right/%2.png").arg(first, second));
    QCOMPARE_LT(std::abs(tree.open()->describe(1).time_s.value_or(-1) - seconds), 1e-5);
  }

  void kitti_lists_its_times_by_the_number_of_the_file() {
    const FileTree odometry("image_0/000002.png image_1/000002.png image_0/000003.png image_1/000003.png");
    odometry.write("times.txt", "0.000000e+00\r\n1.036e-01\r\n2.073e-01\r\n");
    QCOMPARE(odometry.open()->describe(0).time_s.value_or(0), 0.2073);
    QVERIFY(!odometry.open()->describe(1).time_s);
    const FileTree raw("image_02/data/0000000001.png image_03/data/0000000001.png");
    raw.write("image_02/timestamps.txt", "\n2011-09-26 13:02:25.961661696\n");
    QCOMPARE_LT(std::abs(raw.open()->describe(0).time_s.value_or(0) - 1317042145.961662), 1e-5);
  }

  void data_sets_open_at_every_level_data() {
    for (const char* column : {"layout", "levels", "views", "calibration", "others"}) {
      QTest::addColumn<QString>(column);
    }
    QTest::newRow("Middlebury 2014") << "Middlebury 2014"
                                     << ". Mask"
                                     << "Mask/im0.png Mask/im1.png"
                                     << "Mask/calib.txt"
                                     << "Mask/im1E.png Mask/im1L.png Mask/mask0nocc.png";
    QTest::newRow("ETH3D") << "Middlebury 2014"
                           << ". two_view_training"
                           << "two_view_training/a/im0.png two_view_training/a/im1.png"
                           << "two_view_training/a/calib.txt"
                           << "two_view_training_gt/a/mask0nocc.png";
    QTest::newRow("Middlebury 2006") << "Middlebury 2006"
                                     << ". a"
                                     << "a/view1.png a/view5.png"
                                     << ""
                                     << "a/view0.png a/view3.png a/disp1.png a/disp5.png";
    QTest::newRow("scenes") << "left and right files"
                            << ". a"
                            << "a/left.JPG a/right.png"
                            << "a/calib.txt"
                            << "a/disp_left.png a/disp_right.png a/road_gt.png preview.png";
    QTest::newRow("KITTI 2015")
        << "KITTI 2015"
        << ". training training/ training/image_3"
        << "training/image_2/7_10.png training/image_3/7_10.png"
        << "training/calib_cam_to_cam/7.txt"
        << "training/disp_occ_0/7_10.png testing/image_2/1_10.png testing/image_3/1_10.png";
    QTest::newRow("KITTI 2012") << "KITTI 2012"
                                << "."
                                << "colored_0/7_10.png colored_1/7_10.png"
                                << "calib/7.txt"
                                << "image_0/7_10.png image_1/7_10.png";
    QTest::newRow("KITTI raw") << "KITTI raw"
                               << ". day day/drive day/drive/image_02/data"
                               << "day/drive/image_02/data/0.png day/drive/image_03/data/0.png"
                               << "day/calib_cam_to_cam.txt"
                               << "day/drive/image_00/data/0.png day/drive/image_01/data/0.png";
    QTest::newRow("EuRoC") << "EuRoC"
                           << ". mav0 mav0/cam0"
                           << "mav0/cam0/data/14.png mav0/cam1/data/14.png"
                           << "mav0/cam0/sensor.yaml mav0/cam1/sensor.yaml"
                           << "mav0/cam0/data.csv";
    QTest::newRow("Cityscapes")
        << "Cityscapes"
        << ". leftImg8bit/val leftImg8bit/val/ulm"
        << "leftImg8bit/val/ulm/ulm_1_leftImg8bit.png rightImg8bit/val/ulm/ulm_1_rightImg8bit.png"
        << "camera/val/ulm/ulm_1_camera.json"
        << "disparity/val/ulm/ulm_1_disparity.png";
    QTest::newRow("KITTI tracking") << "KITTI tracking"
                                    << ". image_02/0003"
                                    << "image_02/0003/0.png image_03/0003/0.png"
                                    << "calib/0003.txt"
                                    << "calib/0000.txt";
    QTest::newRow("Booster") << "Booster"
                             << ". a a/camera_02"
                             << "a/camera_00/im0.png a/camera_02/im0.png"
                             << ""
                             << "a/mask_00.png a/mask_cat.png";
    QTest::newRow("TartanAir") << "TartanAir"
                               << ". P0"
                               << "P0/image_left/0_left.png P0/image_right/0_right.png"
                               << ""
                               << "P0/seg_left/0_left_seg.png P0/seg_right/0_right_seg.png";
    QTest::newRow("Cityscapes in one folder") << "Cityscapes"
                                              << "."
                                              << "u_1_leftImg8bit.png u_1_rightImg8bit.png"
                                              << "u_1_camera.json"
                                              << "u_1_disparity.png";
  }

  void data_sets_open_at_every_level() {
    QFETCH(QString, layout);
    QFETCH(QString, levels);
    QFETCH(QString, views);
    QFETCH(QString, calibration);
    QFETCH(QString, others);
    const FileTree tree(views + " " + calibration + " " + others);
    for (const QString& level : levels.split(' ')) {
      const SharedSource source = tree.open(level == "." ? "" : level.toStdString());
      QCOMPARE(source->layout.c_str(), layout);
      QCOMPARE(source->size(), 1U);
      const FrameInfo frame = source->describe(0);
      QCOMPARE(tree.text(frame.files), views);
      QCOMPARE(tree.text(frame.calibration), calibration);
      QVERIFY(!frame.grey_cameras);
      const FrameInfo by_files = open_source(frame.files)->describe(0);
      QCOMPARE(by_files.calibration, frame.calibration);
      QCOMPARE(by_files.name, frame.name);
    }
  }

  void grey_cameras_are_offered_and_marked() {
    const FileTree tree("image_0/1_10.png image_1/1_10.png colored_0/1_10.png colored_1/1_10.png");
    QCOMPARE(tree.open()->notices.at(0).remedies.at(0).values.at(0), "image_0,image_1");
    QVERIFY(tree.open("", "image_0,image_1")->describe(0).grey_cameras);
  }

  void drives_of_one_day_are_one_sequence() {
    const FileTree tree(
        "calib_cam_to_cam.txt a/image_02/data/0.png a/image_03/data/0.png b/image_02/data/0.png "
        "b/image_03/data/0.png");
    QCOMPARE(frame_names(tree.open()), "a_0 b_0");
    QVERIFY(tree.open()->is_sequence);
  }

  void names_pair_up_data() {
    QTest::addColumn<QString>("files");
    QTest::addColumn<QString>("names");
    QTest::addColumn<bool>("is_sequence");
    QTest::newRow("prefix") << "left_10.png right_10.png left_2.png right_2.PNG bright.png"
                            << "2 10" << true;
    QTest::newRow("suffix") << "im1L.png im1R.png im02L.png im02R.png ._im3L.png ._im3R.png"
                            << "im1 im02" << true;
    QTest::newRow("no separator") << "imgleft1.png imgright1.png"
                                  << "img1" << false;
    QTest::newRow("mark twice") << "left_turn_left.png left_turn_right.png"
                                << "left_turn" << false;
    QTest::newRow("scenes") << "öl-l.png öl-r.png cat_Left.png cat_Right.png"
                            << "cat öl" << false;
    QTest::newRow("subfolders") << "Left/9.png Right/9.png Left/10.png Right/10.png Left/x.txt"
                                << "9 10" << true;
    QTest::newRow("marked twice") << "left/left_1.png right/right_1.png"
                                  << "1" << false;
    QTest::newRow("numbers") << "left/a_01.png right/b_1.png left/a_02.png right/b_2.png"
                             << "01 02" << true;
    QTest::newRow("two formats") << "L/1.png L/1.jpg R/1.png R/1.jpg"
                                 << "1 1_1" << true;
    QTest::newRow("truth words")
        << "face_mask_left.png face_mask_right.png ford_gt/x.txt depth_of_field_l.png depth_of_field_r.png"
        << "depth_of_field face_mask" << false;
    QTest::newRow("truth word in a folder") << "ford_gt/left.png ford_gt/right.png"
                                            << "ford_gt" << false;
    QTest::newRow("lone two in folders") << "left/IMG_4711.png right/DSC_12.png"
                                         << "IMG_4711" << false;
    QTest::newRow("lone two") << "left_0917.png right_1733.png notes.png"
                              << "left_0917" << false;
    QTest::newRow("a folder for each camera") << "cam_1/im0.png cam_1/im1.png cam_2/im0.png cam_2/im1.png"
                                              << "im0 im1" << true;
    QTest::newRow("two stereo cameras") << "cam_1/left.png cam_1/right.png cam_2/left.png cam_2/right.png"
                                        << "cam_1 cam_2" << false;
  }

  void names_pair_up() {
    QFETCH(QString, files);
    const FileTree tree(files);
    const SharedSource source = tree.open();
    QTEST(frame_names(source), "names");
    QVERIFY(source->notices.empty());
    QTEST(source->is_sequence, "is_sequence");
  }

  void frames_without_a_partner_share_one_notice() {
    const FileTree tree("a/1.png a/2.png a/4.png b/1.png b/3.png b/4.png c/x.png");
    const SharedSource source = open_source({tree / "a", tree / "b"});
    QCOMPARE(frame_names(source), "1 4");
    QCOMPARE(source->notices.size(), 1U);
    VERIFY_CONTAINS(source->notices[0].message.c_str(),
                    QRegularExpression("lack of a partner.*a/2.png.*b/3.png"));
    VERIFY_CONTAINS(error_of([&] { open_source({tree / "a", tree / "c"}); }), "has a partner");
    VERIFY_CONTAINS(error_of([&] { open_source({tree / "a", tree / "gone"}); }), "gone': no such file");
  }

  void time_stamps_pair_with_the_nearest_data() {
    QTest::addColumn<QString>("left");
    QTest::addColumn<QString>("right");
    // The third right frame is half an interval late, or missing.
    QTest::newRow("nanoseconds")
        << "left/1700000000000000000 left/1700000000050000000 left/1700000000100000000"
        << "right/1699999999999988000 right/1700000000050000000 right/1700000000125000000";
    QTest::newRow("seconds") << "left/9.95 left/10.0 left/10.05"
                             << "right/9.951 right/9.999";
    QTest::newRow("one folder") << "left_1700000000_950000 left_1700000001_000000 left_1700000001_050000"
                                << "right_1700000000_951000 right_1700000000_999000";
    QTest::newRow("dates") << "L/2023-12-31_23-59-59.900 L/2024-01-01_00-00-00.000 L/2024-01-01_00-00-00.100"
                           << "R/2023-12-31_23-59-59.903 R/2023-12-31_23-59-59.998";
    QTest::newRow("after a counter") << "left/1_1700000000000 left/2_1700000000040 left/3_1700000000080"
                                     << "right/7_1700000000002 right/8_1700000000039";
  }

  void time_stamps_pair_with_the_nearest() {
    QFETCH(QString, left);
    QFETCH(QString, right);
    const FileTree tree(QString(left + " " + right + " ").replace(" ", ".png "));
    const SharedSource source = tree.open();
    QCOMPARE(source->size(), 2U);
    for (const int i : {0, 1})
      QCOMPARE(tree.text(source->describe(i).files),
               left.split(' ')[i] + ".png " + right.split(' ')[i] + ".png");
    VERIFY_CONTAINS(source->notices.at(0).message.c_str(), left.split(' ')[2]);
  }

  void a_counter_that_is_nearly_right_is_another_frame() {
    QCOMPARE(frame_names(
                 FileTree("left/1.png left/50.png left/90.png right/1.png right/51.png right/90.png").open()),
             "1 90");
  }

  void whatever_is_left_out_is_named_data() {
    QTest::addColumn<QString>("used");
    QTest::addColumn<QString>("left_out");
    const QString cameras = "left/1.png right/1.png";
    QTest::newRow("truth folders") << "a/left/1.png a/right/1.png"
                                   << "depth/left/1.png depth/right/1.png";
    QTest::newRow("masks of a pair") << "cat_left.png cat_right.png"
                                     << "cat_mask_left.png cat_mask_right.png";
    QTest::newRow("files beside cameras") << cameras << "a_left.png a_right.png b.mpo c_left.mp4";
    QTest::newRow("scene beside cameras") << cameras << "extra/left.png extra/right.png";
    QTest::newRow("half a scene") << "a/left.png a/right.png"
                                  << "b/left.png c/left/1.png";
    QTest::newRow("half a data set's scene") << "a/im0.png a/im1.png"
                                             << "b/im0.png";
    QTest::newRow("half a recording") << "left/a/1.png right/a/1.png"
                                      << "left/b/1.png";
    QTest::newRow("no number") << "left/a_1.png right/b_1.png"
                               << "left/cover.png";
  }

  void whatever_is_left_out_is_named() {
    QFETCH(QString, used);
    QFETCH(QString, left_out);
    const FileTree tree(used + " " + left_out);
    const SharedSource source = tree.open();
    QCOMPARE(source->size(), 1U);
    QCOMPARE(tree.text(source->describe(0).files), used);
    QString said;
    for (const Finding& notice : source->notices) said += notice.message.c_str();
    for (const QString& name : left_out.split(' ')) VERIFY_CONTAINS(said, name);
    QCOMPARE(std::ssize(files_of(*source)), 2 + left_out.split(' ').size());
  }

  void advice_fits_the_folder() {
    const auto advice = [](const QString& files) { return error_of([&] { FileTree(files).open(); }); };
    VERIFY_CONTAINS(advice("left/a.png left/b.png right/c.png right/d.png"), "give each frame the same name");
    VERIFY_CONTAINS(advice("rig/left/1.heic rig/right/1.heic"), "left' holds no views as PNG");
    VERIFY_CONTAINS(advice("left/1.png left/2.png"), QRegularExpression("lack of a partner.*left/1.png"));
    VERIFY_CONTAINS(advice("mask_left.png mask_right.png"), "give them as the input");
  }

  void unusual_names_are_asked_about() {
    const ImagePair views = sample_crop();
    for (const std::string joint : {"_", "/"}) {
      const FileTree tree;
      for (const char* frame : {"1.png", "2.png", "3.png"}) {
        cv::imwrite(tree.touch("camA" + joint + frame), views.left);
        cv::imwrite(tree.touch("camB" + joint + frame), views.right);
      }
      const QStringList layouts = offered_layouts(tree / "");
      QCOMPARE(layouts.size(), 2);
      const SharedSource source = tree.open("", layouts[1].toStdString());
      QCOMPARE(source->size(), 3U);
      QVERIFY(same_pixels(source->read(2)->left.to_bgr(), views.right));
    }
    const FileTree twice("left/1.png right/1.png left_raw/1.png right_raw/1.png");
    QCOMPARE(offered_layouts(twice / ""), QStringList({"left,right", "left_raw,right_raw"}));
  }

  void a_damaged_frame_leaves_the_others() {
    const FileTree tree("left_1.png right_1.png");
    const ImagePair views = shifted_noise({40, 30}, 2);
    const std::vector<Path> good = {tree.write_image("left_2.png", views.left),
                                    tree.write_image("right_2.png", views.right)};
    const SharedSource source = tree.open();
    VERIFY_CONTAINS(error_of([&] { source->read(0); }), "left_1.png': the file is empty.");
    QCOMPARE(source->read(1)->files, good);
  }

  void two_files_fail_as_a_plain_pair_does() {
    const FileTree tree("empty.png folder/x.txt");
    const Path good = tree.write_image("good.png", cv::Mat1b(8, 8, 1));
    tree.write_image("wide.png", cv::Mat1b(8, 9, 1));
    for (const char* name : {"empty.png", "gone.png", "wide.png", "folder"}) {
      QCOMPARE(error_of([&] {
                 Input(open_source({good, tree / name}), {}).frame(0);
               }),
               error_of([&] { read_stereo_pair(good, tree / name); }));
    }
  }

  void bad_requests_get_a_sentence() {
    const FileTree tree("notes.txt");
    std::filesystem::create_directory_symlink(tree / "", tree / "circle");
    VERIFY_CONTAINS(error_of([&] { tree.open(); }), "There is no stereo pair in");
    VERIFY_CONTAINS(error_of([&] { tree.open("gone"); }), "no such file");
    VERIFY_CONTAINS(error_of([&] { tree.open("", "diagonal"); }), "The layout must be");
    VERIFY_CONTAINS(error_of([&] { tree.open("", "a,b"); }), "differ in 'a' and 'b'");
    VERIFY_CONTAINS(error_of([&] { open_source({}); }), "Give two images");
  }

  void ten_thousand_frames_open_without_decoding() {
    const FileTree tree("left/x.txt right/x.txt");
    for (int frame = 0; frame < 10'000; ++frame) {
      for (const std::string view : {"left/", "right/"}) {
        std::filesystem::create_hard_link(tree / "left/x.txt",
                                          tree / (view + std::to_string(frame) + ".png"));
      }
    }
    const SharedSource source = tree.open();
    QCOMPARE(source->size(), 10'000U);
    QCOMPARE(tree.text(source->describe(9'876).files), "left/9876.png right/9876.png");
  }
};

VERGENCE_SUITE(SourceLayoutsTest, "source_layouts");

}  // namespace vergence::test

#include "source_layouts_test.moc"
