#include "app/superres/super_resolver.h"

#include <QTest>

#include "app/params/presets.h"
#include "app/source/single_view.h"
#include "tests/app/superres_clips.h"
#include "tests/support/device_test.h"

namespace vergence::test {
namespace {

SuperresRequest superres_of(std::vector<cv::Mat> frames, size_t reference,
                            const std::vector<std::string>& settings = {}) {
  SuperresRequest request{source_of_frames(std::move(frames)), Camera::Left, reference};
  for (const std::string& setting : settings) request.parameters.assign("superres." + setting);
  return request;
}

std::vector<cv::Mat> with_noise(std::vector<cv::Mat> frames, double levels) {
  cv::RNG random(1);
  for (cv::Mat& frame : frames) {
    cv::Mat1f grain(frame.size());
    random.fill(grain, cv::RNG::NORMAL, 0, levels);
    cv::add(frame, grain, frame, cv::noArray(), CV_8U);
  }
  return frames;
}

}  // namespace

class SuperResolverTest : public DeviceTest {
  Q_OBJECT

  SharedSuperres resolve(const SuperresRequest& request) {
    return SuperResolver(device()).resolve(request, [](const SharedSuperres&) {});
  }

  double gain(const DriftingClip& clip, size_t reference, const std::vector<std::string>& settings,
              cv::Rect area = {0, 0, 160, 120}) {
    const SharedSuperres result = resolve(superres_of(clip.small(), reference, settings));
    return clip.psnr(result->image, reference, area) - clip.psnr(result->bicubic, reference, area);
  }

  QString refusal(const SuperresRequest& request) {
    try {
      resolve(request);
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  }

 private slots:
  void more_frames_beat_one_which_beats_bicubic() {
    for (const int mode : {cv::IMREAD_GRAYSCALE, cv::IMREAD_COLOR}) {
      const DriftingClip clip(7, {300, 150}, mode);
      for (const char* method : {"method=map", "method=btv"}) {
        const double alone = gain(clip, 3, {method, "radius=0"});
        QCOMPARE_GT(alone, 0.5);
        for (const size_t reference : {0, 3, 6}) QCOMPARE_GT(gain(clip, reference, {method}), alone + 0.5);
      }
    }
  }

  void every_motion_model_finds_the_drift() {
    const DriftingClip clip(7);
    const Scratch scratch;
    std::string text = "\xEF\xBB\xBF# from each frame to the first\r\n";
    for (int k = 0; k < 7; ++k)
      text +=
          "1, 0, " + std::to_string(k / 2.0) + "; 0 1 " + std::to_string((k - k % 2) / 4.0) + "; 0 0 1\r\n";
    const std::string file = "motion_file=" + scratch.write("motion.txt", text).string();
    const double exact = gain(clip, 3, {"motion=file", file});
    QCOMPARE_GT(exact, gain(clip, 3, {"radius=0"}) + 1);
    for (const char* model : {"motion=translation", "motion=affine", "motion=homography"})
      QCOMPARE_GT(gain(clip, 3, {model}), exact - 0.3);
    QVERIFY(refusal(superres_of(DriftingClip(3).small(), 0, {"motion=file", file}))
                .contains("63 numbers, and 3 frames"));
  }

  void a_noisy_still_scene_gets_one_motion_more_frames_and_more_smoothing() {
    const DriftingClip clip(25);
    const auto chosen_with = [&](double noise, const std::vector<std::string>& settings) {
      return resolve(superres_of(with_noise(clip.small(), noise), 12, settings))->chosen;
    };
    const Parameters noisy = chosen_with(8, {});
    QCOMPARE(noisy.text(keys::kSuperresMotion), "affine");
    QCOMPARE(noisy.integer(keys::kSuperresRadius), 12);
    QCOMPARE(noisy.value(keys::kSuperresLambda), 0.15);
    QCOMPARE(noisy.value(keys::kSuperresTolerance), 16);
    QCOMPARE(chosen_with(0.5, {}).value(keys::kSuperresLambda), 0.1);
    const Parameters given = chosen_with(8, {"lambda=0.02", "radius=1"});
    QCOMPARE(given.value(keys::kSuperresLambda), 0.02);
    QCOMPARE(given.integer(keys::kSuperresRadius), 1);
  }

  void the_choices_do_no_worse_than_the_standard_values() {
    for (const double sway : {0.0, 0.6}) {
      DriftingClip clip(7);
      clip.sway(sway);
      for (const double noise : {1.0, 6.0}) {
        const auto psnr_with = [&](const std::vector<std::string>& settings) {
          return clip.psnr(resolve(superres_of(with_noise(clip.small(), noise), 3, settings))->image, 3);
        };
        QCOMPARE_GE(psnr_with({}),
                    psnr_with({"radius=4", "motion=flow", "tolerance=4", "psf_sigma=0.38", "lambda=0.1"}));
      }
    }
  }

  void what_was_not_tried_is_called_assumed() {
    QCOMPARE(chosen_text(*resolve(superres_of(DriftingClip(1).small(), 0))),
             "Assumed, since the clip shows nothing better. Radius: 0 frames. Camera blur: 0.38 px. "
             "Smoothness λ: 0.1.");
    QVERIFY(chosen_text(*resolve(superres_of(DriftingClip(7).small(), 3)))
                .starts_with("Chosen from the clip. Motion: affine. Tolerance: 16 levels. Assumed"));
  }

  void a_kept_choice_is_the_one_that_a_new_search_makes() {
    SuperresRequest request = superres_of(with_noise(DriftingClip(7).small(), 6), 3);
    SuperResolver resolver(device());
    for (const char* setting :
         {"iterations=2", "psf_sigma=0.5", "tolerance=2", "radius=1", "motion=flow", "scale=3"}) {
      request.parameters.assign(std::string("superres.") + setting);
      QVERIFY2(same_pixels(resolver.resolve(request)->image, resolve(request)->image), setting);
    }
  }

  void a_scene_whose_parts_move_apart_gets_the_flow() {
    DriftingClip clip(5);
    const DriftingClip other(5, {480, 300});
    const cv::Rect middle(50, 0, 60, 120);
    for (int k = 0; k < 5; ++k) other.sharp[4 - k](middle).copyTo(clip.sharp[k](middle));
    QCOMPARE(resolve(superres_of(clip.small(), 2))->chosen.text(keys::kSuperresMotion), "flow");
  }

  void a_soft_camera_is_told_from_a_sharp_one() {
    DriftingClip clip(13);
    const auto blur = [&] {
      std::vector<cv::Mat> frames = clip.small();
      for (cv::Mat& frame : frames) cv::resize(frame, frame, {}, 0.5, 0.5, cv::INTER_AREA);
      return resolve(superres_of(with_noise(frames, 1), 6, {"radius=6", "scale=4"}))
          ->chosen.value(keys::kSuperresPsfSigma);
    };
    QCOMPARE(blur(), 0.38);
    for (cv::Mat& frame : clip.sharp) cv::GaussianBlur(frame, frame, {}, 2.5);
    QCOMPARE_GE(blur(), 0.45);
  }

  void flicker_does_no_harm() {
    const DriftingClip clip(7);
    std::vector<cv::Mat> frames = clip.small();
    for (const int k : {0, 2, 4, 6}) frames[k] += k < 3 ? 6 : -5;
    QCOMPARE_GT(clip.psnr(resolve(superres_of(frames, 3))->image, 3),
                clip.psnr(resolve(superres_of(clip.small(), 3))->image, 3) - 0.3);
  }

  void frames_across_a_cut_are_left_out() {
    DriftingClip clip(4);
    const cv::Mat before_the_cut = resolve(superres_of(clip.small(), 3))->image;
    std::ranges::copy(DriftingClip(3, {480, 300}).sharp, std::back_inserter(clip.sharp));
    const SharedSuperres result = resolve(superres_of(clip.small(), 3));
    QCOMPARE(result->frames_used, (std::vector<size_t>{0, 1, 2, 3}));
    QVERIFY(result->notices.at(0).message.starts_with("Left out frames 4, 5, 6"));
    QVERIFY(same_pixels(result->image, before_the_cut));
  }

  void a_fast_object_leaves_no_ghosts() {
    DriftingClip clip(5);
    for (int k = 0; k < 5; ++k) clip.sharp[k](cv::Rect(4 + 32 * k, 50, 16, 16)).setTo(255);
    for (const char* method : {"method=map", "method=btv"}) {
      for (const int k : {0, 1, 3, 4}) QCOMPARE_GT(gain(clip, 2, {method}, {4 + 32 * k, 50, 16, 16}), 0);
    }
  }

  void a_region_is_a_cut_of_the_whole() {
    SuperresRequest request = superres_of(DriftingClip(5).small(), 2, {"method=btv"});
    SuperResolver resolver(device());
    const cv::Mat whole = resolver.resolve(request)->image;
    request.region = {30, 20, 500, 16};
    const SharedSuperres part = resolver.resolve(request);
    QCOMPARE(part->region, cv::Rect(30, 20, 50, 16));
    QCOMPARE_GT(cv::PSNR(part->image, whole(cv::Rect(60, 40, 100, 32)), 1), 48);
  }

  // One resolver takes all the changes, so something stale in its cache fails here too.
  void each_parameter_changes_the_result() {
    SuperResolver resolver(device());
    for (const char* method : {"method=map", "method=btv"}) {
      const SuperresRequest start = superres_of(
          DriftingClip(11).small(), 5,
          {method, "iterations=4", "radius=4", "motion=flow", "tolerance=4", "lambda=0.1", "psf_sigma=0.38"});
      const cv::Mat before = resolve(start)->image;
      for (const Parameter& parameter : parameter_table()) {
        if (!parameter.is_for_superres() || parameter.is_file()) continue;
        SuperresRequest changed = start;
        const double present = start.parameters.value(parameter);
        changed.parameters.set(parameter, present + parameter.domain.step <= parameter.domain.max
                                              ? present + parameter.domain.step
                                              : 0);
        QVERIFY(same_pixels(resolver.resolve(start)->image, before));
        QVERIFY2(same_pixels(resolver.resolve(changed)->image, before) != start.parameters.applies(parameter),
                 parameter.key.c_str());
      }
    }
  }

  void tiny_and_plain_frames_work() {
    for (const cv::Size size : {cv::Size(1, 1), cv::Size(3, 200), cv::Size(400, 7)}) {
      for (const char* setting : {"motion=flow", "motion=affine", "method=btv"}) {
        const cv::Mat image =
            resolve(superres_of(std::vector<cv::Mat>(3, cv::Mat1b(size, 51)), 1, {setting, "scale=3"}))
                ->image;
        QCOMPARE(image.size(), size * 3);
        QCOMPARE_LT(cv::norm(image - 0.2, cv::NORM_INF), 2.5 / 255);
      }
    }
  }

  void it_reports_the_start_and_can_be_cancelled() {
    const SuperresRequest request = superres_of(DriftingClip(3).small(), 1);
    SuperResolver resolver(device());
    SharedSuperres first;
    device().set_cancel_check([&] { return first != nullptr; });
    QVERIFY_THROWS_EXCEPTION(
        Cancelled, resolver.resolve(request, [&](const SharedSuperres& result) { first = result; }));
    QVERIFY(!first->is_final && same_pixels(first->image, first->bicubic));
    device().set_cancel_check({});
    const SharedSuperres result = resolver.resolve(request);
    QCOMPARE(result->energies.size(), 21U);
    QVERIFY(same_pixels(result->image, resolve(request)->image));
  }

  void impossible_requests_say_why() {
    const cv::Mat1b frame(40, 50, 9);
    QVERIFY(refusal(superres_of({frame, frame.t()}, 0)).contains("frame 1 is 40×50 and frame 0 is 50×40"));
    QVERIFY(refusal(superres_of({frame, frame}, 2)).contains("numbered from 0 to 1"));
    QVERIFY(refusal(superres_of({cv::Mat1b(1500, 1500, 9)}, 0, {"scale=8"})).contains("smaller scale"));
    QVERIFY(refusal(superres_of({frame}, 0, {"motion=file"})).contains("superres.motion_file"));
  }
};

VERGENCE_SUITE(SuperResolverTest, "super_resolver");

}  // namespace vergence::test

#include "super_resolver_test.moc"
