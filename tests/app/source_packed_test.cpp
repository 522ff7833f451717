#include "app/io/codecs/codecs.h"
#include "app/io/image_file.h"
#include "tests/app/source_fixtures.h"

namespace vergence::test {

class SourcePackedTest : public QObject {
  Q_OBJECT

  /// Left, a preview, then right in the index, but right before the preview in the file.
  static std::string mpo_bytes(const ImagePair& views, bool little_endian) {
    const auto number = [&](size_t value, int length) {
      std::string bytes;
      for (int i = 0; i < length; ++i)
        bytes += static_cast<char>(value >> 8 * (little_endian ? i : length - 1 - i));
      return bytes;
    };
    const std::string left = encode_image("x.jpg", views.left);
    const std::string right = encode_image("x.jpg", views.right);
    const std::string preview = encode_image("x.jpg", cv::Mat1b(8, 8, 9));
    constexpr size_t kIndexBytes = 26 + 3 * 16;
    const size_t after_left = kIndexBytes + left.size() - 2;
    const auto entry = [&](size_t type, size_t size, size_t offset) {
      return number(type, 4) + number(size, 4) + number(offset, 4) + number(0, 4);
    };
    const std::string index = (little_endian ? "II" : "MM") + number(42, 2) + number(8, 4) + number(1, 2) +
                              number(0xB002, 2) + number(7, 2) + number(48, 4) + number(26, 4) +
                              number(0, 4) + entry(0x20020002, left.size(), 0) +
                              entry(0x010001, preview.size(), after_left + right.size()) +
                              entry(0x020002, right.size(), after_left);
    return std::string("\xFF\xD8\xFF\xE2") + '\0' + static_cast<char>(kIndexBytes + 6) + "MPF" + '\0' +
           index + left.substr(2) + right + preview;
  }

 private slots:
  void the_content_tells_the_packing() {
    const FileTree tree;
    for (const ImagePair& views : {sample_crop(), shifted_noise({64, 48}, 5, CV_8UC3)}) {
      for (const bool side_by_side : {true, false}) {
        const Path file = tree.write_image("both.PNG", packed_picture(views.left, views.right, side_by_side));
        const SharedSource source = open_source({file});
        QCOMPARE(source->layout, side_by_side ? "side-by-side image" : "top-bottom image");
        const SharedPair pair = source->read(0);
        QVERIFY(same_pixels(pair->left.to_bgr(), views.left));
        QVERIFY(same_pixels(pair->right.to_bgr(), views.right));
        QCOMPARE(pair->files, std::vector({file, file}));
      }
    }
  }

  void one_view_is_not_split() {
    VERIFY_CONTAINS(error_of([] { open_source({kSampleFolder / "im0.png"}); }), "only one view");
  }

  void doubt_names_the_option() {
    const FileTree tree;
    const QStringList both = {"side-by-side", "top-bottom"};
    QCOMPARE(offered_layouts(tree.write_image("tiled.png", cv::repeat(sample_crop().left, 2, 2))), both);
    QCOMPARE(offered_layouts(tree.write_image("plain.png", cv::Mat1b(61, 181, 7))), both);
    QCOMPARE(tree.open("plain.png", "side-by-side")->read(0)->size(), cv::Size(90, 61));
    QCOMPARE(tree.open("plain.png", "top-bottom")->read(0)->size(), cv::Size(181, 30));
    tree.write_image("dot.png", cv::Mat1b(1, 1, 7));
    VERIFY_CONTAINS(error_of([&] { tree.open("dot.png"); }), "only one view");
    VERIFY_CONTAINS(error_of([&] { tree.open("dot.png", "top-bottom")->read(0); }), "too small");
  }

  void a_folder_of_packed_images_is_a_sequence() {
    const FileTree tree("f2.png");
    const ImagePair views = sample_crop();
    for (const char* name : {"f1.png", "f10.png"}) {
      tree.write_image(name, packed_picture(views.left, views.right, true));
    }
    const SharedSource source = tree.open();
    QCOMPARE(frame_names(source), "f1 f2 f10");
    QVERIFY(source->is_sequence);
    QVERIFY(same_pixels(source->read(2)->right.to_bgr(), views.right));
  }

  void a_jps_has_the_right_view_on_the_left() {
    const ImagePair views = sample_crop();
    const FileTree tree;
    tree.write("photo.JPS", encode_image("x.jpg", packed_picture(views.right, views.left, true)));
    for (const char* name : {"photo.JPS", ""})
      QCOMPARE_GT(cv::PSNR(tree.open(name)->read(0)->left.to_bgr(), views.left), 28);
    tree.write_image("crossed.png", packed_picture(views.right, views.left, true));
    QVERIFY(same_pixels(tree.open("crossed.png", "cross-eyed")->read(0)->right.to_bgr(), views.right));
  }

  void each_page_of_a_stack_is_a_frame() {
    const FileTree tree;
    const auto write_stack = [&](const std::string& name, int pages) {
      std::vector<cv::Mat> stack(pages);
      for (int page = 0; page < pages; ++page) stack[page] = cv::Mat1b(4, 6, page);
      cv::imwrite(tree / name, stack);
    };
    write_stack("left.tif", 5);
    write_stack("right.tif", 6);
    for (const SharedSource& source : {tree.open(), open_source({tree / "left.tif", tree / "right.tif"})}) {
      QCOMPARE(frame_names(source), "000000 000001 000002 000003 000004");
      QVERIFY(source->is_sequence);
      QCOMPARE(source->read(3)->right.planes(0, 0), 3 * 257);
      VERIFY_CONTAINS(source->notices.at(0).message.c_str(), "has 6");
    }
    QCOMPARE(open_single_view({tree / "right.tif"})->size(), 6U);

    const ImagePair views = sample_crop();
    cv::imwrite(tree / "pair.tiff", std::vector<cv::Mat>{views.left, views.right});
    QVERIFY(same_pixels(tree.open("pair.tiff")->read(0)->right.to_bgr(), views.right));
    cv::imwrite(tree / "preview.tiff", std::vector<cv::Mat>{views.left, cv::Mat1b(4, 4, 1)});
    QCOMPARE(open_single_view({tree / "preview.tiff"})->size(), 1U);
  }

  void an_mpo_is_read_by_its_index() {
    const ImagePair views = sample_crop();
    const FileTree tree;
    tree.write("intel.mpo", mpo_bytes(views, true));
    tree.write("motorola.MPO", mpo_bytes(views, false));
    const SharedSource source = tree.open();
    QVERIFY(source->is_ordered_by_format && !source->is_sequence);
    for (const SharedPair& pair : {source->read(0), tree.open("motorola.MPO")->read(0)}) {
      QVERIFY(same_pixels(pair->left.to_bgr(), codecs::decode_jpeg("", encode_image("x.jpg", views.left))));
      QVERIFY(same_pixels(pair->right.to_bgr(), codecs::decode_jpeg("", encode_image("x.jpg", views.right))));
    }
  }

  void a_damaged_mpo_gets_a_sentence() {
    const FileTree tree;
    const auto error_for = [&](const std::string& bytes) {
      return error_of([&] { open_source({tree.write("x.mpo", bytes)})->read(0); });
    };
    const std::string whole = mpo_bytes(sample_crop(), true);
    for (const size_t length : {size_t{3}, size_t{11}, size_t{50}, whole.size() / 3, whole.size() * 3 / 4}) {
      VERIFY_CONTAINS(error_for(whole.substr(0, length)), "truncated or damaged");
    }
    VERIFY_CONTAINS(error_for(encode_image("x.jpg", sample_crop().left)), "no MPO index");
    VERIFY_CONTAINS(error_for("text"), "not an MPO file");
  }
};

VERGENCE_SUITE(SourcePackedTest, "source_packed");

}  // namespace vergence::test

#include "source_packed_test.moc"
