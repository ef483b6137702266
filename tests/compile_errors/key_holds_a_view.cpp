// error: a key must own its data
#include <ramify/search/bfs.hpp>
#include <string>

struct State {
    std::string word;
    void successors(auto&& emit) const { emit(State{word + "a"}); }
    bool goal() const { return word.size() == 3; }
    auto key() const { return std::pair{word.size(), std::string_view(word)}; }
};

const auto mistaken = ramify::bfs(State{});
