#include <opencv2/core.hpp>

#include "app/export/exports.h"
#include "app/io/image_file.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class ViewExportTest : public QObject {
  Q_OBJECT

  Scratch folder_;
  Findings notices_;

  static cv::Mat random_view(int type, double low, double high) {
    cv::Mat view(24, 32, type);
    cv::RNG(1).fill(view, cv::RNG::UNIFORM, low, high);
    return view;
  }

  cv::Mat exported(const cv::Mat& view, const std::string& name) {
    MatchResult result;
    result.pair = make_stereo_pair(view, view);
    notices_ = write_exports({{&exports::kRectifiedRight, folder_ / name}}, {.result = result});
    return read_image(folder_ / name);
  }

 private slots:
  void whole_numbers_keep_their_type_and_values() {
    for (const cv::Mat& view : {random_view(CV_8UC3, 0, 256), random_view(CV_16UC1, 29000, 29500),
                                random_view(CV_16UC3, 0, 4096)}) {
      for (const char* name : {"v.png", "v.tiff"}) {
        const cv::Mat read = exported(view, name);
        QCOMPARE(read.type(), view.type());
        QCOMPARE(cv::norm(read, view, cv::NORM_INF), 0.0);
        QVERIFY(notices_.empty());
      }
    }
  }

  void floats_stay_floats_where_the_format_has_them() {
    for (const cv::Mat& view : {random_view(CV_32FC1, -20, 40), random_view(CV_32FC3, 0, 60)}) {
      for (const char* name : {"v.tiff", "v.exr"})
        QVERIFY(cv::norm(exported(view, name), view, cv::NORM_INF) < 60.0 / UINT16_MAX);
      const cv::Mat scaled = exported(view, "v.png");
      QCOMPARE(cv::norm(scaled, cv::NORM_INF), double{UINT16_MAX});
      QCOMPARE(notices_.at(0).id, "view_scaled_for_png");
    }
  }
};

VERGENCE_SUITE(ViewExportTest, "view_export");

}  // namespace vergence::test

#include "view_export_test.moc"
