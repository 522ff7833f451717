// Random scenes to train on, each built around a left camera of the given size.
#pragma once

#include "app/synthetic/scene_builder.h"

namespace vergence::trace {

/// A room with two lamps. It may be seen from close up or be heaped with clutter, and some have large screens
/// or boards.
SceneBuilder random_room(Random& random, int width, int height);

/// A town street or a country road, under a white, grey or blue sky.
SceneBuilder random_street(Random& random, int width, int height);

/// Grass, bushes and things that stand about, seen from low down.
SceneBuilder random_garden(Random& random, int width, int height);

/// Moves a room's lamps, and dims or brightens them, as may happen between two exposures.
void change_lamps(SceneBuilder& builder);

/// Dims the other lights, and throws dots from beside the camera, as an infrared depth camera does. They are
/// made for surfaces at about `distance`.
void add_projector(SceneBuilder& builder, float baseline, float distance);

}  // namespace vergence::trace
