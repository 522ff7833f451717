#include "app/sequence/drive.h"

#include <QJsonArray>

#include "app/io/image_file.h"
#include "app/jobs/open.h"
#include "app/jobs/tune.h"
#include "app/sequence/sequence_pipeline.h"
#include "app/stixels/free_space.h"
#include "app/synthetic/street.h"
#include "app/tune/tuner.h"
#include "tests/support/device_test.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class DriveTest : public DeviceTest {
  Q_OBJECT

  static constexpr size_t kFrames = 8;
  Scratch inputs_;
  Path street_ = inputs_ / "street";
  SharedInput input_;

  static Parameters with_earlier(int frames) {
    Parameters parameters = preset_with_range("default", {0, 48});
    parameters.set(keys::kTemporalFrames, frames);
    return parameters;
  }
  SharedResult match(SequencePipeline& pipeline, size_t index, int earlier, const Extras& extras = {}) const {
    return pipeline.match(input_, input_->frame(index), {with_earlier(earlier), RangePolicy::Fixed, extras});
  }
  ProgramRun cli(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--device", device().is_cuda() ? "cuda" : "cpu"});
    return run_program("vergence-cli", arguments);
  }
  Path copy_of_street(const Scratch& out) const {
    std::filesystem::copy(street_, out / "street", std::filesystem::copy_options::recursive);
    return out / "street";
  }
  static QStringList lines_of(const Path& file) {
    return QString::fromStdString(read_file(file)).trimmed().split('\n');
  }
  static Obstacle nearest_to(const MatchResult& result, float x, float z) {
    return std::ranges::min(result.sequence.obstacles.value(), {},
                            [&](const Obstacle& one) { return std::hypot(one.x_m - x, one.z_m - z); });
  }

 private slots:
  void initTestCase() {
    write_street(street_, {576, 216}, kFrames);
    input_ = open_input({.paths = {street_}});
  }

  void a_motion_is_fitted_through_outliers() {
    const Geometry camera{500, 0.3, 2, 320, 240, 1.1};
    const cv::Affine3d motion(cv::Vec3d(0.01, -0.04, 0.02), cv::Vec3d(0.1, -0.05, 0.8));
    cv::RNG random(4);
    std::vector<PointTrack> tracks;
    for (int i = 0; i < 200; ++i) {
      const StereoPoint now{random.uniform(0.0F, 640.0F), random.uniform(0.0F, 480.0F),
                            random.uniform(2.0F, 30.0F)};
      const cv::Vec3d p = motion * cv::Vec3d(camera.point_at(now.x, now.y, camera.depth_of(now.disparity)));
      const cv::Vec3f seen = cv::Vec3d(320 + 500 * p[0] / p[2] + (i % 5 < 2 ? random.uniform(4, 40) : 0),
                                       240 + 550 * p[1] / p[2], 150 / p[2] - 2);
      tracks.push_back({now, {seen[0], seen[1], seen[2]}});
    }
    const cv::Affine3d found = refine_motion(tracks, camera, guess_motion(tracks, camera).value()).value();
    QVERIFY(cv::norm(found.matrix - motion.matrix) < 1e-3);
    QVERIFY(!guess_motion(std::span(tracks).first(15), camera));
    // Points at infinity show the turn, but not the step.
    for (PointTrack& track : tracks) track.before = track.now = {track.now.x, track.now.y, -1.999F};
    QVERIFY(!refine_motion(tracks, camera, {}));
  }

  void the_camera_and_the_traffic_have_their_true_speeds() {
    SequencePipeline pipeline(device());
    std::vector<SharedResult> results;
    results.reserve(kFrames);
    for (size_t i = 0; i < kFrames; ++i)
      results.push_back(match(pipeline, i, 0, {.stixels = true, .obstacles = true}));
    QVERIFY(!results[0]->sequence.motion);
    QVERIFY(std::isnan(nearest_to(*results[1], 0, 15).vz_mps));
    const MatchResult& last = *results.back();
    QVERIFY(cv::norm(last.sequence.motion.value().translation() - cv::Vec3d(0, 0, 0.5)) < 0.015);
    QVERIFY(cv::norm(last.sequence.motion.value().rvec()) < 1e-3);

    const Obstacle ahead = nearest_to(last, 0.05F, 13.95F);
    QVERIFY(std::abs(ahead.z_m - 13.95) < ahead.z_margin_m && std::abs(ahead.width_m - 1.7) < 0.5);
    QVERIFY2(std::hypot(ahead.vx_mps, ahead.vz_mps - 3.5) < 0.5, qPrintable(QString::number(ahead.vz_mps)));
    QVERIFY(ahead.is_moving && std::abs(ahead.ttc_s - 13.95 / 1.5) < 3);
    QCOMPARE(ahead.id, nearest_to(*results[0], 0.05F, 15).id);
    const Obstacle parked = nearest_to(last, 3.75F, 8.5F);
    QVERIFY(parked.is_still && parked.speed_mps() < 0.3 && std::abs(parked.ttc_s - 1.7) < 0.2);
    QVERIFY(std::abs(nearest_to(last, -4.7F, 15.5F).vx_mps - 1.5) < 0.4);
  }

  void playing_and_seeking_give_the_same_bytes() {
    const Extras all{.margin = true, .stixels = true, .flicker = true, .obstacles = true};
    SequencePipeline played(device());
    SharedResult last;
    for (size_t i = 0; i < kFrames; ++i) last = match(played, i, 2, all);
    Device cpu({DeviceChoice::Cpu});
    SequencePipeline sought(cpu);
    match(sought, kFrames - 2, 1, all);
    const SharedResult direct = match(sought, kFrames - 1, 2, all);
    QCOMPARE(direct->sequence.steadied_by, 2);
    QVERIFY(same_pixels(direct->disparity, last->disparity) && same_pixels(direct->margin, last->margin));
    QCOMPARE(direct->sequence.flicker, last->sequence.flicker);
    QCOMPARE(nearest_to(*direct, 0, 14).vz_mps, nearest_to(*last, 0, 14).vz_mps);
    const SharedResult completed = played.complete(*match(played, kFrames - 1, 2), all);
    QVERIFY(same_pixels(completed->margin, last->margin));
    QCOMPARE(completed->stixels->stixels.size(), last->stixels->stixels.size());
    QVERIFY(last->sequence.flicker.value() <
            0.8 * match(played, kFrames - 1, 0, all)->sequence.flicker.value());
  }

  void without_a_calibration_only_a_fixed_camera_is_served() {
    SequencePipeline pipeline(device());
    const auto next = [&](int frame, int noise) {
      const StreetFrame views = render_street({288, 108}, street_boxes(frame), noise);
      return pipeline.match_next({make_stereo_pair(views.left, views.right)},
                                 {with_earlier(2), RangePolicy::Fixed});
    };
    next(0, 0);
    const SharedResult still = next(0, 0);
    QCOMPARE(still->sequence.steadied_by, 1);
    QVERIFY(!still->sequence.motion);
    const SharedResult moved = next(2, 2);
    QCOMPARE(moved->sequence.steadied_by, 0);
    QCOMPARE(moved->notices.at(0).id, "not_steadied");
  }

  void the_scene_has_what_stands_and_lacks_what_moves() {
    SequencePipeline pipeline(device());
    Drive drive(0.2);
    for (size_t i = 0; i < kFrames; ++i) drive.add(*match(pipeline, i, 0, extras_for_drive(true)));
    const std::vector<ColoredPoint> points = drive.longest_stretch()->cloud.points();
    const auto count_above_road = [&](const cv::Rect2f& area) {
      return std::ranges::count_if(points, [&](const ColoredPoint& point) {
        return area.contains(cv::Point2f{point.place[0], point.place[2]}) && point.place[1] < 1.1;
      });
    };
    QVERIFY(count_above_road({2.8F, 11.7F, 1.9F, 0.6F}) > 30);
    QCOMPARE(count_above_road({-0.8F, 14, 1.7F, 3.5F}), 0);
    QVERIFY(drive.scene_notices().empty());
  }

  void the_reach_and_the_least_height_choose_the_objects() {
    const SharedStixels world =
        Pipeline(device()).match(input_->frame(0).pair, with_earlier(0), {.stixels = true})->stixels;
    const auto has_object_near = [&](const char* setting, float x, float z) {
      Parameters parameters;
      parameters.assign(setting);
      return std::ranges::any_of(group_stixels(*world, parameters), [&](const std::vector<Stixel>& group) {
        const Obstacle obstacle = measure_group(*world, group);
        return std::hypot(obstacle.x_m - x, obstacle.z_m - z) < 1;
      });
    };
    QVERIFY(has_object_near("objects.reach=16", 0, 15) && !has_object_near("objects.reach=14", 0, 15));
    QVERIFY(!has_object_near("objects.min_height=2", 0, 15));
  }

  void a_full_cloud_grows_its_voxels() {
    VoxelCloud cloud(1, 10);
    cloud.add({0.25, 0.5, 0.5}, {0, 0, 0}, 3);
    cloud.add({0.75, 0.5, 0.5}, {100, 0, 0}, 1);
    QCOMPARE(cloud.points().at(0).place[0], 0.375F);
    QCOMPARE(cloud.points().at(0).bgr[0], 25);
    for (int x = 1; x < 60; ++x) cloud.add({x + 0.5, 0.5, 0.5}, {}, 1);
    QCOMPARE(cloud.voxel_m(), 8.0);
    QCOMPARE(cloud.points().size(), 8U);
  }

  void a_scan_by_hand() {
    // The camera is level and 1 m high. Its left columns see a wall at 5 m, and the next ones open ground.
    const StixelWorld world{
        {{StixelClass::Object, 40, 10, 20, 70, 10, 5, 2}, {StixelClass::Ground, 50, 10, 51, 99, 24, 2, NAN}},
        true,
        {100, 0.5F, 49.5F, 50, 0},
        GroundPlane{0.5F, 0, 0},
        {}};
    const LaserScan scan = scan_free_space(world, 100, 20);
    const auto at = [&](float angle) {
      return scan.ranges.at(cvRound((angle - scan.angle_min) / scan.angle_increment));
    };
    QCOMPARE(at(0.05F), std::hypot(5.0F, 0.25F));
    QCOMPARE(at(-0.05F), INFINITY);
    QVERIFY(std::isnan(at(0.3F)));
    QVERIFY(std::abs(scan.angle_max - std::atan(0.5F)) < 0.01);
    VERIFY_CONTAINS(QString::fromStdString(encode_scan("s.json", scan)), "21.0,");
  }

  void odometry_writes_poses_and_reports_a_blackout_as_lost() {
    const Scratch out;
    const ProgramRun run =
        cli({"odometry", street_, "-o", out / "poses.txt", "--cloud", out / "scene.ply", "--json"});
    QCOMPARE(run.json()["lost"].toInt(-1), 0);
    QVERIFY(std::abs(run.json()["length_m"].toDouble() - 3.5) < 0.05);
    QVERIFY(std::abs(lines_of(out / "poses.txt").back().split(' ').at(11).toDouble() - 3.5) < 0.05);
    QVERIFY(read_file(out / "scene.ply").size() > 100'000);

    const Path dark = copy_of_street(out);
    for (const char* view : {"left", "right"})
      out.write_image(fmt::format("street/{}/000002.png", view), cv::Mat3b::zeros(216, 576));
    const ProgramRun broken = cli(
        {"odometry", dark, "-o", out / "tum.txt", "--format", "tum", "--cloud", out / "scene.ply", "--json"});
    QCOMPARE(broken.json()["lost_frames"].toArray(), (QJsonArray{2, 3}));
    QVERIFY(std::abs(broken.json()["length_m"].toDouble() - 2.5) < 0.05);
    VERIFY_CONTAINS(broken.error, "only frames 3 to 7");
    const QStringList tum = lines_of(out / "tum.txt");
    QCOMPARE(tum.count("# lost"), 2);
    QVERIFY(tum.back().startsWith("0.700000 ") && tum.back().split(' ').size() == 8);

    std::filesystem::remove(dark / "calib.txt");
    VERIFY_CONTAINS(cli({"odometry", dark, "-o", out / "none.txt"}).error, "calibration");
    VERIFY_CONTAINS(cli({"odometry", kSampleFolder, "-o", out / "none.txt"}).error, "needs a sequence");
    QVERIFY(!exists(out / "none.txt"));
  }

  void shards_and_a_resumed_batch_give_the_bytes_of_one_run() {
    const Scratch out;
    const Path street = copy_of_street(out);
    const auto batch = [&](const std::string& folder, const std::string& shard = "0/1") {
      return cli({"batch", street, "-o", out / folder, "--set", "temporal.frames=2", "--also", "scan",
                  "--shard", shard, "--json"})
          .json();
    };
    QVERIFY(batch("whole")["flicker"].toDouble() > 0);
    for (const char* shard : {"1/2", "0/2"}) batch("split", shard);
    QVERIFY(lines_of(out / "split/scores-1-of-2.csv")[1].startsWith("4,"));
    QCOMPARE(run_program("vergence-cli", {"merge", out / "split"}).status, 0);
    QCOMPARE(lines_of(out / "split/scores.csv")[5].split(',').back(),
             lines_of(out / "whole/scores.csv")[5].split(',').back());
    std::filesystem::remove(out / "split/000005.pfm");
    QCOMPARE(batch("split")["done"].toInt(-1), 1);
    for (const char* name : {"000004.pfm", "000005.pfm", "000005.scan.json"})
      QVERIFY(read_file(out / "split" / name) == read_file(out / "whole" / name));

    // A frame's two successors were steadied by it, and the third one's flicker is against those.
    out.write_image("street/left/000001.png", read_image(street / "left/000001.png") + cv::Scalar::all(1));
    QCOMPARE(batch("whole")["done"].toInt(), 4);
  }

  void speeds_need_time_stamps_or_a_rate() {
    const Scratch out;
    const Path street = copy_of_street(out);
    std::filesystem::remove(street / "times.txt");
    const auto speeds = [&](const std::vector<std::string>& more) {
      std::vector<std::string> arguments = {"stixels", street,        "--frame",   "3",
                                            "-o",      out / "s.csv", "--objects", out / "o.csv"};
      arguments.insert(arguments.end(), more.begin(), more.end());
      const QString errors = cli(arguments).error;
      const QStringList lines = lines_of(out / "o.csv");
      return std::pair(errors, std::ranges::count_if(lines, [](const QString& line) {
                         return line.split(',')[5].toDouble() != 0;
                       }));
    };
    VERIFY_CONTAINS(speeds({}).first, "--rate");
    QCOMPARE(speeds({}).second, 0);
    QVERIFY(speeds({"--rate", "10"}).second > 3);
  }

  void tuning_by_flicker_lowers_it() {
    TuneRequest request{
        read_trial_scenes(input_, {0, 3}, {with_earlier(0), RangePolicy::Fixed}, [](const Finding&) {}),
        with_earlier(0),
        {"sgm.p1", "sgm.p2"},
        "flicker",
        60,
        8};
    request.start.set(keys::kSgmP1, 1);
    request.start.set(keys::kSgmP2, 2);
    const TuneState state = tune(device(), request, {}, false);
    QCOMPARE(state.tuned_on, std::vector<std::string>{"000003"});
    QVERIFY(state.after < 0.8 * state.before);
    request.scenes.pop_back();
    VERIFY_CONTAINS(error_of([&] { tune(device(), request, {}, false); }), "follow another");
  }
};

VERGENCE_SUITE(DriveTest, "drive");

}  // namespace vergence::test

#include "drive_test.moc"
