// The engine of explore, which is a breadth-first search without a goal, and its result.
#pragma once

#include <cstddef>
#include <memory>
#include <numeric>
#include <optional>
#include <ramify/detail/engines/breadth_first.hpp>
#include <ramify/detail/engines/explore/table.hpp>
#include <ramify/result.hpp>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Context>
class explorer;

// Every state that explore reached, with its best value. Copies share one table.
template <class Context>
class state_table {
    using model = typename Context::model_type;
    using user_state = typename model::given_state;
    using states = explorer<Context>;

public:
    using entry = table_entry<model>;
    using iterator = table_iterator<model, explore_store<Context>>;

    // How many states were reached, whatever was kept.
    [[nodiscard]] std::size_t size() const { return size_; }

    // In the order in which they were found.
    [[nodiscard]] iterator begin() const { return size_ == 0 ? iterator() : iterator(kept(keep::values).layers, 0); }
    [[nodiscard]] iterator end() const {
        return size_ == 0 ? iterator() : iterator(kept(keep::values).layers, states_->layers.id_count());
    }

    [[nodiscard]] bool contains(const user_state& s) const { return value(s).has_value(); }

    [[nodiscard]] std::optional<typename model::value> value(const user_state& s) const {
        if (!indexed_ || !*current_) [[unlikely]] {
            if (size_ == 0) return std::nullopt;  // a limit came before the first state
            refuse_look_up();
        }
        return states_->layers.value_of(model::begin_at(s));
    }

    // A best line from a start to the state; empty if it was not reached.
    [[nodiscard]] typename Context::line_type path(const user_state& s) const {
        typename Context::line_type line;
        if (size_ == 0) return line;
        states& all = kept(keep::paths);
        if (!indexed_) refuse_look_up();
        if (const node_id id = all.layers.find(model::begin_at(s)); id != no_node) {
            std::vector<std::uint32_t> choices;
            replay(all.search(), choices_of(all.layers.link_of(id), all.link_of(), choices), line);
        }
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

template <class Table>
struct exploration_with {
    std::vector<std::size_t> layers;  // how many states lie at each number of moves
    Table table;
    ramify::stopped stopped = ramify::stopped::finished;
    ramify::stats stats;
};

template <class Context>
using exploration = exploration_with<state_table<Context>>;

template <class Context>
class explorer : public breadth_first<Context, explore_store<Context>, false> {
    using base = breadth_first<Context, explore_store<Context>, false>;

public:
    using result_type = exploration<Context>;

    keep kept = keep::paths;
    std::vector<std::size_t> loaded_layers;  // the answer that came from a file

    explicit explorer(memory_budget& memory) : base(memory) {}
    explorer(const explorer&) = delete;
    explorer& operator=(const explorer&) = delete;
    ~explorer() { disown_results(); }

    void start(Context& search, const explore_settings& settings) {
        if (is_nan(settings.radius)) fail("the radius is NaN");
        kept = settings.keep;
        base::start(search, settings);
    }

    // Unless only counts are kept, the states live on in the table.
    [[nodiscard]] double seconds_to_free() const { return kept == keep::counts ? base::seconds_to_free() : 0; }

    // The tables that were handed out no longer show what is here.
    void disown_results() {
        if (current_) *current_ = false;
        current_.reset();
    }

    void will_change() { disown_results(); }

    void report(result_type& result, bool started, bool loaded) {
        result.layers.clear();
        result.table = {};
        if (started) {
            this->layers.count_layers(result.layers);
        } else if (loaded && kept == keep::counts) {
            result.layers = loaded_layers;
        } else {
            return;
        }
        if (!current_) current_ = std::make_shared<bool>(true);
        result.table.current_ = current_;
        result.table.states_ = this;
        result.table.size_ = std::accumulate(result.layers.begin(), result.layers.end(), std::size_t{0});
        result.table.keep_ = kept;
        result.table.indexed_ = kept != keep::counts && this->search().rules.duplicates().on;
    }

    static void keep_alive(result_type& result, std::shared_ptr<void> owner) {
        if (result.table.keep_ == keep::counts) return;  // nothing will be looked at, so the memory can go
        result.table.owner_ = std::move(owner);
    }

private:
    std::shared_ptr<bool> current_;
};

}  // namespace ramify::detail
