// The state that drivers see as bytes and back, for checkpoints and MPI.
#pragma once

#include <ramify/detail/model/model.hpp>
#include <ramify/detail/reflect/reader.hpp>
#include <ramify/detail/reflect/savable.hpp>
#include <ramify/detail/reflect/writer.hpp>

#include <concepts>

namespace ramify::detail {

template <class Model>
inline constexpr bool can_save = (Model::has_save || Savable<typename Model::given_state>) &&
                                 (!Model::move_only || std::default_initializable<typename Model::given_state>) &&
                                 (Model::rule_facts::memory == history::none || Readable<typename Model::move>);

template <class Model>
inline constexpr bool saved_as_bytes =
    !Model::has_save && std::same_as<typename Model::state, typename Model::user_state> &&
    SavedAsBytes<typename Model::user_state>;

template <class Model, class Out>
void save_user_state(const Model& model, Out& out, const typename Model::given_state& s) {
    if constexpr (Model::has_save) {
        model.caller().template call<save_hook>(s, out);
    } else {
        out(s);
    }
}

// What a state is read into: a copy of the start where there can be one, since a state needs no default constructor.
template <class Model>
typename Model::given_state blank_state([[maybe_unused]] const Model& model) {
    if constexpr (Model::move_only) {
        return {};
    } else {
        return model.start_state();
    }
}

template <class Model>
typename Model::user_state load_user_state(const Model& model, reader& in) {
    using user_state = typename Model::user_state;
    if constexpr (!Model::has_save && SavedAsBytes<user_state>) {
        return in.read<user_state>();
    } else {
        auto s = blank_state(model);
        if constexpr (Model::has_save) {
            model.caller().template call<load_hook>(s, in);
        } else {
            in(s);
        }
        return s;
    }
}

template <class Model, class Out>
void save_state(const Model& model, Out& out, const typename Model::state& s) {
    save_user_state(model, out, Model::view(s));
    if constexpr (Model::rule_facts::memory != history::none) {
        out(static_cast<bool>(s.last));
        if (!s.last) return;
        out(*s.last);
        if constexpr (Model::rule_facts::memory == history::state) save_user_state(model, out, s.previous.value());
    }
}

template <class Model>
typename Model::state load_state(const Model& model, reader& in) {
    auto s = Model::begin_at(load_user_state(model, in));
    if constexpr (Model::rule_facts::memory != history::none) {
        if (!in.read<bool>()) return s;
        s.last = in.read<typename Model::move>();
        if constexpr (Model::rule_facts::memory == history::state) s.previous = load_user_state(model, in);
    }
    return s;
}

}  // namespace ramify::detail
