#pragma once

// All of the public API but windows, which are in tessera/app. A program that needs less compiles faster
// with the modules' own headers.

#include "tessera/assets/data_image.hpp"
#include "tessera/assets/shapes.hpp"
#include "tessera/core/parallel.hpp"
#include "tessera/draw2d/nodes.hpp"
#include "tessera/draw2d/particles.hpp"
#include "tessera/draw2d/tile_map.hpp"
#include "tessera/render/compositor.hpp"
#include "tessera/render/loading.hpp"
#include "tessera/render/renderer.hpp"
#include "tessera/scene/scene.hpp"
#include "tessera/terrain/exchange.hpp"
#include "tessera/terrain/terrain.hpp"
#include "tessera/voxel/queries.hpp"

#include <glm/gtc/quaternion.hpp>
