// With the defaults, a map is right or the run stops, and no file is lost.
#include "app/io/disparity_file.h"
#include "app/io/image_file.h"
#include "tests/app/input_check_scenes.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class SafeguardsTest : public QObject {
  Q_OBJECT

  using Words = std::vector<std::string>;

  ImagePair scene_;
  cv::Mat1f clean_map_;

  static cv::Mat small_view(const char* name) {
    cv::Mat view;
    cv::cvtColor(read_image(kSampleFolder / name), view, cv::COLOR_BGR2GRAY);
    cv::resize(view, view, {480, 324}, 0, 0, cv::INTER_AREA);
    return view;
  }

  static ProgramRun match(const Scratch& folder, const ImagePair& views, Words more = {}) {
    more.insert(more.begin(), {"match", folder.write_image("left.png", views.left),
                               folder.write_image("right.png", views.right), "-o", folder / "d.pfm"});
    return run_program("vergence-cli", more);
  }

  static cv::Mat1f map_in(const Scratch& folder, const std::string& name = "d.pfm") {
    return read_disparity(folder / name, {});
  }

  double share_like_the_clean_map(const cv::Mat1f& map) const {
    return cv::mean(cv::abs(map - clean_map_) <= 1)[0] / 255;
  }

  /// Writes a frame of a wall at this disparity into the folders `left` and `right`.
  static void write_wall(const Scratch& folder, const std::string& input, int frame, int disparity) {
    const ImagePair views = shifted_noise({240, 120}, disparity);
    for (const auto& [side, view] : {std::pair("/left/", views.left), {"/right/", views.right}}) {
      std::filesystem::create_directories(folder / (input + side));
      folder.write_image(input + side + std::to_string(frame) + ".png", view);
    }
  }

  static ProgramRun batch(const Scratch& folder, const char* input, const char* output, Words more = {}) {
    more.insert(more.begin(), {"batch", folder / input, "-o", folder / output});
    return run_program("vergence-cli", more);
  }

 private slots:
  void initTestCase() {
    scene_ = {small_view("im0.png"), small_view("im1.png")};
    const Scratch folder;
    QCOMPARE(match(folder, scene_).status, 0);
    clean_map_ = map_in(folder);
  }

  void swapped_views_stop_until_their_order_is_settled() {
    const Scratch folder;
    const ImagePair swapped{scene_.right, scene_.left};
    const ProgramRun refused = match(folder, swapped);
    QCOMPARE(refused.status, 1);
    VERIFY_CONTAINS(refused.error, "--swap");
    QCOMPARE(folder.names(), QStringList({"left.png", "right.png"}));
    for (const char* way_on : {"--no-swap", "--disparities=-48:15", "--no-check", "--swap"})
      QCOMPARE(match(folder, swapped, {way_on}).status, 0);
    QVERIFY(same_pixels(map_in(folder), clean_map_));
  }

  void identical_views_stop() {
    const Scratch folder;
    VERIFY_CONTAINS(match(folder, {scene_.left, scene_.left}).error, "--no-check");
    QVERIFY(!std::filesystem::exists(folder / "d.pfm"));
    QCOMPARE(match(folder, {scene_.left, scene_.left}, {"--no-check"}).status, 0);
  }

  void unrectified_views_stop() {
    const Scratch folder;
    const ImagePair turned{scene_.left, moved_view(scene_.right, {}, 2)};
    const ProgramRun refused = match(folder, turned);
    QCOMPARE(refused.status, 1);
    VERIFY_CONTAINS(refused.error, "--rectify features");
    for (const char* how : {"off", "features"}) QCOMPARE(match(folder, turned, {"--rectify", how}).status, 0);
  }

  void a_hard_pair_is_no_faulty_pair() {
    const Scratch folder;
    cv::Mat1b bars(120, 260);
    for (int x = 0; x < bars.cols; ++x) bars.col(x) = x / 8 % 2 * 200 + 20;
    QCOMPARE(match(folder, {bars.colRange(0, 240), bars.colRange(11, 251)}).status, 0);
    QCOMPARE(match(folder, {cv::Mat1b(120, 240, 90), cv::Mat1b(120, 240, 92)}).status, 0);
    QCOMPARE(match(folder, shifted_noise({240, 120}, 130)).status, 0);
  }

  void a_row_offset_is_mended_and_said() {
    const Scratch folder;
    const ProgramRun run = match(folder, {scene_.left, moved_view(scene_.right, {0, 4})});
    QCOMPARE(run.status, 0);
    VERIFY_CONTAINS(run.error, "rows");
    QVERIFY(share_like_the_clean_map(map_in(folder)) > 0.9);
  }

  void a_black_border_has_no_disparity() const {
    const Scratch folder;
    cv::Mat1b inside = cv::Mat1b::zeros(scene_.left.size());
    cv::ellipse(inside, cv::RotatedRect({240, 162}, {550, 340}, 0), 255, cv::FILLED);
    QCOMPARE(match(folder, {cv::max(scene_.left, 1) & inside, cv::max(scene_.right, 1) & inside}).status, 0);
    const cv::Mat has_disparity = map_in(folder) < FLT_MAX;
    QVERIFY(cv::mean(has_disparity, ~inside)[0] < 0.02 * 255);
    QVERIFY(cv::mean(has_disparity, inside)[0] > 0.95 * 255);
  }

  void one_camera_above_the_other_gives_the_same_map_on_its_side() {
    const Scratch folder;
    const ImagePair upright{scene_.left.t(), scene_.right.t()};
    VERIFY_CONTAINS(match(folder, upright).error, "--vertical");
    QCOMPARE(match(folder, upright, {"--vertical"}).status, 0);
    QVERIFY(share_like_the_clean_map(map_in(folder).t()) > 0.99);
  }

  void a_bayer_mosaic_is_developed() {
    const auto mosaic_of = [](const cv::Mat& view) {
      const cv::Mat1f gains = cv::Mat1f({2, 2}, {0.6, 1, 1, 0.4});
      cv::Mat mosaic;
      cv::multiply(view, cv::repeat(gains, view.rows / 2, view.cols / 2), mosaic, 1, CV_8U);
      return mosaic;
    };
    const Scratch folder;
    const ImagePair mosaics{mosaic_of(scene_.left), mosaic_of(scene_.right)};
    VERIFY_CONTAINS(match(folder, mosaics).error, "Bayer");
    const cv::Mat1f developed = map_in(folder);
    QVERIFY(share_like_the_clean_map(developed) > 0.85);
    QCOMPARE(match(folder, mosaics, {"--bayer", "off", "--no-check"}).status, 0);
    QVERIFY(!same_pixels(map_in(folder), developed));
  }

  void a_data_sets_range_of_the_whole_width_is_measured() {
    const Scratch folder;
    folder.write(
        "calib.txt",
        "cam0=[900 0 240; 0 900 162; 0 0 1]\ndoffs=0\nbaseline=60\nwidth=480\nheight=324\nndisp=480\n");
    const ProgramRun run = run_program(
        "vergence-cli", {"match", folder.write_image("im0.png", scene_.left),
                         folder.write_image("im1.png", scene_.right), "-o", folder / "d.pfm", "--json"});
    QCOMPARE(run.status, 0);
    QVERIFY(same_pixels(map_in(folder), clean_map_));
  }

  void a_frame_that_outgrows_the_range_gets_a_wider_one_in_any_shard() {
    const Scratch folder;
    for (int frame = 0; frame < 12; ++frame) write_wall(folder, "in", frame, frame == 5 ? 60 : 8);
    QCOMPARE(batch(folder, "in", "whole").status, 0);
    QVERIFY(std::abs(map_in(folder, "whole/5.pfm")(60, 150) - 60) < 0.5);
    QCOMPARE(batch(folder, "in", "part", {"--shard", "1/2"}).status, 0);
    for (const std::string name : {"5.pfm", "7.pfm"})
      QVERIFY(read_file(folder / "part" / name) == read_file(folder / "whole" / name));
  }

  void a_baseline_without_a_unit_gives_no_metres() {
    const Scratch folder;
    const ImagePair wall = shifted_noise({240, 120}, 8);
    Words camera = {"--focal", "200", "--baseline", "120"};
    QCOMPARE(match(folder, wall, camera).status, 0);
    camera.insert(camera.end(), {"--depth", folder / "z.pfm"});
    VERIFY_CONTAINS(match(folder, wall, camera).error, "--baseline-unit");
    camera.insert(camera.end(), {"--baseline-unit", "mm"});
    QCOMPARE(match(folder, wall, camera).status, 0);
    // Z = 200 px × 0.12 m / 8 px.
    QVERIFY(std::abs(map_in(folder, "z.pfm")(60, 120) - 3) < 0.05);
  }

  void no_output_replaces_another_frame_or_the_parameters() {
    const Scratch folder;
    for (int frame = 0; frame < 2; ++frame) write_wall(folder, "in", frame, 8);
    const Path view = folder / "in/left/1.png";
    const Path preset = folder.write("p.json", R"({"version": 1, "sgm.p2": 100})");
    const std::string before = read_file(view) + read_file(preset);
    VERIFY_CONTAINS(run_program("vergence-cli", {"match", folder / "in", "-o", view}).error, "1.png");
    VERIFY_CONTAINS(
        run_program("vergence-cli", {"stixels", folder / "in", "--preset", preset, "-o", preset}).error,
        "p.json");
    QVERIFY(read_file(view) + read_file(preset) == before);
  }

  void a_batchs_folder_belongs_to_one_input() {
    const Scratch folder;
    write_wall(folder, "a", 0, 8);
    write_wall(folder, "b", 0, 20);
    QCOMPARE(batch(folder, "a", "out").status, 0);
    VERIFY_CONTAINS(batch(folder, "b", "out").error, "--overwrite");
    QVERIFY(std::abs(map_in(folder, "out/0.pfm")(60, 120) - 8) < 0.5);
    QCOMPARE(batch(folder, "b", "out", {"--overwrite"}).status, 0);
    QVERIFY(std::abs(map_in(folder, "out/0.pfm")(60, 120) - 20) < 0.5);
  }

  void shards_of_different_runs_are_not_merged() {
    const Scratch folder;
    for (int frame = 0; frame < 2; ++frame) write_wall(folder, "in", frame, 8);
    QCOMPARE(batch(folder, "in", "first", {"--shard", "0/2"}).status, 0);
    QCOMPARE(batch(folder, "in", "same", {"--shard", "1/2"}).status, 0);
    QCOMPARE(batch(folder, "in", "other", {"--shard", "1/2", "--set", "sgm.p1=9"}).status, 0);
    const auto merge_with = [&](const char* second) {
      return run_program("vergence-cli",
                         {"merge", folder / "first", folder / second, "-o", folder / "all.csv"});
    };
    QCOMPARE(merge_with("other").status, 1);
    QCOMPARE(merge_with("same").status, 0);
  }
};

VERGENCE_SUITE(SafeguardsTest, "safeguards");

}  // namespace vergence::test

#include "safeguards_test.moc"
