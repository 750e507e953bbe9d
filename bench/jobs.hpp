#pragma once

#include "harness.hpp"

/// Rendering as a job: many small views, thumbnails, and runs that last.
namespace tessera::bench {

void helmet_views(Bench& bench);
void hall_views(Bench& bench);

void batch_of_views(Bench& bench);
void thumbnails(Bench& bench);

void many_renders(Bench& bench);
void many_renderers(Bench& bench);

} // namespace tessera::bench
