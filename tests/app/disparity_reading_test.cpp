#include "app/io/disparity_file.h"
#include "app/io/image_file.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

using namespace std::string_literals;

class DisparityReadingTest : public QObject {
  Q_OBJECT

  Scratch folder_;

  cv::Mat1f read_bytes(const std::string& name, const std::string& bytes) const {
    return read_disparity(folder_.write(name, bytes));
  }

 private slots:
  void pfm_in_both_byte_orders_whatever_the_scale_and_spaces() {
    const cv::Mat1f expected = cv::Mat1f({2, 1}, {1, INFINITY});
    const std::string little = "\0\0\xC0\x7F\0\0\x80\x3F"s;  // NaN, then 1.
    for (const std::string header :
         {"Pf\n1 2\n-0.003922\n", "Pf 1\t2  -1 ", "Pf\r\n1 2\r\n-1.0\r\n", "Pf\n1\n2 \n-1 \n"})
      QVERIFY2(same_pixels(read_bytes("a.pfm", header + little), expected), header.c_str());
    QVERIFY(same_pixels(read_bytes("a.pfm", "Pf\n1 2\n255\n\xFF\x80\0\0\x3F\x80\0\0"s), expected));
  }

  void a_pfm_value_may_begin_like_a_space() {
    QVERIFY(read_bytes("a.pfm", "Pf\n1 1\n-1\n\n\0\0\x4B"s)(0, 0) == 8388618.0F);
  }

  void damaged_files_are_refused() {
    const std::string npy = read_file(kTestData / "numpy/float32.npy");
    const auto npy_with = [&](const std::string& old, const std::string& text) {
      return std::string(npy).replace(npy.find(old), text.size(), text);
    };
    const std::vector<std::array<std::string, 3>> cases = {
        {"a.pfm", "Pf\n2000000000 2000000000\n-1\n", "the limits are"},
        {"a.pfm", "Pf\n1e300 1\n-1\n", "size is impossible"},
        {"a.pfm", "Pf\n9000 9000\n-1\n1234", "too short"},
        {"a.pfm", "Pf\n-1 1\n-1\n1234", "no pixels"},
        {"a.pfm", "Pf\n1 1\n0\n1234", "scale of 0"},
        {"a.pfm", "Pf\n1 1", "header is damaged"},
        {"a.pfm", "PF\n1 1\n-1\n111122223333", "one channel"},
        {"a.pfm", "hello", "not a PFM"},
        {"a.npy", "hello", "not an NPY"},
        {"a.npy", npy.substr(0, 40), "header is damaged"},
        {"a.npy", npy.substr(0, npy.size() - 1), "too short"},
        {"a.npy", npy_with("<f4", "<c8"), "save it as float32"},
        {"a.npy", npy_with("(2, 3)", "(6,)  "), "its shape is (6,)"},
        {"a.npy", npy_with("(2, 3)", "(99999, 99999)}"), "the limits are"}};
    for (const auto& bad : cases)
      VERIFY_CONTAINS(error_of([&] { read_bytes(bad[0], bad[1]); }), bad[2].c_str());
  }

  void npy_as_numpy_saves_it() {
    const cv::Mat1f expected = cv::Mat1f({2, 3}, {1, 2, 3, 4, INFINITY, 6});
    for (const std::string name : {"float32", "float64-fortran", "float16-batch", "big-endian-v2"})
      QVERIFY2(same_pixels(read_disparity(kTestData / "numpy" / (name + ".npy")), expected), name.c_str());
    QCOMPARE(encode_disparity("a.npy", expected), read_file(kTestData / "numpy/float32.npy"));
  }

  void sixteen_bit_pngs_by_hand() {
    const cv::Mat stored = cv::Mat_<uint16_t>({1, 3}, {0, 1, 641});
    const Path file = folder_.write_image("my_disparity.png", stored);
    const cv::Mat1f cityscapes = cv::Mat1f({1, 3}, {INFINITY, 0, 2.5F});
    QVERIFY(same_pixels(read_disparity(file), cv::Mat1f({1, 3}, {INFINITY, 1 / 256.0F, 641 / 256.0F})));
    QVERIFY(same_pixels(read_disparity(file, {DisparityFormat::Cityscapes}), cityscapes));
    QVERIFY(same_pixels(read_disparity(folder_.write_image("ulm_000001_000019_disparity.png", stored)),
                        cityscapes));
  }

  void eight_bit_pngs_need_the_users_word() {
    const Path grey = folder_.write_image("grey.png", cv::Mat1b({1, 2}, {0, 10}));
    QVERIFY(same_pixels(read_disparity(grey, {.scale = 4}), cv::Mat1f({1, 2}, {INFINITY, 2.5F})));
    VERIFY_CONTAINS(error_of([&] { read_disparity(grey); }), "unknown scale");
    VERIFY_CONTAINS(error_of([&] { read_disparity(grey, {DisparityFormat::Kitti}); }), "--from auto");

    const Path color = folder_.write_image("color.png", cv::Mat3b(1, 1, cv::Vec3b(128, 32, 3)));
    QCOMPARE(read_disparity(color, {DisparityFormat::Sintel})(0, 0), 12.5078125F);
    VERIFY_CONTAINS(error_of([&] { read_disparity(color); }), "--from sintel");
  }

  void float_formats_keep_every_value() {
    const cv::Mat1f map = cv::Mat1f({2, 3}, {-7.123456F, 0, INFINITY, 1e-5F, 300.0001F, 70000.5F});
    for (const std::string name : {"a.pfm", "a.tif", "a.TIFF", "a.exr", "a.npy"})
      QVERIFY2(same_pixels(read_bytes(name, encode_disparity(name, map)), map), name.c_str());
    for (const char* name : {"a.tif", "a.exr"})
      QVERIFY(std::isnan(read_image(folder_ / name).at<float>(0, 2)));
    VERIFY_CONTAINS(error_of([&] { read_disparity(folder_ / "a.pfm", {.scale = 2}); }), "fixes the scale");
  }
};

VERGENCE_SUITE(DisparityReadingTest, "disparity_reading");

}  // namespace vergence::test

#include "disparity_reading_test.moc"
