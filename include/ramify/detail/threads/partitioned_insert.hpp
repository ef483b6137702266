// Adds a round's children to one table on many threads, with no lock, and with the outcome that one would have had.
// Each thread owns a range of hashes, and touches no other part of the table.
//
//   1. Each owner reads what was sent to it in the order of the parts. It refuses a child that the table, or an
//      earlier child, makes needless.
//   2. The accepted children are counted, which gives each its id, and are moved into place.
//   3. Each owner enters its children in the table. A probe that would leave its range waits until all are done.
//
// In a table that holds no ids, step 1 both looks a child up and enters it.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/hash_chains.hpp>
#include <ramify/detail/containers/hash_range.hpp>
#include <ramify/detail/containers/id_table.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <ramify/detail/threads/send_buffers.hpp>
#include <ramify/detail/threads/thread_pool.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace ramify::detail {

// Which children of a part were accepted, and so what their ids are.
class alignas(64) accepted_set {
public:
    std::size_t first_id = 0;

    explicit accepted_set(memory_budget& memory) : bits_(memory), before_(memory) {}

    void make_room(std::size_t children) {
        words_ = children / 64 + 1;
        bits_.fill_to(words_);
        before_.fill_to(words_);
    }
    void clear() { std::fill_n(bits_.begin(), words_, 0); }
    void add(std::uint32_t index, bool accepted) { bits_[index / 64] |= std::uint64_t{accepted} << index % 64; }

    // Calls visit(index, id), in order.
    template <class Visit>
    void number(Visit visit) {
        auto id = static_cast<node_id>(first_id);
        for (std::size_t word = 0; word < words_; ++word) {
            before_[word] = id;
            for (std::uint64_t left = bits_[word]; left != 0; left &= left - 1) {
                visit(64 * word + static_cast<unsigned>(std::countr_zero(left)), id++);
            }
        }
    }

    [[nodiscard]] node_id id_of(std::uint32_t index) const {
        const std::uint64_t earlier = bits_[index / 64] & ((std::uint64_t{1} << index % 64) - 1);
        return before_[index / 64] + static_cast<node_id>(std::popcount(earlier));
    }

private:
    buffer<std::uint64_t> bits_;
    buffer<node_id> before_;
    std::size_t words_ = 0;
};

class partitioned_insert {
public:
    partitioned_insert(thread_pool& threads, memory_budget& memory) : pool_(&threads), memory_(&memory) {}

    // Stores the children of a round. Making room can be interrupted. For `into`, see partitioned_tables.hpp:
    //   size(), make_room_but_for_index(count), which returns the id_table if there is one, indexed_hash(id)
    //   prefetch(code), prefetch_match(code), which says whether there seems to be one
    //   covers(context, code, child), replaces(context, earlier child, later child)
    //   put(id, child), count_built(count)     build an entry past the end, and count those that were built
    //   stays_within(code, hash_range), enter(context, id, code)
    //   holds_ids(); if not, claim(context, code), which enters it and says whether it was new
    template <class Round, class Table>
    void store(Round& round, const Table& into) {
        const std::size_t parts = round.parts().size();
        const auto sent_by = [&](std::size_t part) -> const send_buffers& { return round.parts()[part]->sent; };
        std::size_t children = 0;
        for (std::size_t part = 0; part < parts; ++part) children += round.batch(part).size();
        if (children == 0) return;
        make_room(into, children);
        set_up(parts, sent_by);
        grow_to(accepted_, parts, [&] { return accepted_set(*memory_); });
        for (std::size_t part = 0; part < parts; ++part) accepted_[part].make_room(round.batch(part).size());

        if (into.holds_ids()) {
            pool_->each_own([&](std::size_t owner) { decide_all(round, into, owner); });
        } else {
            enter(
                into, [&](std::size_t owner) { accept_all(owner, parts, sent_by); },
                [&](std::size_t owner, entry& each) {
                    each.refused = !into.claim(round.context_of(owner), each.code);
                    owners_[owner].parts[each.part].refused += each.refused;
                });
        }
        put(round, into);
        if (!into.holds_ids()) return;
        const auto find_ids = [&](std::size_t owner) {
            for (entry& each : owners_[owner].accepted) each.index = accepted_[each.part].id_of(each.index);
        };
        enter(into, find_ids, [&](std::size_t owner, const entry& each) {
            into.enter(round.context_of(owner), each.index, each.code);
        });
    }

    // Like id_table::make_room, but it rebuilds the index, or the rest of it, on all threads.
    template <class Table>
    void make_room(const Table& into, std::size_t more) {
        id_table* const table = into.make_room_but_for_index(more);
        if (table == nullptr) return;
        id_table& index = *table;
        const std::size_t stored = into.size();
        const std::size_t owners = pool_->size();
        for (std::size_t first = index.first_missing(stored, more); first < stored;) {
            index.touch_pages();
            const std::size_t count = std::min(stored - first, owners * rebuild_stretch);
            grow_to(own_buffers_, owners, [&] { return send_buffers(*memory_); });
            pool_->each_own([&](std::size_t part) {
                send_buffers& sent = own_buffers_[part];
                sent.open(owners, false);
                for (std::size_t id = first + count * part / owners; id < first + count * (part + 1) / owners; ++id) {
                    if (const auto hash = into.indexed_hash(static_cast<node_id>(id))) sent.send(*hash, id);
                }
            });
            const auto sent_by = [&](std::size_t part) -> const send_buffers& { return own_buffers_[part]; };
            set_up(owners, sent_by);
            enter(
                index, [&](std::size_t owner) { accept_all(owner, owners, sent_by); },
                [&](std::size_t /*owner*/, const entry& each) { index.insert(each.code, each.index); });
            index.holds_up_to(first += count, stored);
            if (first < stored) allow_interruption();
        }
    }

private:
    static constexpr std::size_t rebuild_stretch = 1 << 14;

    struct entry {
        std::uint64_t code;
        std::uint32_t index;  // in its part; later, its id
        std::uint32_t part;
        bool entered = false;
        bool refused = false;
    };

    // What an owner has accepted in this round.
    struct alignas(64) owner_state {
        struct share {
            std::size_t first;
            std::size_t end;
            std::size_t refused;
        };

        hash_chains index;  // of `accepted`
        buffer<entry> accepted;
        buffer<share> parts;  // of `accepted`
        std::size_t received = 0;

        explicit owner_state(memory_budget& memory) : index(memory), accepted(memory), parts(memory) {}

        void end_part() { parts.add(parts.empty() ? 0 : parts.back().end, accepted.size(), 0U); }
    };

    // Makes room for all that was sent, so that no owner fails when another has changed the table.
    template <class SentBy>
    void set_up(std::size_t parts, SentBy sent_by) {
        if (owners_.size() != pool_->size()) owners_.clear();
        grow_to(owners_, pool_->size(), [&] { return owner_state(*memory_); });

        for (std::size_t owner = 0; owner < owners_.size(); ++owner) {
            owner_state& own = owners_[owner];
            own.received = 0;
            for (std::size_t part = 0; part < parts; ++part) own.received += sent_by(part).to(owner).size();
            own.accepted.clear();
            own.accepted.make_room(own.received);
            own.parts.clear();
            own.parts.make_room(parts);
        }
    }

    template <class Round, class Table>
    void decide_all(Round& round, const Table& into, std::size_t owner) {
        owner_state& own = owners_[owner];
        auto& search = round.context_of(owner);
        own.index.reset(own.received);
        for (std::uint32_t part = 0; part < round.parts().size(); ++part) {
            const auto* batch = round.batch(part).begin();
            const auto fetch = [&](const child_reference& next) RAMIFY_INLINE { into.prefetch(next.code); };
            const auto fetch_more = [&](const child_reference& next) RAMIFY_INLINE {
                // A child with no match is not read, and can stay in the cache of the thread that made it.
                if (into.prefetch_match(next.code)) prefetch_whole(batch[next.index]);
            };
            const auto decide = [&](const child_reference& next) RAMIFY_INLINE {
                if (into.covers(search, next.code, batch[next.index])) return;
                const auto replaces_it = [&](std::uint32_t at) {
                    return into.replaces(search, round.batch(own.accepted[at].part)[own.accepted[at].index],
                                         batch[next.index]);
                };
                if (own.index.any(hash_of(next.code), replaces_it)) return;
                own.accepted.add(next.code, next.index, part);
                own.index.push(hash_of(next.code));
            };
            pipeline(round.parts()[part]->sent.to(owner), fetch, fetch_more, decide);
            own.end_part();
        }
    }

    // If moving a child can throw, one thread does it, so that no entry is left half built.
    template <class Round, class Table>
    void put(Round& round, const Table& into) {
        std::size_t accepted = 0;
        for (std::size_t part = 0; part < round.parts().size(); ++part) {
            accepted_[part].first_id = into.size() + accepted;
            for (const owner_state& each : owners_)
                accepted += each.parts[part].end - each.parts[part].first - each.parts[part].refused;
        }
        constexpr bool at_once = std::is_nothrow_move_constructible_v<std::remove_cvref_t<decltype(round.batch(0)[0])>>;
        const auto put_part = [&](std::size_t part) {
            accepted_set& own = accepted_[part];
            own.clear();
            for (const owner_state& each : owners_) {
                for (std::size_t i = each.parts[part].first; i < each.parts[part].end; ++i) {
                    own.add(each.accepted[i].index, !each.accepted[i].refused);
                }
            }
            own.number([&](std::size_t index, node_id id) {
                into.put(id, round.batch(part)[index]);
                if (!at_once) into.count_built(1);
            });
        };
        if constexpr (at_once) {
            pool_->for_each(round.parts().size(), put_part);
            into.count_built(accepted);
        } else {
            for (std::size_t part = 0; part < round.parts().size(); ++part) put_part(part);
        }
    }

    template <class SentBy>
    void accept_all(std::size_t owner, std::size_t parts, SentBy sent_by) {
        owner_state& own = owners_[owner];
        for (std::uint32_t part = 0; part < parts; ++part) {
            for (const child_reference& next : sent_by(part).to(owner)) own.accepted.add(next.code, next.index, part);
            own.end_part();
        }
    }

    template <class Table, class Prepare, class Enter>
    void enter(const Table& table, Prepare prepare, Enter enter_one) {
        std::atomic<bool> left_over = false;
        const auto enter_own = [&](std::size_t owner, const hash_range* range) {
            const auto use = [&](entry& next) {
                if (next.entered) return;
                next.entered = range == nullptr || table.stays_within(next.code, *range);
                next.entered ? enter_one(owner, next) : left_over.store(true);
            };
            const std::span<entry> own{owners_[owner].accepted.begin(), owners_[owner].accepted.end()};
            pipeline(own, [&](const entry& next) { table.prefetch(next.code); }, [](const entry& /*next*/) {}, use);
        };
        pool_->each_own([&](std::size_t owner) {
            const hash_range range = range_of(owner, owners_.size());
            prepare(owner);
            enter_own(owner, &range);
        });
        for (std::size_t owner = 0; left_over && owner < owners_.size(); ++owner) enter_own(owner, nullptr);
    }

    thread_pool* pool_;
    memory_budget* memory_;
    std::vector<owner_state> owners_;
    std::vector<accepted_set> accepted_;
    std::vector<send_buffers> own_buffers_;  // for rebuilding
};

}  // namespace ramify::detail
