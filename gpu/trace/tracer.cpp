#include "gpu/trace/tracer.h"

#include "gpu/runtime/for_each.h"
#include "gpu/trace/surfaces.h"

namespace vergence::trace {
namespace {

constexpr int kSamples = 4;

/// The nearest hit within `limit`, or for a shadow just any.
VERGENCE_HD inline Hit cast(const SceneView& scene, const Ray& ray, float limit, bool any_will_do = false) {
  Hit hit{limit};
  const Vec3 pace = reciprocal(ray.direction);
  int index = 0;
  while (index < scene.node_count) {
    // Looking for the next leaf in a loop of its own keeps the threads of a warp together.
    int solid = -1;
    while (index < scene.node_count && solid < 0) {
      const BvhNode node = scene.nodes[index];
      const Span span = node.bounds.span(ray.origin, pace);
      const bool is_entered = std::max(span.entry, 0.0F) <= std::min(span.exit, hit.distance);
      index = is_entered ? index + 1 : node.after_branch;
      if (is_entered) solid = node.solid;
    }
    if (solid >= 0) meet(scene.solids[solid], ray, hit);
    if (any_will_do && hit.solid != nullptr) break;
  }
  return hit;
}

/// The corners of a tetrahedron. Every pixel uses the same four for soft light, since random ones would be
/// noise that differs between the views.
VERGENCE_HD inline Vec3 spread_of(int sample) {
  const float x = sample % 2 == 0 ? 1 : -1;
  const float z = sample < 2 ? 1 : -1;
  return Vec3{0.8F * x + 0.3F * z, 0.5F * x * z, 0.8F * z - 0.3F * x} *
         (0.55F + 0.15F * static_cast<float>(sample));
}

/// The brightness of a projector's pattern in a direction. A laser's speckle makes each dot look a little
/// brighter or darker from each `viewpoint`.
VERGENCE_HD inline float dot_brightness(const Light& projector, Vec3 direction, Vec3 viewpoint) {
  const Vec3 local = projector.aim.to_local(direction);
  if (local.z < 0.1F) return 0;
  const float u = local.x / (local.z * projector.dot_spacing);
  const float v = local.y / (local.z * projector.dot_spacing);
  const Vec3 random = random_triple_at(cell_of(u), cell_of(v), 0);
  const float room = 1 - 2 * projector.dot_radius;
  const float squared_distance = square(fraction(u) - 0.5F - room * (random.x - 0.5F)) +
                                 square(fraction(v) - 0.5F - room * (random.y - 0.5F));
  const float speckle =
      0.8F + 0.4F * random_at(cell_of(u), cell_of(v), cell_of(1e3F * dot(viewpoint, projector.aim.x)));
  const float strength = random.z < 0.15F ? 0 : 0.5F + 0.5F * random.z;
  return strength * speckle * square(saturate(1 - squared_distance / square(projector.dot_radius)));
}

struct ShadedPoint {
  Vec3 position;  ///< Just off the surface, so that rays from it do not meet that again.
  Vec3 normal;    ///< On the side that is seen.
  Vec3 incoming;  ///< The unit direction of the ray that found it.
};

struct Lighting {
  Vec3 diffuse;
  Vec3 highlight{};
};

struct DrawPicture {
  [[maybe_unused]] static constexpr int kBlockRows = 2;

  SceneView scene;
  Camera camera;
  ImageView<float> picture;

  /// A ray with the share that it has in the pixel, and the way that its light goes on to the camera.
  struct Path {
    Ray ray{};
    float weight = 0;
    float travelled = 0;
  };

  VERGENCE_HD Vec3 ambient_light(const ShadedPoint& point, int sample) const {
    const Vec3 open = scene.ambient * (1 + dot(point.normal, {0.12F, 0.3F, -0.08F}));
    if (scene.ambient_reach == 0) return open;
    const Ray probe{point.position, normalized(point.normal + spread_of(sample) * 0.9F)};
    return open * mix(0.2F, 1.0F, cast(scene, probe, scene.ambient_reach).distance / scene.ambient_reach);
  }

  VERGENCE_HD Lighting lighting_at(const ShadedPoint& point, const Material& material, int sample) const {
    Lighting sum{ambient_light(point, sample)};
    for (int i = 0; i < scene.light_count; ++i) {
      const Light& light = scene.lights[i];
      const Vec3 way = light.position + spread_of(sample) * light.radius - point.position;
      const float distance = length(way);
      const Vec3 toward = way * (1 / distance);
      const float facing = dot(point.normal, toward);
      float strength = 1 / (1 + square(distance / light.reach));
      if (light.dot_spacing > 0) strength *= dot_brightness(light, toward * -1, camera.position);
      if (facing <= 0 || strength == 0) continue;
      if (scene.has_shadows && cast(scene, {point.position, toward}, distance, true).solid != nullptr)
        continue;
      const float off_centre = 1 - dot(point.normal, normalized(toward - point.incoming));
      sum.diffuse = sum.diffuse + light.color * (strength * facing);
      sum.highlight = sum.highlight + light.color * (strength * material.highlight /
                                                     square(1 + material.sharpness * off_centre));
    }
    return sum;
  }

  /// Follows the ray through up to three panes of glass, and then its first reflection.
  VERGENCE_HD Vec3 radiance(const Ray& ray, int sample) const {
    Vec3 sum;
    Path path{{ray.origin, normalized(ray.direction)}, 1};
    Path reflection;
    for (int bounce = 0; bounce < 5 && path.weight > 0; ++bounce) {
      const Vec3 incoming = path.ray.direction;
      const Hit hit = cast(scene, path.ray, INFINITY);
      if (hit.solid == nullptr) {
        sum = sum + sky_color(scene.sky, incoming) * path.weight;
        path.weight = 0;
      } else {
        const Vec3 own_normal = normal_at(hit);
        const Vec3 outward = hit.solid->rotation.to_world(own_normal);
        const Vec3 normal = dot(outward, incoming) > 0 ? outward * -1 : outward;
        const float facing = -dot(normal, incoming);
        const float travelled = path.travelled + hit.distance;
        const Vec3 clearance = normal * (1e-3F + 2e-4F * travelled);
        const ShadedPoint point{path.ray.at(hit.distance) + clearance, normal, incoming};
        // A pixel covers more of a surface the more that is seen edge-on.
        const float footprint = travelled / (camera.focal * std::sqrt(std::max(0.05F, facing)));
        const Surface surface = surface_at(scene.album, hit, own_normal, footprint);
        const Lighting light = lighting_at(point, hit.solid->material, sample);
        const float grazing =
            0.7F * saturate(15 * surface.mirror) * square(square(1 - facing)) * (1 - facing);
        const float mirrored = bounce == 0 ? mix(surface.mirror, 1.0F, grazing) : 0;
        const Vec3 own_light = surface.color * light.diffuse * ((1 - mirrored) * (1 - surface.transparency));
        sum = sum + (own_light + light.highlight) * path.weight;
        if (mirrored > 0)
          reflection = {{point.position, incoming + normal * (2 * facing)}, mirrored, 2 * travelled};
        path = {{point.position - clearance * 3, incoming},
                path.weight * (1 - mirrored) * surface.transparency,
                travelled};
      }
      if (path.weight == 0 || bounce == 3) {
        path = reflection;
        reflection.weight = 0;
      }
    }
    return sum;
  }

  VERGENCE_HD void operator()(int x, int y) const {
    Vec3 sum;
    // The samples lie on a turned square, so that each has a row and a column of its own.
    float right = 0.375F;
    float down = 0.125F;
    for (int sample = 0; sample < kSamples; ++sample) {
      sum = sum + radiance(camera.ray(x + right, y + down), sample) * (1.0F / kSamples);
      const float turned_right = -down;
      down = right;
      right = turned_right;
    }
    picture(x, y, 0) = sum.x;
    picture(x, y, 1) = sum.y;
    picture(x, y, 2) = sum.z;
  }
};

struct MeasureDepth {
  [[maybe_unused]] static constexpr int kBlockRows = 2;

  SceneView scene;
  Camera camera;
  ImageView<float> depth;

  VERGENCE_HD void operator()(int x, int y) const {
    depth(x, y) = cast(scene, camera.ray(x, y), INFINITY).distance;
  }
};

struct TestVisibility {
  [[maybe_unused]] static constexpr int kBlockRows = 2;

  SceneView scene;
  Camera camera;
  Vec3 viewpoint;
  ImageView<const float> depth;
  ImageView<uint8_t> visible;

  VERGENCE_HD void operator()(int x, int y) const {
    constexpr float kAsFarAsTheSky = 1e6F;
    const Vec3 point = camera.ray(x, y).at(std::min(depth(x, y), float{kAsFarAsTheSky}));
    visible(x, y) = cast(scene, {viewpoint, point - viewpoint}, 0.999F, true).solid == nullptr ? 1 : 0;
  }
};

/// Sizes are rounded up, so that the memory pool can reuse one scene's buffers for the next.
template <class T>
Buffer<T> upload_padded(Device& device, std::vector<T> values) {
  constexpr int kStep = (256 << 10) / sizeof(T);
  values.resize(round_up(static_cast<int>(values.size()) + 1, kStep));
  Buffer<T> buffer(device, values.size());
  buffer.upload(values.data());
  return buffer;
}

}  // namespace

Tracer::Tracer(Device& device, const Scene& scene, Vec3 viewpoint, Album album)
    : device_(&device),
      solids_(upload_padded(device, scene.solids)),
      lights_(upload_padded(device, scene.lights)) {
  const std::vector<BvhNode> nodes = build_bvh(scene.solids, viewpoint);
  nodes_ = upload_padded(device, nodes);
  view_ = {.solids = solids_.data(),
           .nodes = nodes_.data(),
           .node_count = static_cast<int>(nodes.size()),
           .lights = lights_.data(),
           .light_count = static_cast<int>(scene.lights.size()),
           .sky = scene.sky,
           .ambient = scene.ambient,
           .ambient_reach = scene.ambient_reach,
           .has_shadows = scene.has_shadows,
           .album = album};
}

Image<float> Tracer::picture(const Camera& camera) const {
  Image<float> result(*device_, camera.width, camera.height, 3);
  for_each(*device_, camera.width, camera.height, DrawPicture{view_, camera, result.writable()});
  return result;
}

Image<float> Tracer::depth(const Camera& camera) const {
  Image<float> result(*device_, camera.width, camera.height);
  for_each(*device_, camera.width, camera.height, MeasureDepth{view_, camera, result.writable()});
  return result;
}

Image<uint8_t> Tracer::visibility(const Camera& camera, const Image<float>& depth, Vec3 viewpoint) const {
  Image<uint8_t> result(*device_, camera.width, camera.height);
  for_each(*device_, camera.width, camera.height,
           TestVisibility{view_, camera, viewpoint, depth.view(), result.writable()});
  return result;
}

}  // namespace vergence::trace
