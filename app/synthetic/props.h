// The things that fill random scenes.
#pragma once

#include "app/synthetic/scene_builder.h"

namespace vergence::trace {

/// A table, shelf, chair, plant, cable, bicycle, lump or the like, which reaches about `size` from its
/// origin.
void add_household_thing(SceneBuilder& builder, const Pose& pose, float size);

/// A crown of leaves of about the given size.
void add_leaves(SceneBuilder& builder, Vec3 centre, Vec3 half_size, float leaf_size, float fill,
                const Material& material);
Material leaf_material(SceneBuilder& builder);

// These stand on the ground, at their real sizes.

/// A car, van or lorry that faces along the pose's z.
void add_vehicle(SceneBuilder& builder, const Pose& pose);
void add_tree(SceneBuilder& builder, Vec3 foot);
void add_bush(SceneBuilder& builder, Vec3 foot, Vec3 half_size);
/// A lamp post, sign or bollard.
void add_pole(SceneBuilder& builder, Vec3 foot);
void add_person(SceneBuilder& builder, const Pose& pose);
/// A fence, railing, wall or crash barrier along the pose's x.
void add_fence(SceneBuilder& builder, const Pose& pose, float half_length);
void add_house(SceneBuilder& builder, const Pose& pose, Vec3 half_size);

}  // namespace vergence::trace
