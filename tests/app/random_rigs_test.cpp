#include <fmt/ranges.h>

#include "app/camera/formats/formats.h"
#include "app/camera/rectify.h"
#include "tests/app/wall_rig.h"
#include "tests/support/suite.h"

namespace vergence::test {
namespace {

template <int Rows, int Columns>
std::string list_of(const cv::Matx<double, Rows, Columns>& matrix) {
  return fmt::format("[{}]", fmt::join(matrix.val, ", "));
}

std::string terms_of(const Lens& lens, size_t count) {
  std::vector<double> terms = lens.distortion;
  terms.resize(lens.is_fisheye ? 4 : count);
  return fmt::format("[{}]", fmt::join(terms, ", "));
}

using RigFiles = std::map<std::string, std::string>;

std::string opencv_lenses(const RawRig& rig, bool names_model = true) {
  return fmt::format("image_size: [320, 240]\nK1: {}\nD1: {}\nK2: {}\nD2: {}\n{}", list_of(rig.left.matrix),
                     terms_of(rig.left, 4), list_of(rig.right.matrix), terms_of(rig.right, 4),
                     !names_model          ? ""
                     : rig.left.is_fisheye ? "distortion_model: fisheye\n"
                                           : "distortion_model: plumb_bob\n");
}

RigFiles opencv_file(const RawRig& rig, bool names_model = true) {
  return {{"rig.yaml", opencv_lenses(rig, names_model) +
                           fmt::format("R: {}\nT: {}\n", list_of(rig.rotation), list_of(rig.translation))}};
}

/// Each camera's pose on a body, or the body's pose in each camera.
std::array<cv::Matx44d, 2> poses_on_body(const RawRig& rig, bool lead_to_body = true) {
  const cv::Matx44d first = pose_from(rotation_of({0.1, -0.2, 0.15}), {0.03, -0.02, 0.1});
  const cv::Matx44d second = first * pose_from(rig.rotation, rig.translation).inv();
  return {lead_to_body ? first : first.inv(), lead_to_body ? second : second.inv()};
}

RigFiles pose_file(const RawRig& rig, bool lead_to_body) {
  const auto [first, second] = poses_on_body(rig, lead_to_body);
  return {{"rig.yaml",
           opencv_lenses(rig) + fmt::format("pose1: {}\npose2: {}\n", list_of(first), list_of(second))}};
}

std::string kalibr_lens(const Lens& lens, const std::string& indent, const std::string& terms_key) {
  const cv::Matx33d& k = lens.matrix;
  return fmt::format(
      "{0}camera_model: pinhole\n{0}intrinsics: [{1}, {2}, {3}, {4}]\n{0}resolution: [320, "
      "240]\n{0}distortion_model: {5}\n{0}{6}: {7}\n",
      indent, k(0, 0), k(1, 1), k(0, 2), k(1, 2), lens.is_fisheye ? "equidistant" : "radtan", terms_key,
      terms_of(lens, 4));
}

/// `offsets` are the cameras' Tx, in units of the true one. `sensor` takes a view's pixels to the sensor's.
RigFiles ros_files(const RawRig& rig, cv::Vec2d offsets, const cv::Matx33d& sensor = cv::Matx33d::eye(),
                   const std::string& mode = "width: 320\nheight: 240\n") {
  RawRig in_order = rig;
  const bool is_exchanged = rig.translation[0] > 0;
  if (is_exchanged) {
    std::swap(in_order.left, in_order.right);
    invert_pose(in_order);
  }
  const std::array<ViewRectification, 2> plan = plan_rectification(in_order);
  RigFiles files;
  for (const int camera : {0, 1}) {
    const Lens& lens = camera == 0 ? rig.left : rig.right;
    const ViewRectification& goal = plan.at(is_exchanged ? 1 - camera : camera);
    const double x = offsets[camera] * std::copysign(cv::norm(rig.translation), rig.translation[0]);
    files[fmt::format("cam{}.yaml", camera)] =
        fmt::format("{}distortion_model: {}\nD: {}\nK: {}\nR: {}\nP: {}\n", mode,
                    lens.is_fisheye ? "equidistant" : "plumb_bob", terms_of(lens, 5),
                    list_of(sensor * lens.matrix), list_of(goal.rotation),
                    list_of(sensor * goal.matrix * cv::Matx34d(1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0)));
  }
  return files;
}

RigFiles matlab_file(const RawRig& rig, bool is_older) {
  std::string text =
      fmt::format("{}: {}\nTranslation: {}\nWorldUnits: mm\n", is_older ? "RotationOfCamera2" : "Rotation",
                  list_of(is_older ? rig.rotation.t() : rig.rotation), list_of(1000 * rig.translation));
  for (const int camera : {1, 2}) {
    const Lens& lens = camera == 1 ? rig.left : rig.right;
    const cv::Matx33d k = lens.matrix + cv::Matx33d(0, 0, 1, 0, 0, 1, 0, 0, 0);
    text += fmt::format("CameraParameters{}: {{K: {}, RadialDistortion: [{}, {}], ImageSize: [240, 320]}}\n",
                        camera, list_of(is_older ? k.t() : k), lens.distortion[0], lens.distortion[1]);
  }
  return {{"rig.yaml", text}};
}

RigFiles zed_file(const RawRig& rig) {
  cv::Vec3d angles;
  cv::Rodrigues(rig.rotation, angles);
  std::string text =
      fmt::format("[STEREO]\nBaseline={}\nTY={}\nTZ={}\nRX={}\nCV={}\nRZ={}\n", -1000 * rig.translation[0],
                  1000 * rig.translation[1], 1000 * rig.translation[2], angles[0], angles[1], angles[2]);
  for (const Lens* lens : {&rig.left, &rig.right}) {
    const cv::Matx33d k = scaling_between(kWallImage, cv::Size(672, 376)) * lens->matrix;
    text += fmt::format("[{}_CAM_VGA]\nfx={}\nfy={}\ncx={}\ncy={}\nk1={}\nk2={}\n",
                        lens == &rig.left ? "LEFT" : "RIGHT", k(0, 0), k(1, 1), k(0, 2), k(1, 2),
                        lens->distortion[0], lens->distortion[1]);
  }
  return {{"SN1.conf", text}};
}

RigFiles oak_file(const RawRig& rig) {
  const auto camera = [&](const Lens& lens, int socket, int next) {
    const cv::Vec3d t = 100 * rig.translation;
    return fmt::format(
        R"([{}, {{"cameraType": {}, "width": 320, "height": 240, "intrinsicMatrix": {}, "distortionCoeff": {}, "extrinsics": {{"toCameraSocket": {}, "rotationMatrix": {}, "translation": {{"x": {}, "y": {}, "z": {}}}}}}}])",
        socket, lens.is_fisheye ? 1 : 0, list_of(lens.matrix), terms_of(lens, 5), next, list_of(rig.rotation),
        t[0], t[1], t[2]);
  };
  return {{"calib.json",
           fmt::format(R"({{"cameraData": [{}, {}]}})", camera(rig.left, 1, 2), camera(rig.right, 2, -1))}};
}

RigFiles raw_kitti_file(const RawRig& rig) {
  std::string text =
      "P_rect_02: 1\nS_rect_02: 320 100\nS_02: 320 240\nR_02: 1 0 0 0 1 0 0 0 1\nT_02: 0 0 0\n";
  text += fmt::format("K_02: {}\nD_02: {}\nK_03: {}\nD_03: {}\nR_03: {}\nT_03: {}\n",
                      list_of(rig.left.matrix), terms_of(rig.left, 5), list_of(rig.right.matrix),
                      terms_of(rig.right, 5), list_of(rig.rotation), list_of(rig.translation));
  return {{"calib.txt", text}};
}

struct Convention {
  std::function<RigFiles(RawRig)> write;
  bool is_sound = true;  ///< Otherwise the file has a mistake, and a refusal will do.
  bool has_fisheyes = true;
  cv::Size size = kWallImage;
};

std::map<QString, Convention> conventions() {
  const cv::Matx33d cropped(1, 0, 200, 0, 1, 90, 0, 0, 1);
  const cv::Matx33d binned = scaling_between(kWallImage, cv::Size(640, 960));
  return {
      {"OpenCV", {[](const RawRig& rig) { return opencv_file(rig); }}},
      {"four terms without a model", {[](const RawRig& rig) { return opencv_file(rig, false); }, false}},
      {"inverse pose",
       {[](RawRig rig) {
          invert_pose(rig);
          return opencv_file(rig);
        },
        false}},
      {"transposed rotation",
       {[](RawRig rig) {
          rig.rotation = rig.rotation.t();
          return opencv_file(rig);
        },
        false}},
      {"negated translation",
       {[](RawRig rig) {
          rig.translation *= -1;
          return opencv_file(rig);
        },
        false}},
      {"knocked",
       {[](RawRig rig) {
          rig.rotation = rotation_of({0.012, 0.01, 0}) * rig.rotation;
          return opencv_file(rig);
        },
        false}},
      {"poses to the body", {[](const RawRig& rig) { return pose_file(rig, true); }}},
      {"poses from the body", {[](const RawRig& rig) { return pose_file(rig, false); }}},
      {"Kalibr", {[](const RawRig& rig) {
         return RigFiles{{"camchain.yaml", fmt::format("cam0:\n{}cam1:\n{}  T_cn_cnm1: {}\n",
                                                       kalibr_lens(rig.left, "  ", "distortion_coeffs"),
                                                       kalibr_lens(rig.right, "  ", "distortion_coeffs"),
                                                       list_of(pose_from(rig.rotation, rig.translation)))}};
       }}},
      {"EuRoC", {[](const RawRig& rig) {
         const auto text = [](const Lens& lens, const cv::Matx44d& pose) {
           return kalibr_lens(lens, "", "distortion_coefficients") + "T_BS: " + list_of(pose);
         };
         return RigFiles{{"cam0.yaml", text(rig.left, poses_on_body(rig)[0])},
                         {"cam1.yaml", text(rig.right, poses_on_body(rig)[1])}};
       }}},
      {"ROS", {[](const RawRig& rig) {
         return ros_files(rig, {0, 1});
       }}},
      {"ROS with the wrong sign",
       {[](const RawRig& rig) {
          return ros_files(rig, {0, -1});
        },
        false}},
      {"depthai-ros",
       {[](const RawRig& rig) {
          return ros_files(rig, {1, 0});
        },
        false}},
      {"ROS roi", {[=](const RawRig& rig) {
         return ros_files(
             rig, {0, 1}, cropped,
             "width: 640\nheight: 480\nroi: {x_offset: 200, y_offset: 90, width: 320, height: 240}\n");
       }}},
      {"ROS binning", {[=](const RawRig& rig) {
         return ros_files(rig, {0, 1}, binned, "width: 640\nheight: 960\nbinning_x: 2\nbinning_y: 4\n");
       }}},
      {"older MATLAB", {[](const RawRig& rig) { return matlab_file(rig, true); }, true, false}},
      {"newer MATLAB", {[](const RawRig& rig) { return matlab_file(rig, false); }, true, false}},
      {"ZED", {zed_file, true, false, {672, 376}}},
      {"OAK", {oak_file}},
      {"raw KITTI", {raw_kitti_file, true, false}}};
}

RawRig random_rig(cv::RNG& random, bool is_fisheye) {
  const auto within = [&](double limit) { return random.uniform(-limit, limit); };
  const double focal = random.uniform(230.0, 300.0);
  const auto lens = [&] {
    const double own = focal + within(4);
    return Lens{{own, 0, 160 + within(8), 0, own + within(1), 120 + within(8), 0, 0, 1},
                {within(0.12), within(0.02), 0, 0},
                is_fisheye};
  };
  return {lens(),
          lens(),
          rotation_of({within(0.03), within(0.03), within(0.03)}),
          {-random.uniform(0.15, 0.3), within(0.005), within(0.005)}};
}

}  // namespace

class RandomRigsTest : public QObject {
  Q_OBJECT

 private slots:
  void the_depth_is_right_or_refused_data() {
    QTest::addColumn<int>("seed");
    int seed = qEnvironmentVariableIntValue("VERGENCE_RIG_SEED");
    for (const auto& [name, convention] : conventions()) QTest::newRow(qPrintable(name)) << ++seed;
  }

  void the_depth_is_right_or_refused() {
    QFETCH(int, seed);
    const Convention convention = conventions().at(QTest::currentDataTag());
    cv::RNG random(7919 * seed);
    for (const bool is_exchanged : {false, true}) {
      RawRig rig = random_rig(random, convention.has_fisheyes && random.uniform(0, 3) == 0);
      ImagePair views = wall_seen_by(rig);
      for (cv::Mat* view : {&views.left, &views.right})
        cv::resize(*view, *view, convention.size, 0, 0, cv::INTER_CUBIC);
      if (is_exchanged) {
        std::swap(rig.left, rig.right);
        invert_pose(rig);
      }
      const Scratch folder;
      InputOptions options;
      for (const auto& [name, text] : convention.write(rig))
        options.camera.calibration.push_back(folder.write(name, text));

      for (const bool is_right_first : {false, true}) {
        options.corrections.swap = is_right_first;
        const Frame frame = open_input(views.pair(), options)->frame(0);
        const double ratio = depth_ratio(frame);
        const std::string story = fmt::format(
            "exchanged {}, right first {}: the depth is {:.3f} times the true one. {}", is_exchanged,
            is_right_first, ratio, ratio == 0 ? frame.pair->why_no_metres.message : frame.rig->rectification);
        const bool may_refuse = !convention.is_sound || (is_right_first && !is_exchanged);
        QVERIFY2(std::abs(ratio - 1) < 0.02 || (ratio == 0 && may_refuse), story.c_str());
      }
    }
  }
};

VERGENCE_SUITE(RandomRigsTest, "random_rigs");

}  // namespace vergence::test

#include "random_rigs_test.moc"
