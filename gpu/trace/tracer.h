// A ray tracer for stereo scenes with exact truth: four samples a pixel, soft shadows, highlights, mirrors,
// glass and projected dots. It uses only arithmetic and square roots, so both devices draw the same picture.
#pragma once

#include "gpu/runtime/image.h"
#include "gpu/trace/bvh.h"

namespace vergence::trace {

/// A scene as the steps see it, in a device's memory.
struct SceneView {
  const Solid* solids;
  const BvhNode* nodes;
  int node_count;
  const Light* lights;
  int light_count;
  Sky sky;
  Vec3 ambient;
  float ambient_reach;
  bool has_shadows;
  Album album;
};

class Tracer {
 public:
  /// It is quickest for cameras near `viewpoint`. The album's pixels outlive the tracer.
  Tracer(Device& device, const Scene& scene, Vec3 viewpoint, Album album = {});

  /// Linear light, as planes of red, green and blue.
  Image<float> picture(const Camera& camera) const;

  /// The depth at each pixel's centre, which is that of the pane for glass, and +infinity in the sky.
  Image<float> depth(const Camera& camera) const;

  /// 1 where nothing lies between the point that a pixel of `camera` shows and `viewpoint`, else 0.
  Image<uint8_t> visibility(const Camera& camera, const Image<float>& depth, Vec3 viewpoint) const;

 private:
  Device* device_;
  Buffer<Solid> solids_;
  Buffer<BvhNode> nodes_;
  Buffer<Light> lights_;
  SceneView view_{};
};

}  // namespace vergence::trace
