// Values, links and states in a checkpoint. Each call writes its argument or reads into it.
#pragma once

#include <ramify/detail/checkpoint/file.hpp>
#include <ramify/detail/model/objective.hpp>
#include <ramify/detail/model/replay.hpp>
#include <ramify/detail/model/saving.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

namespace ramify::detail {

class archive : public checkpoint_file {
public:
    using checkpoint_file::checkpoint_file;

    static constexpr std::uint64_t newest_version = 2;

    std::uint64_t version = newest_version;
    bool had_incumbent = false;  // the file is of version 1, and gave as an incumbent what is now the cutoff
    bool sharded = false;        // links may lead into other files
    std::uint32_t start_count = 0;

    template <class... Things>
    void operator()(Things&... things) {
        (pass(things), ...);
    }

    // An unsigned number that cannot be above `most`.
    template <std::unsigned_integral T>
    void up_to(T& n, std::uint64_t most) {
        n = static_cast<T>(number(n, most));
    }

    bool flag(bool given) { return number(given, 1) != 0; }

    // How many things follow, each of a byte or more.
    std::size_t count(std::size_t given) { return static_cast<std::size_t>(number(given, loading() ? left() : any)); }

    // A parent is one of the first `parents` nodes, so links cannot go round in a circle.
    [[gnu::noinline]] link link_to(link given, node_id parents) {
        const auto parent = static_cast<node_id>(number(given.parent + 1, sharded ? no_node : parents) - 1);
        const auto ordinal = static_cast<std::uint32_t>(number(given.ordinal, no_node));
        require(parent != no_node || ordinal < start_count);
        return {parent, ordinal};
    }

    template <class Model>
    void save_state(const Model& model, const typename Model::state& s) {
        if constexpr (saved_as_bytes<Model>) {
            bytes(const_cast<typename Model::state*>(std::addressof(s)), sizeof s);
        } else {
            save_record([&](writer& out) { detail::save_state(model, out, s); });
        }
    }

    template <class Model>
    typename Model::state load_state(const Model& model) {
        if constexpr (saved_as_bytes<Model>) {
            std::array<std::byte, sizeof(typename Model::state)> raw{};
            bytes(raw.data(), raw.size());
            return reader(raw).read<typename Model::state>();
        } else {
            return load_record([&](reader& in) { return detail::load_state(model, in); });
        }
    }

    // For a key or a move, which may have no default constructor.
    void save(const auto& thing) {
        save_record([&](writer& out) { out(thing); });
    }
    template <class T>
    T load() {
        return load_record([](reader& in) { return in.read<T>(); });
    }

private:
    void save_record(auto write) {
        record_.clear();
        writer out(record_);
        write(out);
        count(record_.size());
        bytes(record_.data(), record_.size());
    }

    auto load_record(auto read) {
        record_.resize(count(0));
        bytes(record_.data(), record_.size());
        reader in(record_);
        auto thing = read(in);
        if (in.left() > 0) fail("is damaged, or load() does not read all that save() wrote");
        return thing;
    }

    // The lowest bit is the sign, so that small negative numbers are short too.
    [[gnu::noinline]] std::int64_t signed_number(std::int64_t given) {
        const std::uint64_t folded = number(static_cast<std::uint64_t>(given) << 1 ^ (given < 0 ? any : 0));
        return static_cast<std::int64_t>(folded >> 1 ^ ((folded & 1) != 0 ? any : 0));
    }

    template <class T>
    void pass(T& thing) {
        if constexpr (std::floating_point<T>) {
            bytes(&thing, sizeof thing);
            require(!is_nan(thing));
        } else if constexpr (std::integral<T> && sizeof(T) <= 8) {
            thing = std::is_signed_v<T> ? static_cast<T>(signed_number(static_cast<std::int64_t>(thing)))
                                        : static_cast<T>(number(static_cast<std::uint64_t>(thing)));
        } else if (loading()) {
            thing = load<T>();
        } else {
            save(thing);
        }
    }

    template <int Tag>
    void pass(nothing<Tag>& /*unused*/) {}

    template <class T>
    [[gnu::cold, gnu::noinline]] void pass(std::optional<T>& thing) {
        if (!flag(thing.has_value())) return thing.reset();
        if (!thing) thing.emplace();
        pass(*thing);
    }

    template <class V, sense Sense>
    [[gnu::cold, gnu::noinline]] void pass(best_of<V, Sense>& best) {
        V value = *best;
        const bool any_value = flag(static_cast<bool>(best));
        if (any_value) pass(value);
        best = {};
        if (any_value) best.add(value);
    }

    std::vector<std::byte> record_;
};

}  // namespace ramify::detail
