#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "app/external/opencv_code.h"
#include "app/params/presets.h"
#include "app/pipeline/pipeline.h"
#include "app/probe/verdict.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class OpencvMatcherTest : public DeviceTest {
  Q_OBJECT

  static cv::Mat1f pixels_from(cv::StereoMatcher& matcher, const ImagePair& views, bool in_grey) {
    ImagePair given = {views.left.clone(), views.right.clone()};
    for (cv::Mat* view : {&given.left, &given.right}) {
      if (in_grey) cv::cvtColor(*view, *view, cv::COLOR_BGR2GRAY);
    }
    cv::Mat sixteenths;
    matcher.compute(given.left, given.right, sixteenths);
    cv::Mat1f pixels = cv::Mat1f(sixteenths) / 16;
    return pixels.setTo(INFINITY, pixels == matcher.getMinDisparity() - 1);
  }
  static Parameters with(const char* preset, const std::vector<std::string>& assignments,
                         DisparityRange range = {0, 64}) {
    Parameters parameters = preset_named(preset).parameters(range);
    for (const std::string& assignment : assignments) parameters.assign(assignment);
    return parameters;
  }

 private slots:
  void random_settings_give_the_bytes_of_opencv() {
    const ImagePair views = sample_crop();
    Pipeline pipeline(device());
    cv::RNG random(7);
    for (int trial = 0; trial < 24; ++trial) {
      const bool is_bm = trial % 2 == 0;
      Parameters p = with(is_bm ? "opencv-bm" : "opencv-sgbm", {"refine.passes=2", "prepare.equalize=true"},
                          {random.uniform(-8, 1), random.uniform(20, 64)});
      const auto draw = [&](const Key& key, int least, int most, int step = 1) {
        p.set(key, least + step * random.uniform(0, (most - least) / step + 1));
        return p.integer(key);
      };
      cv::Ptr<cv::StereoMatcher> theirs;
      if (is_bm) {
        const auto bm = cv::StereoBM::create();
        bm->setPreFilterType(draw(keys::kOpencvPreFilterType, 0, 1));
        bm->setPreFilterSize(draw(keys::kOpencvPreFilterSize, 5, 31, 2));
        // Above 31, the threads of OpenCV's left-right check race, and no two runs agree.
        bm->setPreFilterCap(draw(keys::kOpencvPreFilterCap, 1, 31));
        bm->setTextureThreshold(draw(keys::kOpencvTextureThreshold, 0, 400));
        bm->setUniquenessRatio(draw(keys::kOpencvUniquenessRatio, 0, 30));
        theirs = bm;
      } else {
        const auto sgbm = cv::StereoSGBM::create();
        sgbm->setMode(draw(keys::kOpencvMode, 0, 3));
        sgbm->setP1(draw(keys::kOpencvP1, 0, 600));
        sgbm->setP2(draw(keys::kOpencvP2, 0, 3000));
        sgbm->setPreFilterCap(draw(keys::kOpencvPreFilterCap, 0, 63));
        sgbm->setUniquenessRatio(draw(keys::kOpencvUniquenessRatio, 0, 30));
        theirs = sgbm;
      }
      theirs->setMinDisparity(p.range().min);
      theirs->setNumDisparities(round_up(p.range().count, 16));
      theirs->setBlockSize(draw(keys::kOpencvBlockSize, is_bm ? 5 : 1, 9, 2));
      theirs->setDisp12MaxDiff(draw(keys::kOpencvDisp12MaxDiff, -1, 3));
      theirs->setSpeckleWindowSize(draw(keys::kOpencvSpeckleWindowSize, 0, 100, 50));
      theirs->setSpeckleRange(draw(keys::kOpencvSpeckleRange, 0, 20));
      const bool in_grey = draw(keys::kOpencvColor, 0, 1) == 0 || is_bm;
      const SharedResult ours = pipeline.match(views.pair(), p);
      QVERIFY2(same_pixels(ours->disparity, pixels_from(*theirs, views, in_grey)),
               qPrintable(QString::number(trial)));
      QVERIFY(same_pixels(ours->outliers, ours->disparity < 1e6));
    }
  }

  void all_extras_work_on_it() {
    StereoPair pair = *shifted_noise({200, 60}, 9).pair();
    pair.left.valid = cv::Mat1b(pair.size(), UINT8_MAX);
    pair.left.valid(30, 100) = 0;
    const SharedResult result =
        Pipeline(device()).match(std::make_shared<StereoPair>(pair), with("opencv-sgbm", {}, {0, 20}),
                                 {true, true, true, {{150, 30}, {3, 30}}, "opencv-sgbm"});
    QCOMPARE(result->disparity(30, 100), INFINITY);
    QVERIFY(std::abs(result->disparity(30, 150) - 9) < 0.2 && result->margin(30, 150) < 1 &&
            result->confidence(30, 150) > 0.5);
    QCOMPARE(result->confidence(30, 3), 0.0F);
    QVERIFY(result->stixels && !result->stage_map.empty());
    QCOMPARE(result->probes.at(0).winner, 9);
    QCOMPARE(judge(read_probe(*result, nullptr, {3, 30}).value()).why, "The matcher left a hole here.");
  }

  void what_opencv_cannot_do_is_refused() {
    const auto refusal = [&](cv::Size size, const Parameters& parameters) {
      return error_of([&] { Pipeline(device()).match(shifted_noise(size, 1).pair(), parameters); });
    };
    VERIFY_CONTAINS(refusal({60, 60}, with("opencv-sgbm", {})), "too narrow");
    VERIFY_CONTAINS(refusal({200, 30}, with("opencv-sgbm", {})), "40 rows");
    VERIFY_CONTAINS(refusal({2200, 60}, with("opencv-sgbm", {}, {2040, 16})), "2047");
    VERIFY_CONTAINS(refusal({200, 60}, with("opencv-bm", {"opencv.block_size=3"})), "at least 5");
  }

  void the_file_for_ros_has_its_names_types_and_limits() {
    QCOMPARE(
        opencv_code(with("opencv-sgbm", {"opencv.pre_filter_cap=0", "opencv.disp12_max_diff=-1",
                                         "opencv.num_disparities=40"}),
                    OpenCvCode::Ros),
        "/**:\n  ros__parameters:\n    stereo_algorithm: 1\n    min_disparity: 0\n    disparity_range: 48\n"
        "    correlation_window_size: 5\n    prefilter_cap: 1\n    uniqueness_ratio: 0.0\n    speckle_size: "
        "0\n"
        "    sgbm_mode: 2\n    P1: 200.0\n    P2: 800.0\n    disp12_max_diff: 0\n");
    const auto refusal = [](const Parameters& parameters) {
      return error_of([&] { opencv_code(parameters, OpenCvCode::Ros); });
    };
    QCOMPARE(refusal(with("opencv-bm", {})), "no error");
    VERIFY_CONTAINS(refusal(with("opencv-sgbm", {"opencv.block_size=3", "opencv.p2=4001"})),
                    "opencv.block_size from 5 to 255, and opencv.p2 from 0 to 4000");
    VERIFY_CONTAINS(refusal(with("opencv-bm", {"work.shrink=2"})), "work.shrink");
    VERIFY_CONTAINS(refusal(with("default", {})), "--preset opencv-sgbm");
    VERIFY_CONTAINS(QString::fromStdString(opencv_code(with("opencv-sgbm", {}), OpenCvCode::Cpp)),
                    "  matcher->setMode(cv::StereoSGBM::MODE_SGBM_3WAY);\n");
  }
};

VERGENCE_SUITE(OpencvMatcherTest, "opencv_matcher");

}  // namespace vergence::test

#include "opencv_matcher_test.moc"
