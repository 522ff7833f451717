#include "app/pipeline/pipeline.h"
#include "app/stixels/stixel_file.h"
#include "app/synthetic/street.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"

namespace vergence::test {
namespace {

const cv::Size kStreetSize(1242, 375);

SharedPair street_pair(const std::vector<StreetBox>& boxes, cv::Size size = kStreetSize) {
  const StreetFrame frame = render_street(size, boxes);
  StereoPair pair = *make_stereo_pair(frame.left, frame.right);
  pair.geometry = street_geometry(size);
  return std::make_shared<const StereoPair>(pair);
}

/// The lowest object in the column that runs through the middle of the box's front.
Stixel object_at(const StixelWorld& world, const StreetBox& box) {
  const float column = world.camera.cx + world.camera.focal * (box.x + box.width / 2) / box.z;
  Stixel lowest{};
  for (const Stixel& stixel : world.stixels) {
    const bool covers =
        column >= static_cast<float>(stixel.x) && column < static_cast<float>(stixel.x + stixel.width);
    if (covers && stixel.kind == StixelClass::Object) lowest = stixel;
  }
  return lowest;
}

/// Empty if the box's base is within 2 px and its distance within 3 %.
QString miss_of(const StixelWorld& world, const StreetBox& box) {
  const Stixel found = object_at(world, box);
  const float base = world.camera.cy + world.camera.focal * kStreetCameraHeight / box.z;
  if (std::abs(static_cast<float>(found.bottom) - base) <= 2 &&
      std::abs(found.distance_m / box.z - 1) <= 0.03)
    return {};
  return QString::asprintf("%.2f m tall at %.0f m, base %.1f: found %.2f m, base %d", box.height, box.z, base,
                           found.distance_m, found.bottom);
}

/// A block across the whole view. Its lengths are in camera heights.
struct UprightBlock {
  double near;
  double far;
  double height;
};

const cv::Size kRobotSize(160, 240);
constexpr double kRobotFocal = 220;

SharedPair robot_pair(double height) {
  const cv::Mat1b blank(kRobotSize, 0);
  StereoPair pair = *make_stereo_pair(blank, blank);
  pair.geometry = {kRobotFocal, height / 8, 0, (blank.cols - 1) / 2.0, (blank.rows - 1) / 2.0};
  return std::make_shared<const StereoPair>(pair);
}

/// The true map of a camera whose baseline is an eighth of its height, with noise.
cv::Mat1f robot_map(double pitch, const std::vector<UprightBlock>& blocks, bool has_floor) {
  const double angle = pitch * CV_PI / 180;
  cv::Mat1f map(kRobotSize);
  cv::RNG(1).fill(map, cv::RNG::NORMAL, 0, 0.1);
  for (int y = 0; y < map.rows; ++y) {
    const double row = (y - (map.rows - 1) / 2.0) / kRobotFocal;
    const double down = row * std::cos(angle) + std::sin(angle);
    const double ahead = std::cos(angle) - row * std::sin(angle);
    double depth = has_floor && down > 0 ? 1 / down : 1e6;
    for (const UprightBlock& block : blocks) {
      const double front = block.near / ahead;
      const double hit = 1 - front * down <= block.height ? front : (1 - block.height) / down;
      if (hit >= front && hit > 0 && hit * ahead <= block.far) depth = std::min(depth, hit);
    }
    map.row(y) += kRobotFocal / 8 / depth;
  }
  return map;
}

}  // namespace

class StixelWorldTest : public DeviceTest {
  Q_OBJECT

  SharedStixels stixels_of(const SharedPair& pair) {
    return Pipeline(device()).match(pair, {}, {.stixels = true})->stixels;
  }

  SharedStixels robot_stixels(double height, const cv::Mat1f& map) {
    return Pipeline(device()).find_stixels(robot_pair(height), map, {}, false)->stixels;
  }

 private slots:
  void a_robot_that_looks_down_measures_a_box_before_a_wall_data() {
    QTest::addColumn<double>("height");
    QTest::addColumn<double>("pitch");
    QTest::addColumn<double>("box");
    QTest::newRow("3 cm, level") << 0.03 << 0.0 << 2.5;
    QTest::newRow("3 cm, 60°") << 0.03 << 60.0 << 0.55;
    QTest::newRow("1 m, 22°") << 1.0 << 22.0 << 1.8;
    QTest::newRow("2 m, 45°") << 2.0 << 45.0 << 0.9;
    QTest::newRow("8 m, 60°") << 8.0 << 60.0 << 0.55;
  }

  void a_robot_that_looks_down_measures_a_box_before_a_wall() {
    QFETCH(const double, height);
    QFETCH(const double, pitch);
    QFETCH(const double, box);
    const double wall = 2.1 * box;
    const SharedStixels world =
        robot_stixels(height, robot_map(pitch, {{box, box + 0.1, 0.4}, {wall, 99, 99}}, true));
    const GroundPose pose = world->pose().value();
    QVERIFY(std::abs(pose.height / height - 1) < 0.02 && std::abs(pose.pitch - pitch) < 0.5);
    std::vector<Stixel> column;
    std::ranges::copy_if(world->stixels, std::back_inserter(column),
                         [](const Stixel& stixel) { return stixel.x == 120; });
    QVERIFY(column.size() >= 3 && column.back().kind == StixelClass::Ground);
    const Stixel lowest = column[column.size() - 2];
    QVERIFY(std::abs(lowest.distance_m / (box * height) - 1) < 0.05);
    QVERIFY(std::abs(lowest.height_m / (0.4 * height) - 1) < 0.1);
    QVERIFY(std::abs(column.front().distance_m / (wall * height) - 1) < 0.03);
  }

  void a_wall_is_not_the_ground_but_a_strip_of_floor_is() {
    for (const double pitch : {-15.0, 0.0, 30.0, 60.0}) {
      for (const double distance : {0.5, 3.0, 10.0})
        QVERIFY(!robot_stixels(1, robot_map(pitch, {{distance, 99, 99}}, false))->ground);
    }
    // The floor has the lowest 20 of 240 rows.
    const GroundPose pose = robot_stixels(1, robot_map(30, {{0.72, 99, 99}}, true))->pose().value();
    QVERIFY(std::abs(pose.height - 1) < 0.05 && std::abs(pose.pitch - 30) < 3);
  }

  void the_top_of_a_table_is_not_the_ground() {
    // It has more rows than the floor beyond it.
    const GroundPose pose = robot_stixels(1, robot_map(45, {{0.1, 0.53, 0.5}}, true))->pose().value();
    QVERIFY(std::abs(pose.height - 1) < 0.02);
  }

  void the_streets_boxes_and_camera_are_found() {
    const std::vector<StreetBox> boxes = street_boxes(0);
    const SharedStixels world = stixels_of(street_pair(boxes));
    // The fourth is hidden behind the third.
    for (const int box : {0, 1, 2, 4, 5}) QCOMPARE(miss_of(*world, boxes[box]), "");
    QVERIFY(std::abs(object_at(*world, boxes[4]).height_m - boxes[4].height) < 0.1);
    const GroundPose pose = world->pose().value();
    QVERIFY(std::abs(pose.height - kStreetCameraHeight) < 0.02 && std::abs(pose.pitch) < 0.1 &&
            std::abs(pose.roll) < 0.1);
  }

  void low_boxes_are_found_far_away() {
    const cv::Vec3f paint(0.3F, 0.5F, 0.7F);
    const std::vector<StreetBox> boxes = {
        {-3, 10, 1, 0.5F, 0.5F, paint}, {-0.5F, 20, 1, 1, 0.5F, paint}, {4, 40, 1, 1.5F, 0.5F, paint}};
    const SharedStixels world = stixels_of(street_pair(boxes));
    for (const StreetBox& box : boxes) QCOMPARE(miss_of(*world, box), "");
  }

  void it_agrees_with_the_cpu_and_is_cached() {
    const SharedPair pair = street_pair(street_boxes(5), {403, 150});
    Device cpu({DeviceChoice::Cpu});
    Pipeline pipeline(device());
    Parameters parameters;
    const SharedStixels world = pipeline.match(pair, parameters, {.stixels = true})->stixels;
    QVERIFY(encode_stixels("s.json", *world) ==
            encode_stixels("s.json", *Pipeline(cpu).match(pair, parameters, {.stixels = true})->stixels));
    const cv::Mat1f steep = robot_map(60, {{0.55, 0.7, 0.4}}, true);
    const SharedPair small = robot_pair(1);
    QVERIFY(encode_stixels("s.json", *Pipeline(device()).find_stixels(small, steep, {}, false)->stixels) ==
            encode_stixels("s.json", *Pipeline(cpu).find_stixels(small, steep, {}, false)->stixels));
    QCOMPARE(world->stixels.back().x + world->stixels.back().width, 403);
    parameters.set(keys::kStixelsWidth, 7);
    const SharedResult result = pipeline.match(pair, parameters, {.stixels = true});
    for (const StageTime& stage : result->stages) QCOMPARE(stage.cached, stage.name != "stixels");
  }

  void without_calibration_it_works_in_disparities() {
    const StreetFrame frame = render_street({400, 150}, street_boxes(0));
    const SharedStixels world = stixels_of(make_stereo_pair(frame.left, frame.right));
    QVERIFY(world->ground.has_value());
    VERIFY_CONTAINS(world->notices.at(0).message.c_str(), "no calibration");
    const Stixel car = object_at(*world, street_boxes(0)[0]);
    QVERIFY(std::abs(car.disparity - 125.0 / 15) < 0.4 && std::isnan(car.distance_m));
  }

  void maps_without_ground_or_without_anything() {
    const SharedPair pair = street_pair({}, {7, 30});
    const SharedStixels wall =
        Pipeline(device()).find_stixels(pair, cv::Mat1f(30, 7, 0.5F), {}, false)->stixels;
    VERIFY_CONTAINS(wall->notices.at(0).message.c_str(), "No ground was found");
    QCOMPARE(encode_stixels("s.csv", *wall),
             "class,x,width,top,bottom,disparity,distance_m,height_m\n"
             "object,0,5,0,29,0.500,4.375,30.000\nobject,5,2,0,29,0.500,4.375,30.000\n");
    QVERIFY(Pipeline(device())
                .find_stixels(pair, cv::Mat1f(30, 7, INFINITY), {}, false)
                ->stixels->stixels.empty());
  }
};

VERGENCE_SUITE(StixelWorldTest, "stixel_world");

}  // namespace vergence::test

#include "stixel_world_test.moc"
