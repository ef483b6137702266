// The engine of k_best, and its result.
#pragma once

#include <ramify/detail/containers/reservation.hpp>
#include <ramify/detail/engines/paths/explicit_graph.hpp>
#include <ramify/detail/engines/paths/ranking.hpp>
#include <ramify/detail/run/proof.hpp>
#include <ramify/result.hpp>
#include <ramify/settings.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace ramify {

// One of the paths that k_best finds.
template <class State, class Value = int, class Move = no_move>
struct valued_line : line<State, Move> {
    Value value{};
};

namespace detail {

template <class Context>
struct ranked_paths {
    using line_type = valued_line<typename Context::model_type::user_state, typename Context::value,
                                  typename Context::model_type::move>;

    // `optimal`: these are the k best or, if there are fewer, all that there are.
    ramify::status status = ramify::status::unknown;
    ramify::stopped stopped = ramify::stopped::finished;
    std::vector<line_type> lines;  // the best first
    std::size_t proved = 0;        // so many of the first lines are sure of their places
    ramify::stats stats;

    explicit operator bool() const { return !lines.empty(); }
};

// Ranks the routes of the graph so far, and grows it to twice the size, until nothing outside it could be among the
// best. So a hook is asked about each state only once, and an infinite space does no harm.
template <class Context>
class path_ranker {
    using model = typename Context::model_type;
    using value = typename model::value;

public:
    using result_type = ranked_paths<Context>;

    explicit path_ranker(memory_budget& memory)
        : graph_(memory), ranking_(memory, graph_), kept_{reservation(memory)}, fresh_{reservation(memory)} {}

    void start(Context& search, const k_best_settings& settings) {
        if (settings.k == 0) fail("k_best needs a k of at least 1");
        search_ = &search;
        k_ = settings.k;
        kept_ = new_listing();
        fresh_ = new_listing();
        phase_ = phase::growing;
        rank_at_ = 0;
        graph_.start(search);
    }

    bool advance() {
        while (!kept_.final) {
            if (phase_ == phase::growing && !grow()) return false;
            if (!rank()) return false;
        }
        return true;
    }

    // Hands over only the lines that are new, so that many short runs cost no more than a long one.
    void report(result_type& result, bool /*started*/, bool /*loaded*/) {
        listing& best = fresh_.count > kept_.count ? fresh_ : kept_;
        if (std::exchange(shown_, best.serial) != best.serial) {
            result.lines = std::move(best.lines);
        } else {
            std::move(best.lines.begin(), best.lines.end(), std::back_inserter(result.lines));
        }
        best.lines.clear();
        result.proved = best.proved;
        result.status = status_of(!result.lines.empty(), best.final);
    }

    [[nodiscard]] double seconds_to_free() const { return graph_.seconds_to_free(); }

    // A result holds its own lines.
    static void disown_results() {}
    static void keep_alive(result_type& /*unused*/, const std::shared_ptr<void>& /*unused*/) {}

private:
    enum class phase { growing, ready_to_rank, ranking };

    struct listing {
        reservation bytes;
        std::uint64_t serial = 0;
        std::vector<typename result_type::line_type> lines{};  // those that the result has not taken
        std::size_t count = 0;
        std::size_t proved = 0;
        value last{};
        bool final = false;
    };

    listing new_listing() { return {reservation(search_->memory), ++rankings_}; }

    // Whether no path outside the graph is better than this.
    [[nodiscard]] bool safe(const value& total) const { return graph_.prove(total).complete; }

    [[nodiscard]] bool time_to_rank() const {
        if (graph_.exhausted() || (kept_.count == k_ && safe(kept_.last))) return true;
        return graph_.solved() && search_->limits.expanded >= rank_at_;
    }

    bool grow() {
        for (graph_.look_ahead(); !time_to_rank(); graph_.look_ahead()) {
            if (search_->limits.due()) return false;
            graph_.grow();
        }
        rank_at_ = 2 * search_->limits.expanded;
        phase_ = phase::ready_to_rank;
        return true;
    }

    bool rank() {
        // If memory runs out below, the ranking must begin again.
        if (std::exchange(phase_, phase::ready_to_rank) != phase::ranking) {
            if (fresh_.count > kept_.count) kept_ = std::move(fresh_);
            fresh_ = new_listing();
            ranking_.start();
        }
        while (graph_.solved() && fresh_.count < k_) {
            if (ranking_.prepare()) {
                if (const auto next = ranking_.next_value(); !next || !graph_.counts(*next)) break;
                if (const auto found = ranking_.step()) list(*found);
            }
            if (search_->limits.reached()) {
                phase_ = phase::ranking;
                return false;
            }
        }
        fresh_.final = graph_.exhausted() || fresh_.proved == k_;
        kept_ = std::exchange(fresh_, new_listing());
        phase_ = phase::growing;
        return true;
    }

    void list(const typename ranking<Context>::route& found) {
        typename result_type::line_type line;
        if (auto& all = fresh_.lines; all.size() == all.capacity()) fresh_.bytes.reserve(all, 2 * all.size() + 1);
        fresh_.bytes.reserve(line.path, found.edges.size() - 1);
        fresh_.bytes.reserve(line.moves, model::has_moves ? found.edges.size() - 2 : 0);
        graph_.play(found.edges, line);
        line.value = fresh_.last = found.total;
        fresh_.lines.push_back(std::move(line));
        ++fresh_.count;
        if (safe(found.total)) fresh_.proved = fresh_.count;
    }

    Context* search_ = nullptr;
    explicit_graph<Context> graph_;
    ranking<Context> ranking_;
    listing kept_;   // of the last ranking that came to its end, or went further before memory ran out
    listing fresh_;  // of the one under way
    std::size_t k_ = 1;
    std::uint64_t rank_at_ = 0;  // expansions
    std::uint64_t rankings_ = 0;
    std::uint64_t shown_ = 0;  // the serial of the listing in the result
    phase phase_ = phase::growing;
};

}  // namespace detail

}  // namespace ramify
