// The engine of all_paths, and its result.
#pragma once

#include <ramify/detail/containers/reservation.hpp>
#include <ramify/detail/engines/paths/explicit_graph.hpp>
#include <ramify/detail/engines/paths/tied_routes.hpp>
#include <ramify/detail/run/proof.hpp>
#include <ramify/detail/run/spec.hpp>
#include <ramify/result.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail {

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
            ended_ = !all_->next(at_, count_++, line_);
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(const iterator& other) const {
            return ended_ == other.ended_ && (ended_ || count_ == other.count_);
        }

    private:
        const tied_lines* all_ = nullptr;
        tied_routes::position at_;
        value_type line_;
        std::uint64_t count_ = 0;  // of the lines made
        bool ended_ = true;
    };

    [[nodiscard]] iterator begin() const { return iterator(this); }
    [[nodiscard]] iterator end() const { return {}; }

private:
    friend class tie_finder<Context>;

    [[nodiscard]] const explicit_graph<Context>& graph() const {
        const explicit_graph<Context>* graph = graph_.lock().get();
        if (graph == nullptr) fail("the search that made these lines has been reset or destroyed");
        return *graph;
    }

    // Makes the line after the first `count`. False if there is none.
    bool next(tied_routes::position& at, std::uint64_t count, typename Context::line_type& line) const {
        if (best_.empty()) return false;
        const explicit_graph<Context>& played_on = graph();  // which vouches for `routes_` too
        if (routes_ == nullptr ? count > 0 : !routes_->advance(at)) return false;
        played_on.play(routes_ == nullptr ? best_ : routes_->route(at), line);
        return true;
    }

    std::vector<edge_id> best_;            // one best route, if there is any
    const tied_routes* routes_ = nullptr;  // all of them, once the search has finished
    std::weak_ptr<const explicit_graph<Context>> graph_;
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
    decltype(Context::line_type::path) states;  // those on any best path, one for each key
    tied_lines<Context> lines;
    ramify::stats stats;

    explicit operator bool() const { return value.has_value(); }
};

template <class Context>
class tie_finder {
    using model = typename Context::model_type;
    using value = typename model::value;
    using order = typename model::order;
    using state_list = decltype(Context::line_type::path);

public:
    using result_type = best_paths<Context>;

    explicit tie_finder(memory_budget& memory) : graph_(memory), routes_(memory), reserved_(memory) {}

    void start(Context& search, no_settings /*unused*/) {
        search_ = &search;
        phase_ = phase::growing;
        reserved_ = reservation(search.memory);
        graph_.start(search);
        lent_.reset(&graph_, [](const explicit_graph<Context>* /*not owned*/) {});
    }

    bool advance() {
        for (graph_.look_ahead(); graph_.may_still_tie(); graph_.look_ahead()) {
            if (search_->limits.due()) return false;
            graph_.grow();
        }
        if (graph_.solved() && !collect_ties()) return false;
        phase_ = phase::finished;
        return true;
    }

    void report(result_type& result, bool started, bool /*loaded*/) {
        if (started && phase_ == phase::reported) return;
        result = {};
        if (!started) return;
        describe_best(result);
        if (phase_ == phase::finished) describe_ties(result);

        const auto found = graph_.prove(result.value);
        result.status = found.status;
        result.bound = found.bound;
    }

    void disown_results() { lent_.reset(); }

    static void keep_alive(result_type& result, std::shared_ptr<void> owner) { result.lines.owner_ = std::move(owner); }

private:
    enum class phase { growing, collecting, finished, reported };

    bool collect_ties() {
        // If memory runs out below, this must begin again.
        if (std::exchange(phase_, phase::growing) != phase::collecting) {
            states_ = state_list();
            reserved_ = reservation(search_->memory);
            routes_.start(graph_.vertices.size());
        }
        const auto tied = [&](edge_id id) { return graph_.tied(id); };
        for (std::size_t steps = 1; routes_.build(graph_, tied) || copy_a_state(); ++steps) {
            if (steps % 64 == 0 && search_->limits.reached()) {
                phase_ = phase::collecting;
                return false;
            }
        }
        return true;
    }

    // From the starts on. False if all are there.
    bool copy_a_state() {
        const std::size_t left = routes_.size() - 2 - states_.size();
        if (left == 0) return false;
        if (states_.empty()) reserved_.reserve(states_, left);
        states_.push_back(model::view(graph_.state_of(routes_.vertex_of(left + 1))));
        return true;
    }

    void describe_best(result_type& result) const {
        if (!graph_.solved()) return;
        std::vector<edge_id> route = graph_.route_to(sink_vertex);
        value total{};
        for (const edge_id id : route) total = checked_sum(total, graph_.edges[id].worth);
        if (!graph_.counts(total)) return;
        for (std::size_t i = 1; i < route.size() && phase_ != phase::finished; ++i) {
            result.states.push_back(model::view(graph_.state_of(graph_.edges[route[i]].from)));
        }
        if constexpr (model::has_bound) {
            typename Context::line_type checked;
            graph_.play(route, checked);
        }
        result.value = total;
        result.lines.best_ = std::move(route);
        result.lines.graph_ = lent_;
    }

    void describe_ties(result_type& result) {
        phase_ = phase::reported;
        result.count = result.value ? routes_.count() : 0;
        if (!result.value) return;
        result.cyclic = routes_.cyclic();
        result.states = std::move(states_);
        result.lines.routes_ = &routes_;
    }

    Context* search_ = nullptr;
    explicit_graph<Context> graph_;
    tied_routes routes_;
    state_list states_;     // until the result takes them
    reservation reserved_;  // for those
    phase phase_ = phase::growing;
    std::shared_ptr<const explicit_graph<Context>>
        lent_;  // results watch this, to learn when the graph is no longer theirs
};

}  // namespace ramify::detail
