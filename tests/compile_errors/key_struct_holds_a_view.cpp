// error: a key must own its data
#include <ramify/search/bfs.hpp>
#include <string>

struct State {
    struct Key {
        std::string_view word;
        int turn;
    };
    std::string word;
    void successors(auto&& emit) const { emit(State{word + "a"}); }
    bool goal() const { return word.size() == 3; }
    Key key() const { return {word, 0}; }
};

const auto mistaken = ramify::bfs(State{});
