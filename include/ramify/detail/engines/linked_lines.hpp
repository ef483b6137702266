// The lines of an engine whose store keeps a link for each state.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ramify/detail/model/replay.hpp>
#include <vector>

namespace ramify::detail {

template <class Context, class Store>
class linked_lines {
public:
    [[nodiscard]] Context& search() const { return *search_; }

    [[nodiscard]] auto link_of() const {
        return [this](node_id id) { return store_->link_of(id); };
    }
    [[nodiscard]] std::size_t length(line_kind kind) const {
        return length_of(search_->incumbent.ends[kind].from, link_of());
    }
    void play(line_kind kind, line_visitor<Context>& visit) { play_to(search_->incumbent.ends[kind].from, visit); }
    void play_latest(line_visitor<Context>& visit) {
        if (store_->link_count() > 0) play_to(store_->link_of(store_->link_count() - 1), visit);
    }
    [[nodiscard]] double seconds_to_free() const { return store_->seconds_to_free(); }

protected:
    explicit linked_lines(const Store* store) : store_(store) {}

    Context* search_ = nullptr;

private:
    void play_to(link last, line_visitor<Context>& visit) {
        play_choices(*search_, choices_of(last, link_of(), choices_), visit);
    }

    const Store* store_;
    std::vector<std::uint32_t> choices_;
};

}  // namespace ramify::detail
