#include "app/training/training_data.h"

#include "app/synthetic/random_scenes.h"
#include "app/synthetic/traced_images.h"
#include "app/training/example.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class TrainingDataTest : public QObject {
  Q_OBJECT

  /// Of the pixels whose truth is above the range's start, the share at which `default` agrees with it.
  static double agreement_of(const Shot& shot, Device& device, vergence::Random& random) {
    Pipeline pipeline(device);
    return 1 - wrong_share(match_shot(pipeline, shot, preset_with_range("default", {0, 32}), random));
  }

 private slots:
  void rendered_views_agree_with_their_truth() {
    Device device;
    double sum = 0;
    for (uint32_t seed = 0; seed < 6; ++seed) {
      vergence::Random random({seed});
      sum += agreement_of(render_shot(device, {}, {96, 64}, 32, random), device, random);
    }
    // Such small scenes are hard, but a truth that did not belong to the views would agree at 1 pixel in 16.
    QVERIFY2(sum / 6 > 0.4, qPrintable(QString::number(sum / 6)));
  }

  void changed_lamps_change_the_light_and_leave_the_depth() {
    Device device;
    vergence::Random random({1});
    trace::SceneBuilder room = trace::random_room(random, 48, 32);
    const trace::Tracer before(device, room.scene, room.camera.position);
    trace::change_lamps(room);
    const trace::Tracer after(device, room.scene, room.camera.position);
    QCOMPARE_GT(cv::norm(download_bgr(before.picture(room.camera)), download_bgr(after.picture(room.camera)),
                         cv::NORM_L1 | cv::NORM_RELATIVE),
                0.005);
    QCOMPARE(cv::norm(download(before.depth(room.camera)), download(after.depth(room.camera))), 0.0);
  }

  void a_garden_has_ground_near_the_camera() {
    Device device;
    for (uint32_t seed = 0; seed < 4; ++seed) {
      vergence::Random random({seed});
      const trace::SceneBuilder garden = trace::random_garden(random, 512, 384);
      const trace::Tracer tracer(device, garden.scene, garden.camera.position);
      const cv::Mat1f depth = download(tracer.depth(garden.camera));
      QCOMPARE_LT(cv::mean(depth.row(depth.rows - 1))[0], 25);
    }
  }

  void some_cameras_blow_bands_out_and_some_dim_them() {
    const cv::Mat3f wall(60, 32, cv::Vec3f::all(0.5F));
    int blown_out = 0;
    int dimmed = 0;
    constexpr int kCameras = 800;
    for (uint32_t seed = 0; seed < kCameras; ++seed) {
      vergence::Random random({seed});
      cv::Mat1f greens;
      cv::Mat means;
      cv::reduce(record_views({wall, wall}, Footage::Indoor, random)[0], means, 1, cv::REDUCE_AVG, CV_32F);
      cv::extractChannel(means, greens, 1);
      double darkest = 0;
      double brightest = 0;
      cv::minMaxLoc(greens, &darkest, &brightest);
      blown_out += brightest > 254.9 && darkest > 100 && darkest < 180 ? 1 : 0;
      dimmed += darkest < 0.4 * brightest ? 1 : 0;
    }
    QCOMPARE_GT(blown_out, 2);
    QCOMPARE_GT(dimmed, kCameras / 10);
    QCOMPARE_LT(blown_out + dimmed, kCameras / 2);
  }

  void a_crop_that_is_scaled_and_slanted_keeps_its_truth() {
    const ImagePair views = shifted_noise({300, 200}, 10, CV_8UC3);
    Device device;
    for (uint32_t seed = 0; seed < 6; ++seed) {
      vergence::Random random({seed});
      const Shot shot =
          crop_shot({views.left, views.right, cv::Mat1f(200, 300, 10.0F)}, {160, 64}, 32, random);
      QVERIFY(agreement_of(shot, device, random) > 0.7);
    }
  }

  void a_second_run_adds_only_what_is_missing_and_makes_it_the_same() {
    const Scratch folder;
    const TrainingDataJob job{.folder = folder / "", .count = 2, .size = {48, 32}, .seed = 7};
    QCOMPARE(make_training_data(job, [](int) {}), 2);
    QCOMPARE(folder.names(), QStringList({"7-000000.safetensors", "7-000001.safetensors"}));
    const std::string second = read_file(folder / "7-000001.safetensors");
    std::filesystem::remove(folder / "7-000001.safetensors");
    QCOMPARE(make_training_data(job, [](int) {}), 1);
    QVERIFY(read_file(folder / "7-000001.safetensors") == second);
  }
};

VERGENCE_SUITE(TrainingDataTest, "training_data");

}  // namespace vergence::test

#include "training_data_test.moc"
