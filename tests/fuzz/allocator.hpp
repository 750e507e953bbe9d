#pragma once

#include <cstddef>

namespace tessera::fuzz {

/// From now on operator new gives so many bytes in all, and then throws std::bad_alloc. Files within the
/// limits can ask for gigabytes, and filling those would find nothing.
void allow_bytes(std::size_t bytes);

} // namespace tessera::fuzz
