#include <random>

#include "gpu/trace/tracer.h"
#include "tests/support/device_test.h"

namespace vergence::test {

class TraceTest : public DeviceTest {
  Q_OBJECT

  /// It stands at the origin and looks along z, through the centre of pixel (32, 24).
  static constexpr trace::Camera kCamera{.width = 64, .height = 48, .focal = 100, .cx = 32, .cy = 24};

  static trace::Scene random_solids() {
    std::mt19937 random(5);
    const auto between = [&](float low, float high) {
      return std::uniform_real_distribution(low, high)(random);
    };
    trace::Scene scene{.lights = {{.position = {2, 5, -1}, .color = trace::all(1), .radius = 0.5F}},
                       .sky = {.cloudiness = 0.5F},
                       .ambient_reach = 0.5F};
    for (int i = 0; i < 60; ++i) {
      scene.solids.push_back({.shape = static_cast<trace::Shape>(i % 5),
                              .centre = {between(-2, 2), between(-1.5F, 1.5F), between(4, 9)},
                              .half_size = {between(0.1F, 0.5F), between(0.1F, 0.5F), between(0.1F, 0.5F)},
                              .material = {.pattern = static_cast<trace::Pattern>(i % 11),
                                           .period = 0.2F,
                                           .grain = 0.3F,
                                           .highlight = 0.5F,
                                           .mirror = i % 4 == 0 ? 0.3F : 0,
                                           .transparency = i % 9 == 0 ? 0.5F : 0},
                              .cutout = static_cast<trace::Cutout>(i % 7),
                              .cell = 0.1F,
                              .fill = 0.6F});
    }
    return scene;
  }

 private slots:
  void depths_by_hand() {
    const trace::Scene scene{.solids = {{.shape = trace::Shape::Ellipsoid, .centre = {0, 0, 10}},
                                        {.centre = {4, 0, 21}, .half_size = {2, 9, 1}}}};
    const std::vector<float> depth = trace::Tracer(device(), scene, {}).depth(kCamera).download();
    QCOMPARE(depth[24 * 64 + 32], 9.0F);
    // At 20 m the wall spans x = 2 to 6, which is columns 42 to 62.
    QCOMPARE(depth[5 * 64 + 50], 20.0F);
    QCOMPARE(depth[5 * 64 + 63], INFINITY);
  }

  void a_near_post_hides_a_strip_of_the_wall_from_the_other_camera() {
    const trace::Scene scene{.solids = {{.centre = {0, 0, 5}, .half_size = {0.275F, 9, 0.001F}},
                                        {.centre = {0, 0, 21}, .half_size = {20, 20, 1}}}};
    const trace::Tracer tracer(device(), scene, {});
    const std::vector<uint8_t> seen =
        tracer.visibility(kCamera, tracer.depth(kCamera), {0.4F, 0, 0}).download();
    // The post starts at column 26.5 with a disparity of 8, and the wall has 2.
    for (int x = 0; x < 64; ++x) QCOMPARE(seen[24 * 64 + x] == 0, x >= 21 && x <= 26);
  }

  void a_plain_surface_in_ambient_light_shows_its_colour() {
    const trace::Scene scene{
        .solids = {{.centre = {0, 0, 5}, .half_size = {9, 9, 1}, .material = {.color = {0.2F, 0.4F, 0.8F}}}}};
    const std::vector<float> light = trace::Tracer(device(), scene, {}).picture(kCamera).download();
    constexpr size_t kPlane = size_t{64} * 48;
    QVERIFY(light[100] > 0);
    QCOMPARE(light[kPlane + 100], 2 * light[100]);
    QCOMPARE(light[2 * kPlane + 100], 4 * light[100]);
  }

  void the_picture_is_that_of_the_cpu_from_any_viewpoint() {
    Device cpu({DeviceChoice::Cpu});
    const trace::Scene scene = random_solids();
    const trace::Tracer reference(cpu, scene, {});
    const trace::Tracer tracer(device(), scene, {9, 0, 20});
    QVERIFY(tracer.depth(kCamera).download() == reference.depth(kCamera).download());
    QVERIFY(tracer.picture(kCamera).download() == reference.picture(kCamera).download());
  }
};

VERGENCE_SUITE(TraceTest, "trace");

}  // namespace vergence::test

#include "trace_test.moc"
