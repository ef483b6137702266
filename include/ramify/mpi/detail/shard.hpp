// One rank's view of a problem. Each state has an owner, which alone stores it, in an ordinary store.
//
// The owner follows from the hash of the state's key or, if the model has rank(), from that index. Each run of as many
// indices as there are shards has one in every shard, starting at a hashed one, so that a pattern in them does no harm.
// A shard knows an index by the number of its run, and so its arrays and bit sets have no gaps:
//
//     index   0 1 2 | 3 4 5 | 6 7 8
//     owner   1 2 0 | 0 1 2 | 2 0 1
//     run       0   |   1   |   2
#pragma once

#include <cstdint>
#include <ramify/detail/model/model.hpp>
#include <ramify/mpi/detail/channel.hpp>
#include <utility>

namespace ramify::detail {

namespace distributed {

// Unless `Indexed`, the hooks rank and unrank are ignored.
template <class Problem, bool Indexed>
struct shard {
    using result_type = typename Problem::result_type;

    Problem whole;
    const channel* ranks;
};

}  // namespace distributed

template <class Problem, bool Indexed>
class model<distributed::shard<Problem, Indexed>> : public model<Problem> {
    using whole = model<Problem>;

public:
    using typename whole::state;

    static constexpr bool sharded = true;
    static constexpr bool has_rank = Indexed && whole::has_rank;
    static constexpr bool beam_in_place = false;  // a child must be a state in order to travel
    static constexpr bool has_preview = false;

    explicit model(distributed::shard<Problem, Indexed> part)
        : whole(std::move(part.whole)), shards_(part.ranks->size()), own_(part.ranks->rank()) {
        if constexpr (has_rank) {
            indices_ = whole::ranks();
            whole::watch_ranks();
        }
    }

    // The hash is mixed once more, so that the states of one shard still spread over the whole of its table.
    [[nodiscard]] distributed::rank_id owner_of_hash(std::uint64_t hash) const {
        return static_cast<distributed::rank_id>((mix(hash, 0xA0761D6478BD642F) >> 32) * shards_ >> 32);
    }

    [[nodiscard]] RAMIFY_INLINE distributed::rank_id owner(const state& s) const {
        if constexpr (has_rank) {
            const std::size_t index = whole::rank(s);
            const std::size_t turned = index % shards_ + owner_of_hash(index / shards_);
            return static_cast<distributed::rank_id>(turned < shards_ ? turned : turned - shards_);
        } else {
            return owner_of_hash(whole::hash(s));
        }
    }
    [[nodiscard]] bool owns(const state& s) const { return owner(s) == own_; }

    [[nodiscard]] std::size_t ranks() const { return indices_ / shards_ + 1; }
    [[nodiscard]] std::size_t rank(const state& s) const { return whole::rank(s) / shards_; }
    template <bool Watched = true>
    [[nodiscard]] std::size_t checked_rank(const state& s, std::size_t /*count*/) const {
        return whole::template checked_rank<Watched>(s, indices_) / shards_;
    }
    [[nodiscard]] state unrank(std::size_t run) const {
        return whole::unrank(run * shards_ + (own_ + shards_ - owner_of_hash(run)) % shards_);
    }

private:
    std::size_t shards_;
    std::size_t own_;
    std::size_t indices_ = 0;
};

}  // namespace ramify::detail
