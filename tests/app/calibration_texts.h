// Each format describes one made-up rig: 640×480, f = 500 px, and a baseline of 0.12 m.
#pragma once

#include <QString>
#include <map>
#include <string>
#include <vector>

namespace vergence::test {

struct CalibrationText {
  std::string format;
  bool is_raw;
  std::vector<std::pair<std::string, QString>> files;
};

inline QString opencv_matrix(const QString& key, int rows, const QString& data) {
  return QString("%1: !!opencv-matrix\n   rows: %2\n   dt: d\n   data: [ %3 ]\n")
      .arg(key)
      .arg(rows)
      .arg(data);
}

inline std::map<QString, CalibrationText> calibration_texts() {
  const QString k = "500, 0, 320, 0, 500, 240, 0, 0, 1";
  const QString d = "-0.25, 0.1, 0, 0, 0";
  const QString eye = "1, 0, 0, 0, 1, 0, 0, 0, 1";
  const QString p = "500, 0, 320, %1, 0, 500, 240, 0, 0, 0, 1, 0";
  const QString pose = "0, -1, 0, 0, 1, 0, 0, %1, 0, 0, 1, 0, 0, 0, 0, 1";
  const auto spaced = [](QString numbers) { return numbers.remove(','); };

  const QString ros =
      "image_width: 640\nimage_height: 480\ncamera_matrix:\n  data: [510, 0, 320, 0, 510, 240, 0, 0, 1]\n"
      "distortion_model: plumb_bob\ndistortion_coefficients:\n  data: [" +
      d +
      "]\n"
      "rectification_matrix:\n  data: [" +
      eye + "]\nprojection_matrix:\n  data: [" + p + "]\n";
  const QString echo = "header:\n  seq: 7\nheight: 480\nwidth: 640\ndistortion_model: \"plumb_bob\"\nD: [" +
                       d + "]\nK: [" + k + "]\nR: [" + eye + "]\nP: [" + p +
                       "]\nroi:\n  height: 0\n  width: 0\n---\n";
  const QString ost =
      "# oST version 5.0 parameters\n[image]\nwidth\n640\nheight\n480\n[narrow_stereo/%2]\n"
      "camera matrix\n500 0 320\n0 500 240\n0 0 1\ndistortion\n" +
      spaced(d) + "\nrectification\n1 0 0\n0 1 0\n0 0 1\nprojection\n" + spaced(p) + "\n";
  const QString euroc = "%YAML:1.0\nsensor_type: camera\nT_BS:\n  data: [" + pose +
                        "]\nresolution: [640, 480]\ncamera_model: pinhole\n"
                        "intrinsics: [500, 500, 320, 240] #fu\ndistortion_model: radial-tangential\n"
                        "distortion_coefficients: [-0.25, 0.1, 0, 0]\n";
  const QString kalibr =
      "  camera_model: pinhole\n  intrinsics: [500, 500, 320, 240]\n  resolution: [640, 480]\n"
      "  distortion_model: equidistant\n  distortion_coeffs: [0.01, 0, 0, 0]\n";
  const QString zed = "fx=500\nfy=500\ncx=336\ncy=188\nk1=-0.25\nk2=0.1\nk3=0.03\np1=0.001\np2=0.002\n";
  const QString xml = "<K%1 type_id=\"opencv-matrix\"><rows>3</rows><data>\n " + spaced(k) +
                      " </data></K%1>\n<D%1> " + spaced(d) + " </D%1>\n";
  const QString oak = "[%1, {\"cameraType\": 0, \"width\": 640, \"height\": 480, \"intrinsicMatrix\": [" + k +
                      "],\n \"distortionCoeff\": [" + d +
                      "],\n \"extrinsics\": {\"toCameraSocket\": %2, \"rotationMatrix\": [" + eye +
                      "], \"translation\": {\"x\": %3, \"y\": 0, \"z\": 0}}}]";
  const QString vins =
      "%YAML:1.0\n---\nmodel_type: PINHOLE\nimage_width: 640\nimage_height: 480\ndistortion_parameters:\n  "
      "k1: -0.25\n  k2: 0.1\n"
      "  p1: 0\n  p2: 0\nprojection_parameters:\n  fx: 500\n  fy: 500\n  cx: 320\n  cy: 240\n";
  const QString orb_camera =
      "%1.fx: 500\n%1.fy: 500\n%1.cx: 320\n%1.cy: 240\n%1.k1: %2\n%1.k2: 0\n%1.p1: 0\n%1.p2: 0\n";
  const auto orb_side = [&](const QString& side, int offset) {
    return opencv_matrix(side + ".K", 3, k) + opencv_matrix(side + ".D", 1, d).replace("data: [", "data:[") +
           opencv_matrix(side + ".R", 3, eye) + opencv_matrix(side + ".P", 3, p.arg(offset));
  };
  const QString one_camera = "camera_matrix: [" + k + "]\ndist_coeff: [[" + d + "]]\n";
  const QString matlab =
      "{\"IntrinsicMatrix\": [[500, 0, 0], [0, 500, 0], [320, 240, 1]], \"RadialDistortion\": [-0.25, 0.1],\n"
      " \"TangentialDistortion\": [0, 0], \"ImageSize\": [480, 640], \"WorldUnits\": \"millimeters\"}";

  return {
      {"Middlebury",
       {"Middlebury",
        false,
        {{"calib.txt",
          "cam0=[500 0 320; 0 500 240; 0 0 "
          "1]\ndoffs=10.5\nbaseline=120\nwidth=640\nheight=480\nndisp=70\n"}}}},
      {"KITTI",
       {"KITTI",
        false,
        {{"calib.txt",
          "calib_time: 09-Jan-2012 13:57:47\nS_rect_02: 6.4e+02 4.8e+02\nS_02: 700 600\nK_02: 600 0 350 0 "
          "600 300 0 0 1\nK_03: 600 0 350 0 600 300 0 0 1\n" +
              spaced("D_02: " + d + "\nD_03: " + d + "\nR_02: " + eye + "\nR_03: " + eye +
                     "\nT_02: 0.02 0 0\nT_03: -0.1 0 0\nP_rect_00: " + p.arg(0) + "\nP_rect_01: " +
                     p.arg(-65) + "\nP_rect_02: " + p.arg(4.5) + "\nP_rect_03: " + p.arg(-55.5) + "\n")}}}},
      {"KITTI tracking",
       {"KITTI",
        false,
        {{"0000.txt", spaced("P0: " + p.arg(0) + "\nP1: " + p.arg(-65) + "\nP2: " + p.arg(0) +
                             "\nP3: " + p.arg(-60) + "\nR_rect " + eye + "\n")}}}},
      {"Cityscapes",
       {"Cityscapes",
        false,
        {{"a_camera.JSON",
          "{\n\t\"extrinsic\": {\n\t\t\"baseline\": 0.12\n\t},\n\t\"intrinsic\": {\"fx\": 500.0, \"u0\": "
          "320.5, \"v0\": 240}\n}\n"}}}},
      {"FoundationStereo", {"FoundationStereo", false, {{"K.txt", spaced(k) + "\n0.12\n"}}}},
      {"ROS", {"ROS", true, {{"left.yaml", ros.arg(0)}, {"right.yaml", ros.arg(-60)}}}},
      {"ROS echo", {"ROS", true, {{"a.txt", echo.arg(0).repeated(2)}, {"b.txt", echo.arg(-60)}}}},
      {"ROS ost", {"ROS", true, {{"ost.txt", ost.arg("0", "left") + ost.arg("-60", "right")}}}},
      {"EuRoC", {"EuRoC", true, {{"cam0.yaml", euroc.arg(-0.05)}, {"cam1.yaml", euroc.arg(0.07)}}}},
      {"Kalibr",
       {"Kalibr",
        true,
        {{"camchain.yaml", "cam0:\n" + kalibr + "cam1:\n" + kalibr +
                               "  T_cn_cnm1:\n  - [1, 0, 0, -0.12]\n  - [0, 1, 0, 0]\n  - [0, 0, 1, 0]\n  - "
                               "[0, 0, 0, 1]\n"}}}},
      {"ZED",
       {"ZED",
        true,
        {{"SN1.conf", "[LEFT_CAM_VGA]\n" + zed + "[RIGHT_CAM_VGA]\n" + zed +
                          "[STEREO]\nBaseline=120\nCV_VGA=0.01\nRX_VGA=0\nRZ=0\n"}}}},
      {"OAK",
       {"OAK",
        true,
        {{"calib.json", "{\"cameraData\": [" + oak.arg(2).arg(-1).arg(0) + ",\n" + oak.arg(0).arg(2).arg(-7) +
                            ",\n" + oak.arg(1).arg(0).arg(-5) + "]}\n"}}}},
      {"VINS-Fusion",
       {"VINS-Fusion",
        true,
        {{"config.yaml", "%YAML:1.0\ncam0_calib: \"one.yaml\"\ncam1_calib: \"other.yaml\"\n" +
                             opencv_matrix("body_T_cam0", 4, pose.arg(-0.05)) +
                             opencv_matrix("body_T_cam1", 4, pose.arg(0.07))},
         {"one.yaml", vins},
         {"other.yaml", vins}}}},
      {"ORB-SLAM2",
       {"ORB-SLAM",
        true,
        {{"orb.yaml", "%YAML:1.0\n" + orb_camera.arg("Camera", "0") + "Camera.bf: 60\nViewer.PointSize:2\n" +
                          orb_side("LEFT", 0) + orb_side("RIGHT", -60)}}}},
      {"ORB-SLAM2 rectified",
       {"ORB-SLAM",
        false,
        {{"orb.yaml", "%YAML:1.0\n" + orb_camera.arg("Camera", "0") + "Camera.bf: 60\n"}}}},
      {"ORB-SLAM3",
       {"ORB-SLAM",
        true,
        {{"orb.yaml",
          "%YAML:1.0\nCamera.type: \"PinHole\"\n" + orb_camera.arg("Camera1", "-0.25") +
              orb_camera.arg("Camera2", "-0.25") +
              opencv_matrix("Stereo.T_c1_c2", 4, "1, 0, 0, 0.12, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1") +
              opencv_matrix("IMU.T_b_c1", 4, pose.arg(0.3))}}}},
      {"OpenCV",
       {"OpenCV",
        true,
        {{"intrinsics.yml", "%YAML:1.0\n---\n" + opencv_matrix("M1", 3, k) + opencv_matrix("D1", 1, d) +
                                opencv_matrix("M2", 3, k) + opencv_matrix("D2", 1, d)},
         {"extrinsics.yml", "%YAML:1.0\n" + opencv_matrix("R", 3, eye) + "T: [ -0.12, 0., 0. ]\n"}}}},
      {"OpenCV XML",
       {"OpenCV",
        true,
        {{"rig.xml",
          "<?xml version=\"1.0\"?>\n<opencv_storage>\n" + xml.arg(1) + xml.arg(2) +
              "<R><_>0</_><_>0.01</_><_>0</_></R>\n<T>-0.12 <!-- m --> 0 0</T>\n</opencv_storage>\n"}}}},
      {"OpenCV Q",
       {"OpenCV",
        false,
        {{"q.yml",
          opencv_matrix("Q", 4, "1, 0, 0, -320, 0, 1, 0, -240, 0, 0, 0, 500, 0, 0, 8.333333333333333, 0")}}}},
      {"own keys",
       {"OpenCV",
        true,
        {{"rig.json",
          "{\"mtxR\": [505, 0, 322, 0, 505, 241, 0, 0, 1],\n\"newCameraMatrixL\": [400, 0, 320, 0, 400, 240, "
          "0, 0, 1],\n"
          "\"newCameraMatrixR\": [400, 0, 320, 0, 400, 240, 0, 0, 1],\n\"roiL\": [0, 0, 630, 470], \"roiR\": "
          "[1, 2, 630, 470],\n\"mtxL\": [" +
              k + "],\n\"distL\": [" + d + "],\n\"distR\": [" + d + "],\n\"rot\": [" + eye +
              "],\n\"E\": [0, 0, 0, 0, 0, 120, 0, -120, 0],\n\"trans_mm\": [[-120], [0], [0]], \"shape\": "
              "[480, 640, 3]}\n"}}}},
      {"list of cameras",
       {"OpenCV",
        true,
        {{"rig.yaml", "cameras:\n- K: [" + k + "]\n  D: [" + d + "]\n  R: [" + eye +
                          "]\n  t: [0, 0, 0]\n- K: [" + k + "]\n  D: [" + d + "]\n  R: [" + eye +
                          "]\n  t: [-0.12, 0, 0]\n"}}}},
      {"three files",
       {"OpenCV",
        true,
        {{"cam_left.yml", one_camera},
         {"cam_right.yml", one_camera},
         {"stereo.yml", "rvec: [0, 0.01, 0]\ntvec: [-0.12, 0, 0]\n"}}}},
      {"printed",
       {"OpenCV",
        true,
        {{"result.txt",
          "Left camera matrix:\n[[500 0 320]\n [0 500 240]\n [0 0 1]]\nLeft distortion:\n[[" + spaced(d) +
              "]]\nRight camera matrix: [" + k + "]\nRight distortion: [" + d +
              "]\nRotation:\n[[1 0 0]\n [0 1 0]\n [0 0 1]]\nTranslation:\n[[-0.12]\n [0]\n [0]]\n"}}}},
      {"one camera and a baseline",
       {"OpenCV",
        false,
        {{"camera.json", "{\"fx\": 500, \"fy\": 500,\n\"ppx\": 320, \"ppy\": 240, \"baseline_cm\": 12}\n"}}}},
      {"MATLAB",
       {"OpenCV",
        true,
        {{"params.json", "{\"CameraParameters1\": " + matlab + ",\n\"CameraParameters2\": " + matlab +
                             ",\n\"RotationOfCamera2\": [[0.96, 0.28, 0], [-0.28, 0.96, 0], [0, 0, 1]], "
                             "\"TranslationOfCamera2\": [-120, 0, 0]}\n"}}}}};
}

}  // namespace vergence::test
