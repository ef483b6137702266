// How many threads add a round's children to one table, with no lock, and with the outcome that one would have had.
// Each owns a range of hashes, and touches no other part of the table.
//
//   1. Each owner reads its mail in the order of the parts. It refuses a child that the table, or an earlier child,
//      makes needless.
//   2. The accepted children are counted, which gives each its id, and are moved into place.
//   3. Each owner enters its children in the table. A probe that would leave its range waits until all are done.
//
// A table that holds no ids is asked and entered at once, in step 1.
#pragma once

#include <ramify/detail/reflect/key.hpp>
#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/hash_range.hpp>
#include <ramify/detail/storage/id_table.hpp>
#include <ramify/detail/threads/outbox.hpp>
#include <ramify/detail/threads/team.hpp>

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
class alignas(64) roll {
public:
    std::size_t first_id = 0;

    explicit roll(meter& memory) : bits_(memory), before_(memory) {}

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

class handover {
public:
    handover(team& threads, meter& memory) : team_(&threads), memory_(&memory) {}

    // Stores the children of a crew's round. False if making room was interrupted. `into` has:
    //   size(), make_room(count)
    //   prefetch(place), prefetch_rival(place), which says whether there seems to be one
    //   has(context, place, child), outdoes(context, earlier child, later child)
    //   put(id, child), adopt(count)     build an entry past the end, and count those that were built
    //   stays_within(place, hash_range), enter(context, id, place)
    //   holds_ids(); if not, claim(context, place), which enters it and says whether it was new
    template <class Crew, class Table>
    bool store(Crew& round, const Table& into) {
        const std::size_t parts = round.parts().size();
        const auto box_of = [&](std::size_t part) -> const outbox& { return round.parts()[part]->box; };
        std::size_t children = 0;
        for (std::size_t part = 0; part < parts; ++part) children += round.batch(part).size();
        if (!into.make_room(children)) return false;
        set_up(parts, box_of);
        grow_to(rolls_, parts, [&] { return roll(*memory_); });
        for (std::size_t part = 0; part < parts; ++part) rolls_[part].make_room(round.batch(part).size());

        if (into.holds_ids()) {
            team_->each_own([&](std::size_t owner) { judge(round, into, owner); });
        } else {
            enter(
                into, [&](std::size_t owner) { accept_all(owner, parts, box_of); },
                [&](std::size_t owner, entry& each) {
                    each.refused = !into.claim(round.context_of(owner), each.place);
                    desks_[owner].parts[each.part].refused += each.refused;
                });
        }
        put(round, into);
        if (!into.holds_ids()) return true;
        const auto find_ids = [&](std::size_t owner) {
            for (entry& each : desks_[owner].accepted) each.index = rolls_[each.part].id_of(each.index);
        };
        enter(into, find_ids, [&](std::size_t owner, const entry& each) {
            into.enter(round.context_of(owner), each.index, each.place);
        });
        return true;
    }

    // Builds an index again, or the rest of it, as id_table::make_room would.
    template <class HashOf, class Interrupted>
    bool rebuild(id_table& index, std::size_t stored, std::size_t more, HashOf hash_of, Interrupted interrupted) {
        const std::size_t owners = team_->size();
        for (std::size_t first = index.first_missing(stored, more); first < stored;) {
            if (!index.touch_pages(interrupted)) return false;
            const std::size_t count = std::min(stored - first, owners * rebuild_stretch);
            grow_to(own_boxes_, owners, [&] { return outbox(*memory_); });
            team_->each_own([&](std::size_t part) {
                outbox& box = own_boxes_[part];
                box.open(owners, false);
                for (std::size_t id = first + count * part / owners; id < first + count * (part + 1) / owners; ++id) {
                    if (const auto hash = hash_of(static_cast<node_id>(id))) box.post(*hash, id);
                }
            });
            const auto box_of = [&](std::size_t part) -> const outbox& { return own_boxes_[part]; };
            set_up(owners, box_of);
            enter(
                index, [&](std::size_t owner) { accept_all(owner, owners, box_of); },
                [&](std::size_t /*owner*/, const entry& each) { index.insert(each.place, each.index); });
            index.holds_up_to(first += count, stored);
            if (first < stored && interrupted()) return false;
        }
        return true;
    }

private:
    static constexpr std::size_t rebuild_stretch = 1 << 14;

    struct entry {
        std::uint64_t place;
        std::uint32_t index;  // in its part; later, its id
        std::uint32_t part;
        std::uint32_t older;  // 1 + the position of the previous entry in its chain, or 0
        bool entered = false;
        bool refused = false;
    };

    // An owner's scratch: a chained hash table of what it has accepted in this round.
    struct alignas(64) desk {
        struct share {
            std::size_t first;
            std::size_t end;
            std::size_t refused;
        };

        buffer<std::uint32_t> newest;
        buffer<entry> accepted;
        buffer<share> parts;  // of `accepted`
        std::size_t mail = 0;

        explicit desk(meter& memory) : newest(memory), accepted(memory), parts(memory) {}

        void end_part() { parts.add(parts.empty() ? 0 : parts.back().end, accepted.size(), 0U); }
    };

    // Makes room for all the mail, so that no owner fails when another has changed the table.
    template <class BoxOf>
    void set_up(std::size_t parts, BoxOf box_of) {
        if (desks_.size() != team_->size()) desks_.clear();
        grow_to(desks_, team_->size(), [&] { return desk(*memory_); });

        for (std::size_t owner = 0; owner < desks_.size(); ++owner) {
            desk& own = desks_[owner];
            own.mail = 0;
            for (std::size_t part = 0; part < parts; ++part) own.mail += box_of(part).to(owner).size();
            own.accepted.clear();
            own.accepted.make_room(own.mail);
            own.parts.clear();
            own.parts.make_room(parts);
        }
    }

    template <class Crew, class Table>
    void judge(Crew& round, const Table& into, std::size_t owner) {
        desk& own = desks_[owner];
        auto& search = round.context_of(owner);
        own.newest.assign_zeros(std::bit_ceil(2 * own.mail + 1));
        for (std::uint32_t part = 0; part < round.parts().size(); ++part) {
            const auto* batch = round.batch(part).begin();
            const auto fetch = [&](const ticket& next) RAMIFY_INLINE { into.prefetch(next.place); };
            const auto fetch_more = [&](const ticket& next) RAMIFY_INLINE {
                if (into.prefetch_rival(next.place)) prefetch_whole(batch[next.index]);  // else it stays with its maker
            };
            const auto decide = [&](const ticket& next) RAMIFY_INLINE {
                if (into.has(search, next.place, batch[next.index])) return;
                std::uint32_t& newest =
                    own.newest[static_cast<std::size_t>(mix(0, next.place)) & (own.newest.size() - 1)];
                for (std::uint32_t at = newest; at != 0; at = own.accepted[at - 1].older) {
                    const entry& earlier = own.accepted[at - 1];
                    if (earlier.place != next.place) continue;
                    if (into.outdoes(search, round.batch(earlier.part)[earlier.index], batch[next.index])) return;
                }
                own.accepted.add(next.place, next.index, part, newest);
                newest = static_cast<std::uint32_t>(own.accepted.size());
            };
            pipeline(round.parts()[part]->box.to(owner), fetch, fetch_more, decide);
            own.end_part();
        }
    }

    // If moving a child can throw, one thread does it, so that no entry is left half built.
    template <class Crew, class Table>
    void put(Crew& round, const Table& into) {
        std::size_t accepted = 0;
        for (std::size_t part = 0; part < round.parts().size(); ++part) {
            rolls_[part].first_id = into.size() + accepted;
            for (const desk& each : desks_)
                accepted += each.parts[part].end - each.parts[part].first - each.parts[part].refused;
        }
        constexpr bool at_once = std::is_nothrow_move_constructible_v<std::remove_cvref_t<decltype(round.batch(0)[0])>>;
        const auto put_part = [&](std::size_t part) {
            roll& own = rolls_[part];
            own.clear();
            for (const desk& each : desks_) {
                for (std::size_t i = each.parts[part].first; i < each.parts[part].end; ++i) {
                    own.add(each.accepted[i].index, !each.accepted[i].refused);
                }
            }
            own.number([&](std::size_t index, node_id id) {
                into.put(id, round.batch(part)[index]);
                if (!at_once) into.adopt(1);
            });
        };
        if constexpr (at_once) {
            team_->each(round.parts().size(), put_part);
            into.adopt(accepted);
        } else {
            for (std::size_t part = 0; part < round.parts().size(); ++part) put_part(part);
        }
    }

    template <class BoxOf>
    void accept_all(std::size_t owner, std::size_t parts, BoxOf box_of) {
        desk& own = desks_[owner];
        for (std::uint32_t part = 0; part < parts; ++part) {
            for (const ticket& next : box_of(part).to(owner)) own.accepted.add(next.place, next.index, part, 0U);
            own.end_part();
        }
    }

    template <class Table, class Prepare, class Enter>
    void enter(const Table& table, Prepare prepare, Enter enter_one) {
        std::atomic<bool> left_over = false;
        const auto enter_own = [&](std::size_t owner, const hash_range* range) {
            const auto use = [&](entry& next) {
                if (next.entered) return;
                next.entered = range == nullptr || table.stays_within(next.place, *range);
                next.entered ? enter_one(owner, next) : left_over.store(true);
            };
            const std::span<entry> own{desks_[owner].accepted.begin(), desks_[owner].accepted.end()};
            pipeline(own, [&](const entry& next) { table.prefetch(next.place); }, [](const entry& /*next*/) {}, use);
        };
        team_->each_own([&](std::size_t owner) {
            const hash_range range = range_of(owner, desks_.size());
            prepare(owner);
            enter_own(owner, &range);
        });
        for (std::size_t owner = 0; left_over && owner < desks_.size(); ++owner) enter_own(owner, nullptr);
    }

    team* team_;
    meter* memory_;
    std::vector<desk> desks_;
    std::vector<roll> rolls_;
    std::vector<outbox> own_boxes_;  // for rebuilding
};

}  // namespace ramify::detail
