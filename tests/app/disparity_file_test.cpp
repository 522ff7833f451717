#include "app/io/disparity_file.h"

#include "app/io/image_file.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

using namespace std::string_literals;

class DisparityFileTest : public QObject {
  Q_OBJECT

 private slots:
  void pfm_has_the_bottom_row_first() {
    QCOMPARE(encode_disparity("a.PFM", cv::Mat1f({2, 1}, {1, INFINITY})),
             "Pf\n1 2\n-1\n\0\0\x80\x7F\0\0\x80\x3F"s);
  }

  void kitti_png_by_hand() {
    const Scratch folder;
    const Path file =
        folder.write("a.png", encode_disparity("a.png", cv::Mat1f({1, 4}, {INFINITY, 0, 1.999F, 255.999F})));
    QVERIFY(same_pixels(read_image(file), cv::Mat_<uint16_t>({1, 4}, {0, 1, 511, 65535})));
  }

  void values_that_do_not_fit_are_refused() {
    VERIFY_CONTAINS(error_of([] { encode_disparity("a.png", cv::Mat1f(1, 1, 256)); }),
                    "has 256.00, so use .pfm");
    VERIFY_CONTAINS(error_of([] { encode_disparity("a.png", cv::Mat1f(1, 1, -0.5F)); }),
                    "has -0.50, so use .pfm");
    VERIFY_CONTAINS(error_of([] { encode_disparity("a.jpg", cv::Mat1f(1, 1, 1)); }), "ends in .pfm");
  }
};

VERGENCE_SUITE(DisparityFileTest, "disparity_file");

}  // namespace vergence::test

#include "disparity_file_test.moc"
