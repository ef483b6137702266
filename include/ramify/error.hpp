#pragma once

#include <stdexcept>

namespace ramify {

// A broken contract, such as a negative edge under Dijkstra. Reaching a limit is a result, not an error.
class error : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

}  // namespace ramify
