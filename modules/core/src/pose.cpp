#include "tessera/core/pose.hpp"

#include "tessera/core/error.hpp"

namespace tessera {

Pose Pose::looking_at(const dvec3& eye, const dvec3& target) {
    if (eye == target) {
        throw Error("the eye and the target are the same point, so there is no direction to look in");
    }
    return {eye, look_along(glm::normalize(target - eye))};
}

} // namespace tessera
