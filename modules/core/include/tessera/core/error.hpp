#pragma once

#include <stdexcept>

namespace tessera {

/// The one exception that Tessera throws. Its message names the object, the broken rule and, where there
/// is one, the remedy, so it can be shown to a user as it is.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace tessera
