#include <QRegularExpression>

#include "app/io/image_file.h"
#include "tests/app/source_fixtures.h"

namespace vergence::test {

class SourceLayoutsTest : public QObject {
  Q_OBJECT

 private slots:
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
    VERIFY_CONTAINS(tree.open()->notices.at(0).c_str(), "--layout image_0,image_1");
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
    QTest::newRow("truth folders") << "a/left/1.png a/right/1.png depth/left/1.png depth/right/1.png"
                                   << "1" << false;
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
    VERIFY_CONTAINS(source->notices[0].c_str(), QRegularExpression("^2 frames .*a/2.png.*b/3.png"));
    VERIFY_CONTAINS(error_of([&] { open_source({tree / "a", tree / "c"}); }), "has a partner");
    VERIFY_CONTAINS(error_of([&] { open_source({tree / "a", tree / "gone"}); }), "gone': no such file");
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
                 open_source({good, tree / name})->read(0);
               }),
               error_of([&] { read_stereo_pair(good, tree / name); }));
    }
  }

  void bad_requests_get_a_sentence() {
    const FileTree tree("notes.txt");
    std::filesystem::create_directory_symlink(tree / "", tree / "circle");
    VERIFY_CONTAINS(error_of([&] { tree.open(); }), "There is no stereo pair in");
    VERIFY_CONTAINS(error_of([&] { tree.open("gone"); }), "no such file");
    VERIFY_CONTAINS(error_of([&] { tree.open("", "diagonal"); }), "--layout must be");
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
