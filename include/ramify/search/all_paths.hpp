#pragma once

#include <ramify/detail/driver.hpp>
#include <ramify/detail/survey.hpp>
#include <ramify/detail/tied_routes.hpp>
#include <ramify/result.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace ramify {

namespace detail {

template <class Context>
class tie_finder;

// The best lines that have no loop, each made when it is asked for. Copies share one search.
template <class Context>
class tied_lines {
public:
    class iterator {
    public:
        using value_type = typename Context::line_type;
        using difference_type = std::ptrdiff_t;

        iterator() = default;
        explicit iterator(const tied_lines* all) : all_(all) { ++*this; }

        const value_type& operator*() const { return line_; }
        const value_type* operator->() const { return &line_; }
        iterator& operator++() {
            if (all_->routes_.advance(at_)) all_->graph().play(all_->routes_.route(at_), line_);
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(const iterator& other) const { return at_.arcs == other.at_.arcs; }

    private:
        const tied_lines* all_ = nullptr;
        tied_routes::position at_;
        value_type line_;
    };

    [[nodiscard]] iterator begin() const { return iterator(this); }
    [[nodiscard]] iterator end() const { return {}; }

private:
    friend class tie_finder<Context>;

    [[nodiscard]] const survey<Context>& graph() const {
        const survey<Context>* graph = graph_.lock().get();
        if (graph == nullptr || graph->abandoned())
            fail("the search that made these lines has been reset or destroyed");
        return *graph;
    }

    tied_routes routes_;
    std::weak_ptr<const survey<Context>> graph_;
    std::shared_ptr<void> owner_;  // empty while a ramify::search owns the graph
};

// `status`, `value` and `bound` mean what they do in a result. Until the search has finished, there is no count, and
// `states` and `lines` show only the best line found.
template <class Context>
struct best_paths {
    ramify::status status = ramify::status::unknown;
    ramify::stopped stopped = ramify::stopped::finished;
    std::optional<typename Context::value> value;
    std::optional<typename Context::value> bound;
    std::optional<std::uint64_t> count;  // also empty if `cyclic`, or if 64 bits cannot hold it
    bool cyclic = false;                 // best paths can go round a cycle of value zero, so there is no end of them
    std::vector<typename Context::model_type::user_state> states;  // those on any best path, one for each key
    tied_lines<Context> lines;
    ramify::stats stats;

    explicit operator bool() const { return value.has_value(); }
};

template <class Context>
class tie_finder {
    using model = typename Context::model_type;
    using value = typename model::value;
    using order = typename model::order;

public:
    using result_type = best_paths<Context>;

    explicit tie_finder(meter& memory) : graph_(memory) {}

    void start(Context& search, no_settings /*unused*/) {
        search_ = &search;
        lent_.reset();
        graph_.start(search);
        lent_.reset(&graph_, [](const survey<Context>* /*not owned*/) {});
    }

    bool advance() {
        for (graph_.look_ahead(); !finished(); graph_.look_ahead()) {
            if (search_->budget.due() || !graph_.grow()) return false;
        }
        return true;
    }

    void report(result_type& result, bool started) const {
        result = {};
        if (!started) return;
        result.value = best();
        if (result.value) describe_ties(result);
        if (finished()) result.count = result.lines.routes_.count();

        const auto reach = graph_.reach();
        if (graph_.exhausted() || (reach && result.value && !order::improves(*reach, *result.value))) {
            result.status = result.value ? status::optimal : status::infeasible;
            result.bound = result.value;
        } else {
            result.status = result.value ? status::feasible : status::unknown;
            result.bound = reach;
        }
    }

    static void keep_alive(result_type& result, std::shared_ptr<void> owner) { result.lines.owner_ = std::move(owner); }

private:
    // Whether nothing that is left could even tie.
    [[nodiscard]] bool finished() const {
        const auto reach = graph_.reach();
        return graph_.exhausted() || (reach && graph_.solved() && order::improves(graph_.vertices[sink].g, *reach));
    }

    // The sink's own value may lag behind an improvement that is still on its way there.
    [[nodiscard]] std::optional<value> best() const {
        if (!graph_.solved()) return std::nullopt;
        std::vector<edge_id> back;
        for (node_id at = sink; at != source; at = graph_.edges[back.back()].from) {
            if (back.size() == graph_.vertices.size()) fail("a cycle improves the value");
            back.push_back(graph_.vertices[at].via);
        }
        value total{};
        for (; !back.empty(); back.pop_back()) total = checked_sum(total, graph_.edges[back.back()].worth);
        return graph_.counts(total) ? std::optional(total) : std::nullopt;
    }

    void describe_ties(result_type& result) const {
        const bool all = finished();
        tied_routes& routes = result.lines.routes_;
        routes = tied_routes(graph_, [&](edge_id id) {
            const auto& edge = graph_.edges[id];
            const auto& to = graph_.vertices[edge.to];
            return to.via == id ||
                   (all && !order::improves(to.g, checked_sum(graph_.vertices[edge.from].g, edge.worth)));
        });
        result.lines.graph_ = lent_;
        result.cyclic = routes.cyclic();
        for (auto id = routes.members().rbegin(); *id != sink; ++id) {
            result.states.push_back(model::view(graph_.state_of(*id)));
        }
    }

    Context* search_ = nullptr;
    survey<Context> graph_;
    std::shared_ptr<const survey<Context>> lent_;  // results watch this, to learn when the graph is no longer theirs
};

struct all_paths_spec : goal_seeker {
    static constexpr std::string_view name = "all_paths";
    using settings = no_settings;
    template <class Context>
    using engine = tie_finder<Context>;
};

}  // namespace detail

// Every best path: how many there are, the states on them, and the lines themselves, one at a time.
inline constexpr detail::driver<detail::all_paths_spec> all_paths;

}  // namespace ramify
