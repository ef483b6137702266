// A graph whose edges and hooks a test gives at run time, so that many tests share one instantiation of each driver.
#pragma once

#include <functional>
#include <ramify/problem.hpp>

namespace support {

template <class V>
struct Network {
    using Emit = std::function<void(int to, V value)>;

    std::function<void(int from, const Emit&)> edges;
    int goal = 0;
    std::function<V(int)> bound = [](int /*unused*/) { return V{}; };
    std::function<void(int to, const Emit&)> edges_into = {};
};

template <class V>
struct Junction {
    using value_type = V;
    int id = 0;

    void successors(const Network<V>& net, auto&& emit) const {
        net.edges(id, [&](int to, V value) { emit(Junction{to}, value); });
    }
    void predecessors(const Network<V>& net, auto&& emit) const {
        net.edges_into(id, [&](int from, V value) { emit(Junction{from}, value); });
    }
    [[nodiscard]] V bound(const Network<V>& net) const { return net.bound(id); }
};

template <class V>
auto from_zero(Network<V> net) {
    const Junction<V> target{net.goal};
    return ramify::problem(Junction<V>{}, std::move(net)).targets({target});
}

}  // namespace support
