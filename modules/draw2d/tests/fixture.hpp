#pragma once

#include "support/queue.hpp"
#include "tessera/draw2d/nodes.hpp"

namespace tessera::test {

class CanvasTest : public CompositorTest {
protected:
    CanvasTest() { canvas.begin(size); }

    /// Draws what the canvas holds, and begins it again.
    [[nodiscard]] Image finish() {
        Image picture = keep(compositor.render(canvas.queue(), canvas.size()));
        canvas.begin(size);
        return picture;
    }

    /// In pixels, counting partly covered ones by their alpha.
    [[nodiscard]] static float area_of(const Image& picture) {
        return average(picture).a * static_cast<float>(picture.size.x * picture.size.y);
    }

    Canvas canvas{resources};
};

} // namespace tessera::test
