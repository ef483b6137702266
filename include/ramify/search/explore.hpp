#pragma once

#include <ramify/detail/checkpoint/explore.hpp>
#include <ramify/detail/checkpoint/keeper.hpp>
#include <ramify/detail/driver.hpp>
#include <ramify/detail/explore/flood.hpp>
#include <ramify/detail/explore/flood_crew.hpp>
#include <ramify/detail/explore/sweep.hpp>
#include <ramify/detail/explore/table_parts.hpp>
#include <ramify/result.hpp>
#include <ramify/settings.hpp>

#include <cmath>
#include <cstddef>
#include <iterator>
#include <memory>
#include <numeric>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace ramify {

namespace detail {

template <class Context>
class explorer;

template <class Context>
using explored_states = std::conditional_t<Context::model_type::valued || Context::model_type::has_dominance,
                                           sweep<Context>, flood<Context>>;

// Every state that explore reached, with its best value. Copies share one table.
template <class Context>
class state_table {
    using model = typename Context::model_type;
    using user_state = typename model::given_state;
    using states = explored_states<Context>;

public:
    using entry = table_entry<model>;
    using iterator = table_iterator<model, states>;

    // How many states were reached, whatever was kept.
    [[nodiscard]] std::size_t size() const { return size_; }

    // In the order in which they were found.
    [[nodiscard]] iterator begin() const { return size_ == 0 ? iterator() : iterator(kept(keep::values), 0); }
    [[nodiscard]] iterator end() const {
        return size_ == 0 ? iterator() : iterator(kept(keep::values), states_->id_count());
    }

    [[nodiscard]] bool contains(const user_state& s) const { return value(s).has_value(); }

    [[nodiscard]] std::optional<typename model::value> value(const user_state& s) const {
        if (!indexed_ || !*current_) [[unlikely]] {
            if (size_ == 0) return std::nullopt;  // a limit came before the first state
            refuse_look_up();
        }
        return states_->value_of(model::begin_at(s));
    }

    // A best line from a start to the state; empty if it was not reached.
    [[nodiscard]] typename Context::line_type path(const user_state& s) const {
        typename Context::line_type line;
        if (size_ == 0) return line;
        states& all = kept(keep::paths);
        if (!indexed_) refuse_look_up();
        if (const node_id id = all.find(model::begin_at(s)); id != no_node) all.trace(id, line);
        return line;
    }

private:
    friend class explorer<Context>;

    [[nodiscard]] states& kept(keep needed) const {
        require_kept(keep_, needed);
        if (!*current_) fail("the search that made this table has since been run further, reset or destroyed");
        return *states_;
    }

    [[noreturn, gnu::cold]] void refuse_look_up() const {
        static_cast<void>(kept(keep::values));
        fail(no_look_up);
    }

    states* states_ = nullptr;
    std::shared_ptr<void> owner_;          // empty while a ramify::search owns the states
    std::shared_ptr<const bool> current_;  // false once the states are no longer those that this table showed
    std::size_t size_ = 0;
    keep keep_ = keep::counts;
    bool indexed_ = false;
};

template <class Context>
struct exploration {
    std::vector<std::size_t> layers;  // how many states lie at each number of moves
    state_table<Context> table;
    ramify::stopped stopped = ramify::stopped::finished;
    ramify::stats stats;
};

template <class Context>
class explorer {
public:
    using result_type = exploration<Context>;

    explicit explorer(meter& memory) : states_(memory) {}
    explorer(const explorer&) = delete;
    explorer& operator=(const explorer&) = delete;
    ~explorer() { disown_results(); }

    void disown_results() {
        if (current_) *current_ = false;
        current_.reset();
    }

    void start(Context& search, const explore_settings& settings) {
        if (is_nan(settings.radius)) fail("the radius is NaN");
        keep_ = settings.keep;
        merging_ = search.rules.duplicates().on;
        states_.start(search, settings);
    }

    void hire() { states_.hire(); }
    bool advance() {
        disown_results();
        return states_.advance();
    }

    void play_latest(line_visitor<Context>& visit) { states_.play_latest(visit); }

    // Unless only counts are kept, the states live on in the table.
    [[nodiscard]] double seconds_to_free() const { return keep_ == keep::counts ? states_.seconds_to_free() : 0; }

    void report(result_type& result, bool started, bool recalled) {
        result.layers.clear();
        result.table = {};
        if (started) {
            states_.count_layers(result.layers);
        } else if (recalled && keep_ == keep::counts) {
            result.layers = recalled_layers_;
        } else {
            return;
        }
        if (!current_) current_ = std::make_shared<bool>(true);
        result.table.current_ = current_;
        result.table.states_ = &states_;
        result.table.size_ = std::accumulate(result.layers.begin(), result.layers.end(), std::size_t{0});
        result.table.keep_ = keep_;
        result.table.indexed_ = merging_ && keep_ != keep::counts;
    }

    static void keep_alive(result_type& result, std::shared_ptr<void> owner) {
        if (result.table.keep_ == keep::counts) return;  // nothing will be looked at, so the memory can go
        result.table.owner_ = std::move(owner);
    }

private:
    template <class>
    friend struct stored;

    explored_states<Context> states_;
    std::vector<std::size_t> recalled_layers_;  // from a checkpoint
    std::shared_ptr<bool> current_;
    keep keep_ = keep::paths;
    bool merging_ = true;
};

struct explore_spec : checkpointed {
    static constexpr std::string_view name = "explore";
    static constexpr bool lists_states = true;
    using settings = explore_settings;
    template <class Context>
    using engine = explorer<Context>;

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        return {};
    }
};

}  // namespace detail

// Everything that can be reached: layer sizes, and a table to query or iterate. It ignores goals and bounds,
// and applies only the rules that are named in `with`.
inline constexpr detail::driver<detail::explore_spec> explore;

// What explore returns for a problem or a bare state.
template <class Problem>
using exploration_for = detail::exploration<detail::context<detail::problem_t<Problem>>>;

}  // namespace ramify
