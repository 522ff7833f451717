#include "gpu/refine/triangulate.h"

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

template <class Result>
struct Triangulate {
  ImageView<const float> disparity;
  Triangulation camera;
  ImageView<Result> results;

  VERGENCE_HD void operator()(int x, int y) const {
    const float depth = camera.depth_of(disparity(x, y));
    if constexpr (std::is_same_v<Result, float>) {
      results(x, y) = depth;
    } else {
      results(x, y) = camera.point_at(x, y, depth);
    }
  }
};

template <class Result>
Image<Result> triangulate(Device& device, const DisparityMap& disparity, const Triangulation& camera) {
  auto results = Image<Result>::lent(device, disparity.width(), disparity.height());
  for_each(device, results.width(), results.height(),
           Triangulate<Result>{disparity.view(), camera, results.writable()});
  return results;
}

}  // namespace

Image<float> triangulate_depths(Device& device, const DisparityMap& disparity, const Triangulation& camera) {
  return triangulate<float>(device, disparity, camera);
}

Image<ScenePoint> triangulate_points(Device& device, const DisparityMap& disparity,
                                     const Triangulation& camera) {
  return triangulate<ScenePoint>(device, disparity, camera);
}

}  // namespace vergence
