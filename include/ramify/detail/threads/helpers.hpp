// What an engine asks of its other threads. It is an interface only so that the code behind it is not compiled for a
// call without options, which cannot ask for threads: an engine's hire() alone names that code.
#pragma once

#include <cstddef>

namespace ramify::detail {

class helpers {
public:
    helpers() = default;
    helpers(const helpers&) = delete;
    helpers& operator=(const helpers&) = delete;
    helpers(helpers&&) = delete;
    helpers& operator=(helpers&&) = delete;
    virtual ~helpers() = default;
};

class layer_helpers : public helpers {
public:
    // Whether they will take some of so many parents.
    virtual bool willing(std::size_t parents) = 0;

    // If so: expands some from `next` on, and moves that on. False if the budget interrupted it.
    virtual bool expand(std::size_t& next) = 0;
};

}  // namespace ramify::detail
