#include <cstring>

#include "app/camera/depth_file.h"
#include "app/export/exports.h"
#include "app/io/disparity_file.h"
#include "app/io/image_file.h"
#include "app/render/depth_picture.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class DepthTest : public QObject {
  Q_OBJECT

  static constexpr Geometry kRig{500, 0.2, 10, 2, -1};

  /// At 2 m and 100 m, then beyond infinity, and invalid.
  static MatchResult four_pixels(std::optional<Geometry> geometry) {
    const cv::Mat3b image(1, 4, cv::Vec3b(30, 20, 10));
    StereoPair pair = *make_stereo_pair(image, image);
    pair.geometry = geometry;
    MatchResult result;
    result.pair = std::make_shared<const StereoPair>(pair);
    result.disparity = cv::Mat1f({1, 4}, {40, -9, -11, INFINITY});
    return result;
  }

 private slots:
  void depth_is_metres_as_floats_and_millimetres_as_png() {
    const Scratch folder;
    write_exports({{&exports::kDepth, folder / "z.pfm"}, {&exports::kDepth, folder / "z.PNG"}},
                  {four_pixels(kRig)});
    QVERIFY(same_pixels(read_disparity(folder / "z.pfm"), cv::Mat1f({1, 4}, {2, 100, INFINITY, INFINITY})));
    QVERIFY(same_pixels(read_image(folder / "z.PNG"), cv::Mat_<uint16_t>({1, 4}, {2000, 0, 0, 0})));
  }

  void the_cloud_has_the_valid_points_with_their_colours() {
    const Scratch folder;
    write_exports({{&exports::kCloud, folder / "c.ply"}}, {four_pixels(kRig)});
    const std::string bytes = read_file(folder / "c.ply");
    VERIFY_CONTAINS(bytes.c_str(), "element vertex 2\n");
    const std::string points = bytes.substr(bytes.find("end_header\n") + 11);
    QCOMPARE(points.size(), 30U);
    std::array<float, 3> first{};
    std::memcpy(first.data(), points.data(), sizeof first);
    QCOMPARE(first, (std::array{-0.008F, 0.004F, 2.0F}));
    QCOMPARE(points.substr(12, 3), "\x0A\x14\x1E");
  }

  void the_cloud_uses_both_focal_lengths() {
    const Geometry tall{.focal_px = 500, .baseline_m = 0.2, .cx = 2, .cy = -1, .aspect = 2};
    const MatchResult result = four_pixels(tall);
    const std::string bytes =
        encode_cloud(result.disparity, select_points(result.disparity, {}, result.pair->left, tall, {}),
                     result.pair->left, tall);
    std::array<float, 3> first{};
    std::memcpy(first.data(), bytes.data() + bytes.find("end_header\n") + 11, sizeof first);
    QCOMPARE(first, (std::array{-0.01F, 0.0025F, 2.5F}));
  }

  void what_a_depth_file_lacks_is_said() {
    const cv::Mat1f disparity = cv::Mat1f({1, 5}, {40, -9, -9, -12, INFINITY});
    const Findings notices = depth_notices("z.png", disparity, kRig);
    VERIFY_CONTAINS(notices.at(0).message.c_str(), "25 % of the scene beyond infinity");
    VERIFY_CONTAINS(notices.at(1).message.c_str(), "0 at 2 of 5 pixels");
    QVERIFY(depth_notices("z.pfm", disparity.colRange(0, 3), kRig).empty());
  }

  void no_geometry_or_a_wrong_name_writes_nothing() {
    const Scratch folder;
    const auto refusal = [&](const ExportKind* kind, const char* name) {
      return error_of([&] {
        write_exports({{&exports::kDisparity, folder / "d.pfm"}, {kind, folder / name}}, {four_pixels({})});
      });
    };
    VERIFY_CONTAINS(refusal(&exports::kDepth, "z.pfm"), "needs a calibration");
    VERIFY_CONTAINS(refusal(&exports::kCloud, "c.ply"), "--calib --focal");
    VERIFY_CONTAINS(refusal(&exports::kDepth, "z.jpg"), ".pfm, .png, .tiff, .exr or .npy");
    VERIFY_CONTAINS(refusal(&exports::kCloud, "c.obj"), ".ply");
    QVERIFY(folder.names().isEmpty());
  }

  void depth_colours_follow_the_disparity_range() {
    QCOMPARE(depth_range(kRig, {0, 40}), (ValueRange{2, 10}));
    QCOMPARE(depth_range(kRig, {-20, 40}), (ValueRange{2, 60}));
    MatchResult result = four_pixels(kRig);
    result.disparity(0, 1) = 15;  // 4 m, a third of the way from 2 m to 16 m by ratio.
    const cv::Mat3b picture = render_depth(result, kRig, {ColorMap::Jet, ValueRange{-3.75F, 40}});
    const cv::Mat3b jet = color_table(ColorMap::Jet);
    QVERIFY(same_pixels(picture, cv::Mat3b({1, 4}, {jet(0, 255), jet(0, 170), cv::Vec3b(), cv::Vec3b()})));
  }
};

VERGENCE_SUITE(DepthTest, "depth");

}  // namespace vergence::test

#include "depth_test.moc"
