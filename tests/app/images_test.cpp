#include <fstream>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "app/io/image_file.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class ImagesTest : public QObject {
  Q_OBJECT

  /// Returns an uncompressed RGB TIFF of 2×1 pixels, with a plane for each channel and 16 bits for each
  /// value.
  static std::string planar_tiff(const std::vector<uint16_t>& values, uint16_t sample_format) {
    constexpr uint16_t kOffsetsAt = 20;
    constexpr uint16_t kLengthsAt = 26;
    std::vector<uint16_t> words = {0x4949, 42, 32, 0};
    words.insert(words.end(), values.begin(), values.end());
    words.insert(words.end(), {8, 12, 16, 4, 4, 4, 9});
    const std::vector<std::array<uint16_t, 3>> tags = {
        {256, 1, 2},          {257, 1, 1},          {258, 1, 16},
        {262, 1, 2},          {273, 3, kOffsetsAt}, {277, 1, 3},
        {279, 3, kLengthsAt}, {284, 1, 2},          {339, 1, sample_format}};
    for (const auto& [tag, count, value] : tags) words.insert(words.end(), {tag, 3, count, 0, value, 0});
    words.insert(words.end(), {0, 0});
    return {reinterpret_cast<const char*>(words.data()), 2 * words.size()};
  }

 private slots:
  void planar_half_float_and_signed_tiffs_are_read() {
    const Scratch folder;
    const auto read = [&](const std::vector<uint16_t>& values, uint16_t sample_format) {
      return read_image(folder.write("a.tif", planar_tiff(values, sample_format)));
    };
    QVERIFY(same_pixels(read({1, 2, 300, 400, 50000, 60000}, 1),
                        cv::Mat3w({1, 2}, {{50000, 300, 1}, {60000, 400, 2}})));
    QVERIFY(same_pixels(read({0xFFFF, 2, 3, 4, 5, 6}, 2), cv::Mat3s({1, 2}, {{5, 3, -1}, {6, 4, 2}})));
    QVERIFY(same_pixels(read({0x3C00, 0xC000, 0x3800, 0, 0x4200, 0}, 3),
                        cv::Mat3f({1, 2}, {{3, 0.5, 1}, {0, 0, -2}})));
  }

  void colour_survives_where_alpha_is_zero() {
    const Scratch folder;
    for (const char* name : {"a.png", "a.tiff"})
      QVERIFY2(same_pixels(read_image(folder.write_image(name, cv::Mat4b(2, 2, {9, 8, 7, 0}))),
                           cv::Mat3b(2, 2, {9, 8, 7})),
               name);
  }

  void orientation_tags_are_followed() {
    const Scratch folder;
    const cv::Mat image = shifted_noise({16, 8}, 0, CV_8UC3).left;
    // This EXIF block has one tag, which says to turn the picture clockwise.
    const std::string exif("II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\6\0\0\0\0\0\0\0", 26);
    const std::string jpeg = encode_image("a.jpg", image);
    cv::Mat upright;
    cv::rotate(read_image(folder.write("a.jpg", jpeg)), upright, cv::ROTATE_90_CLOCKWISE);
    QVERIFY(same_pixels(read_image(folder.write("b.jpg", std::string("\xFF\xD8\xFF\xE1\0\x22"
                                                                     "Exif\0\0",
                                                                     12) +
                                                             exif + jpeg.substr(2))),
                        upright));

    const auto chunk = [](const std::string& name, const std::string& content) {
      const uint32_t size = content.size();
      return name + std::string(reinterpret_cast<const char*>(&size), 4) + content;
    };
    const std::string extended = chunk("VP8X", std::string("\x08\0\0\0\x0F\0\0\x07\0\0", 10));
    cv::rotate(image, upright, cv::ROTATE_90_CLOCKWISE);
    for (const std::string& block : {exif, std::string("Exif\0\0", 6) + exif}) {
      const std::string webp =
          chunk("RIFF", "WEBP" + extended + read_file(folder.write_image("plain.webp", image)).substr(12) +
                            chunk("EXIF", block));
      QVERIFY(same_pixels(read_image(folder.write("a.webp", webp)), upright));
    }
  }

  void lossless_formats_read_alike() {
    const Scratch folder;
    const cv::Mat image = shifted_noise({9, 5}, 0, CV_8UC3).left;
    for (const char* name : {"a.png", "b.PNG", "c.tiff", "d.ppm", "e.bmp", "f.webp", "左 côté.png"}) {
      QVERIFY2(same_pixels(read_image(folder.write_image(name, image)), image), name);
    }
    cv::Mat with_alpha;
    cv::cvtColor(image, with_alpha, cv::COLOR_BGR2BGRA);
    QVERIFY(same_pixels(read_image(folder.write_image("alpha.png", with_alpha)), image));
    const cv::Mat1f real = cv::Mat1f({1, 2}, {0.25F, 3});
    QVERIFY(same_pixels(read_image(folder.write_image("real.exr", real)), real));
  }

  void truncated_files_are_refused() {
    const Scratch folder;
    for (const std::string extension : {".png", ".jpg", ".tiff", ".ppm", ".bmp", ".webp", ".jp2", ".hdr"}) {
      const std::string whole =
          read_file(folder.write_image("a" + extension, shifted_noise({64, 64}, 0, CV_8UC3).left));
      QCOMPARE(read_image(folder.write("whole" + extension, whole)).cols, 64);
      for (const size_t length : {size_t{40}, whole.size() / 2, whole.size() * 9 / 10}) {
        const Path cut = folder.write("cut" + extension, whole.substr(0, length));
        VERIFY_CONTAINS(error_of([&] { read_image(cut); }),
                        ("cut" + extension + "': the image is truncated").c_str());
      }
    }
  }

  void damaged_bytes_give_an_image_or_an_error_that_names_the_file() {
    const Scratch folder;
    cv::RNG random(5);
    for (const std::string name : {"a.bmp", "a.pnm", "a.hdr", "a.tiff", "a.png", "a.jpg", "a.webp"}) {
      for (const int type : {CV_8UC1, CV_8UC3}) {
        const std::string whole = read_file(folder.write_image(name, shifted_noise({12, 5}, 0, type).left));
        for (int trial = 0; trial < 150; ++trial) {
          std::string bytes = whole;
          // The headers are at the start, but a TIFF's is at the end.
          const size_t place = random.uniform(0, std::min(130, static_cast<int>(bytes.size())));
          bytes[name == "a.tiff" ? bytes.size() - 1 - place : place] =
              static_cast<char>(random.uniform(0, trial % 2 == 0 ? 9 : 256));
          std::ofstream(folder / name, std::ios::binary) << bytes;
          try {
            QVERIFY(!read_image(folder / name).empty());
          } catch (const Error& error) {
            VERIFY_CONTAINS(error.what(), name.c_str());
          }
        }
      }
    }
  }

  void data_after_a_jpeg_is_no_damage() {
    const Scratch folder;
    const std::string jpeg = encode_image("a.jpg", shifted_noise({16, 8}, 0).left);
    QCOMPARE(read_image(folder.write("a.jpg", jpeg + "\xFF\xDA trailer")).cols, 16);
  }

  void other_files_are_refused() {
    const Scratch folder;
    VERIFY_CONTAINS(error_of([&] { read_image(folder.write("a.png", "hello")); }), "a.png': it is not a PNG");
  }

  void oversized_images_are_refused_by_their_header() {
    const Scratch folder;
    const auto error_for = [&](const std::string& size) {
      return error_of([&] { read_image(folder.write("big.pgm", "P5 " + size + " 255\nx")); });
    };
    VERIFY_CONTAINS(error_for("20000 6000"), "it is 20000×6000, and the limits are 100 megapixels");
    VERIFY_CONTAINS(error_for("40000 1"), "32768 pixels a side");
    VERIFY_CONTAINS(error_for("900000 900000"), "the limits are");
    VERIFY_CONTAINS(error_for("8000 6000"), "truncated");
  }

  void values_are_read_as_they_were_saved() {
    const Scratch folder;
    const cv::Mat twelve_bits = read_image(folder.write("a.pgm", "P5 2 1 4095\n\x01\x02\x0F\xFF"));
    QVERIFY(same_pixels(twelve_bits, cv::Mat_<uint16_t>({1, 2}, {258, 4095})));
    const cv::Mat3f bright(2, 2, {100, 100, 100});
    QVERIFY(cv::norm(read_image(folder.write_image("a.tiff", bright)), bright, cv::NORM_INF) < 3);
    const cv::Mat3f colour(2, 2, {-1, 2, 300});
    QVERIFY(same_pixels(read_image(folder.write("a.exr", encode_image("a.exr", colour))), colour));
  }

  void what_we_write_opencv_reads() {
    const Scratch folder;
    for (const int type : {CV_8UC1, CV_8UC3, CV_16UC1, CV_16UC3, CV_32FC1, CV_32FC3}) {
      cv::Mat image(37, 21, type);
      cv::RNG(type).fill(image, cv::RNG::UNIFORM, 0, 250);
      for (const char* name : {"a.tiff", CV_MAT_DEPTH(type) == CV_32F ? "a.tif" : "a.png"}) {
        const Path file = folder.write(name, encode_image(name, image));
        QVERIFY(same_pixels(cv::imread(file, cv::IMREAD_UNCHANGED), image) &&
                same_pixels(read_image(file), image));
      }
    }
  }

  void text_and_run_length_formats_are_read() {
    const Scratch folder;
    const auto read = [&](const std::string& bytes) { return read_image(folder.write("image", bytes)); };
    QVERIFY(same_pixels(read("P1 # A comment.\n3 1\n101"), cv::Mat1b({1, 3}, {0, 255, 0})));
    QVERIFY(same_pixels(read("P3 1 1 1000\n1 2 999\n"), cv::Mat3w(1, 1, {999, 2, 1})));
    QVERIFY(same_pixels(read("#?RADIANCE\n\n-Y 1 +X 1\n\x80\x40\x20\x81"), cv::Mat3f(1, 1, {0.25, 0.5, 1})));
    // This BMP has the greys 7 and 9, and two runs: two pixels of the second, and one of the first.
    const std::array<uint32_t, 17> words = {0, 0, 62, 40, 3,        1,        0x80001,    1,     0,
                                            0, 0, 2,  0,  0x070707, 0x090909, 0x00010102, 0x0100};
    QVERIFY(same_pixels(read("BM" + std::string(reinterpret_cast<const char*>(words.data()), sizeof words)),
                        cv::Mat1b({1, 3}, {9, 9, 7})));
  }

  void padding_in_a_webcams_jpeg_is_no_damage() {
    const Scratch folder;
    std::string jpeg = encode_image("a.jpg", shifted_noise({16, 8}, 0).left);
    const cv::Mat clean = read_image(folder.write("a.jpg", jpeg));
    QVERIFY(
        same_pixels(read_image(folder.write("b.jpg", jpeg.insert(jpeg.find("\xFF\xDB"), 2, '\0'))), clean));
  }

  void decoding_leaves_the_process_alone() {
    const Scratch folder;
    const auto level = cv::utils::logging::getLogLevel();
    read_image(folder.write_image("a.png", cv::Mat1b(2, 2, 1)));
    QCOMPARE(cv::Mat::getDefaultAllocator(), cv::Mat::getStdAllocator());
    QCOMPARE(cv::utils::logging::getLogLevel(), level);
  }

  void views_of_different_sizes_are_refused() {
    const Scratch folder;
    const QString error = error_of([&] {
      read_stereo_pair(folder.write_image("l.png", cv::Mat1b::zeros(2, 3)),
                       folder.write_image("r.png", cv::Mat1b::zeros(2, 4)));
    });
    VERIFY_CONTAINS(error, "l.png' is 3×2 and");
    VERIFY_CONTAINS(error, "r.png' is 4×2.");
  }

  void depths_are_scaled_by_the_range_in_use() {
    using Deep = cv::Mat_<uint16_t>;
    const SharedPair twelve_bits = make_stereo_pair(Deep({1, 2}, {0, 273}), Deep({1, 2}, {4095, 1}));
    QVERIFY(same_pixels(twelve_bits->left.planes, Deep({1, 2}, {0, 4369})));
    QVERIFY(same_pixels(twelve_bits->right.planes, Deep({1, 2}, {65535, 16})));

    const SharedPair mixed = make_stereo_pair(cv::Mat1b({1, 2}, {1, 200}), Deep({1, 2}, {257, 51400}));
    QVERIFY(same_pixels(mixed->left.planes, mixed->right.planes));

    const SharedPair real = make_stereo_pair(cv::Mat1f({1, 2}, {NAN, 1}), cv::Mat1f({1, 2}, {INFINITY, 5}));
    QVERIFY(same_pixels(real->left.planes, Deep({1, 2}, {0, 13107})));
  }

  void colour_becomes_red_green_and_blue_planes() {
    const cv::Mat3b bgr(1, 1, {1, 2, 3});
    const SharedPair pair = make_stereo_pair(bgr, cv::Mat1b(1, 1, 9));
    QVERIFY(same_pixels(pair->left.planes, cv::Mat_<uint16_t>({3, 1}, {771, 514, 257})));
    QVERIFY(same_pixels(pair->left.to_bgr(), bgr));
    QVERIFY(same_pixels(pair->right.to_bgr(), cv::Mat3b(1, 1, {9, 9, 9})));
  }
};

VERGENCE_SUITE(ImagesTest, "images");

}  // namespace vergence::test

#include "images_test.moc"
