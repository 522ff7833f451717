#include "tests/app/source_fixtures.h"

namespace vergence::test {

class SourceDataTest : public QObject {
  Q_OBJECT

  Path data_ = qEnvironmentVariable("VERGENCE_DATA").toStdString();

 private slots:
  void init() {
    if (data_.empty()) QSKIP("VERGENCE_DATA is not set");
  }

  void real_data_opens_with_no_options_data() {
    QTest::addColumn<int>("frames");
    QTest::addColumn<int>("calibration_files");
    QTest::addColumn<bool>("is_sequence");
    QTest::newRow("kitti2015") << 10 << 1 << false;
    QTest::newRow("kitti2015/training") << 10 << 1 << false;
    QTest::newRow("kitti-raw") << 9 << 1 << true;
    QTest::newRow("kitti-raw/2011_09_26") << 9 << 1 << true;
    QTest::newRow("kitti-raw/2011_09_26/2011_09_26_drive_0009_sync") << 9 << 1 << true;
    QTest::newRow("kitti-road") << 6 << 1 << false;
    QTest::newRow("middlebury-classic") << 4 << 0 << false;
    QTest::newRow("middlebury2006") << 25 << 0 << false;
    QTest::newRow("middlebury2014") << 8 << 1 << false;
    QTest::newRow("formats") << 3 << 2 << false;
    QTest::newRow("formats/euroc") << 2 << 2 << true;
    QTest::newRow("formats/euroc/mav0") << 2 << 2 << true;
    QTest::newRow("formats/mpo") << 1 << 0 << false;
    QTest::newRow("formats/mpo/frozenpond.mpo") << 1 << 0 << false;
    QTest::newRow("formats/side-by-side") << 1 << 0 << false;
    QTest::newRow("formats/side-by-side/photo.png") << 1 << 0 << false;
  }

  void real_data_opens_with_no_options() {
    const SharedSource source = open_source({data_ / QTest::currentDataTag()});
    QTEST(static_cast<int>(source->size()), "frames");
    QTEST(static_cast<int>(source->describe(0).calibration.size()), "calibration_files");
    QTEST(source->is_sequence, "is_sequence");
    QVERIFY(source->notices.empty());
    QVERIFY(!source->read(source->size() - 1)->size().empty());
  }

  void each_scene_opens_by_itself() {
    for (const char* set : {"kitti-road", "middlebury-classic", "middlebury2006", "middlebury2014"}) {
      const SharedSource scenes = open_source({data_ / set});
      for (size_t i = 0; i < scenes->size(); ++i) {
        const FrameInfo scene = scenes->describe(i);
        QCOMPARE(open_source({data_ / set / scene.name})->describe(0).files, scene.files);
      }
    }
  }

  void packed_files_have_their_sizes() {
    QCOMPARE(open_source({data_ / "formats/mpo"})->read(0)->size(), cv::Size(640, 480));
    QCOMPARE(open_source({data_ / "formats/side-by-side"})->read(0)->size(), cv::Size(320, 240));
  }

  void single_views_get_a_sentence() {
    for (const char* name : {"mdsp", "vid4", "vid4/calendar", "vid4/city"}) {
      VERIFY_CONTAINS(error_of([&] { open_source({data_ / name}); }), "There is no stereo pair in");
    }
    for (const char* name : {"car.avi", "disk.avi", "eia_lr.avi", "text.avi"}) {
      VERIFY_CONTAINS(error_of([&] { open_source({data_ / "mdsp" / name}); }), "--layout side-by-side");
    }
  }

  void the_packing_of_real_scenes_is_told() {
    const FileTree tree;
    QStringList mistakes;
    int questions = 0;
    for (const char* set :
         {"kitti2015", "kitti-road", "middlebury-classic", "middlebury2006", "middlebury2014", "formats"}) {
      const SharedSource scenes = open_source({data_ / set});
      for (size_t i = 0; i < scenes->size(); ++i) {
        const SharedPair pair = scenes->read(i);
        const auto expect = [&](const cv::Mat& picture, const QString& wanted) {
          QString layout;
          const QString error =
              error_of([&] { layout = open_source({tree.write_image("x.bmp", picture)})->layout.c_str(); });
          const QString told = layout.isEmpty() ? error : layout;
          if (told.startsWith("It is not clear")) {
            ++questions;
          } else if (!told.contains(wanted) || told.contains("image") == (wanted == "--layout")) {
            mistakes << scenes->describe(i).name.c_str() + (" as " + wanted + ": " + told.left(50));
          }
        };
        expect(packed_picture(pair->left.to_bgr(), pair->right.to_bgr(), true), "side-by-side");
        expect(packed_picture(pair->left.to_bgr(), pair->right.to_bgr(), false), "top-bottom");
        expect(pair->left.to_bgr(), "--layout");
      }
    }
    QVERIFY2(mistakes.isEmpty(), qPrintable(mistakes.join('\n')));
    QVERIFY2(questions <= 3, "At most 2 % of the pictures may need --layout.");
  }
};

VERGENCE_SUITE(SourceDataTest, "source_data");

}  // namespace vergence::test

#include "source_data_test.moc"
