// A checkpoint never answers for another problem, and no search loses the work that a file holds.
#include <sys/stat.h>

#include <filesystem>
#include <unordered_set>
#include <variant>

#include "support/drivers.hpp"
#include "support/folder.hpp"

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using support::Folder;

// Town n leads to the next, for its toll.
using Tolls = std::vector<int>;

struct Town {
    using value_type = int;
    std::size_t n = 0;

    void successors(const Tolls& tolls, auto&& emit) const { emit(Town{n + 1}, tolls[n]); }
    [[nodiscard]] bool goal(const Tolls& tolls) const { return n == tolls.size(); }
};

auto towns(Tolls tolls = Tolls(1000, 1)) { return ramify::problem(Town{}, std::move(tolls)); }

// The same, with one toll that the library cannot see.
auto hidden_toll(int toll) {
    return towns().successors([toll](Town at, auto& emit) { emit(Town{at.n + 1}, at.n == 600 ? toll : 1); });
}

class Walker {
public:
    Walker(const Tolls& tolls, int at) : tolls_(&tolls), at_(at) {}
    void successors(auto&& emit) const { emit(Walker(*tolls_, at_ + 1)); }
    [[nodiscard]] bool goal() const { return at_ == std::ssize(*tolls_); }
    [[nodiscard]] int key() const { return at_; }

private:
    const Tolls* tolls_;
    int at_;
};

struct Picks {
    std::unordered_set<int> left{1, 2, 3, 4, 5};

    void successors(auto&& emit) const {
        for (const int digit : left) {
            Picks next = *this;
            next.left.erase(digit);
            emit(next);
        }
    }
    [[nodiscard]] bool goal() const { return left.empty(); }
};

// Its range is the same in all states, so it is not saved.
template <class Range>
struct Van {
    int at;
    Range range;

    void successors(auto&& emit) const { emit(Van{at + 1, range}); }
    [[nodiscard]] int key() const { return at; }
    void save(auto& out) const { out(at); }
    void load(auto& in) { in(at); }
};

template <class Range>
auto delivery(Range at_start, Range at_target) {
    return ramify::problem(Van<Range>{0, at_start}, Tolls{}).targets({Van<Range>{9, at_target}});
}

}  // namespace

TEST_CASE("a change anywhere in the instance is another problem") {
    const Folder folder;
    ramify::bfs(towns(), {.checkpoint = folder.file});
    CHECK(ramify::bfs(towns(), {.node_limit = 0, .checkpoint = folder.file}).value == 1000);
    Tolls edited(1000, 1);
    edited[900] = 2;
    CHECK_ERROR(ramify::bfs(towns(edited), {.checkpoint = folder.file}), "its instance differs");
}

TEST_CASE("a change anywhere in a start or a target is another problem") {
    const Folder folder;
    ramify::bfs(delivery(1, 1), {.checkpoint = folder.file});
    CHECK(ramify::bfs(delivery(1, 1), {.node_limit = 0, .checkpoint = folder.file}).value == 9);
    CHECK_ERROR(ramify::bfs(delivery(2, 1), {.checkpoint = folder.file}), "a start or target");
    CHECK_ERROR(ramify::bfs(delivery(1, 2), {.checkpoint = folder.file}), "a start or target");
    CHECK_ERROR(ramify::bfs(delivery<std::variant<int, char>>(1, 1), {.checkpoint = folder.file}), "needs an identity");
}

TEST_CASE("data that cannot be seen needs an identity, and a saved solution must keep its value") {
    const Folder folder;
    CHECK_ERROR(ramify::bfs(hidden_toll(5), {.checkpoint = folder.file}), "needs an identity");
    CHECK_ERROR(ramify::bfs(Picks{}, {.checkpoint = folder.file}), "needs an identity");
    CHECK(fs::is_empty(folder.path));

    const ramify::options named{.checkpoint = {folder.file, 5min, "tolls"}};
    CHECK(ramify::bfs(hidden_toll(5), named).value == 1004);
    CHECK_ERROR(ramify::bfs(hidden_toll(4), named), "solution does not hold");
    CHECK_ERROR(ramify::bfs(hidden_toll(6), named), "solution does not hold");
}

TEST_CASE("a state that would not come back as it was is refused before any work") {
    const Folder folder;
    const Tolls tolls(1000);
    const ramify::options named{.checkpoint = {folder.file, 5min, "v1"}};
    CHECK_ERROR(ramify::bfs(Walker(tolls, 0), named), "holds a pointer");
    CHECK_ERROR(ramify::bfs(Picks{}, named), "unordered container");
    CHECK(fs::is_empty(folder.path));
}

TEST_CASE("a search does not replace work that it has not loaded") {
    const Folder folder;
    const ramify::options a_little{.node_limit = 10, .checkpoint = folder.file};
    auto search = ramify::search(ramify::bfs, towns());
    search.run(a_little);
    search.run(a_little);
    CHECK(ramify::bfs(towns(), {.node_limit = 500, .checkpoint = folder.file}).stats.expanded == 520);
    CHECK_ERROR(search.run(a_little), "has not loaded");
    CHECK(ramify::bfs(towns(), a_little).stats.expanded == 530);
}

TEST_CASE("a name is locked for the run, also under a link") {
    const Folder folder;
    const std::string link = folder.path + "/link";
    fs::create_symlink("run.ckpt", link);
    std::string second;
    ramify::bfs(towns(), {.checkpoint = link}, [&](const auto& /*found*/) {
        second = support::error_of([&] { return ramify::bfs(towns(), {.checkpoint = folder.file}); });
    });
    CHECK(second.ends_with("is in use by another search"));
    CHECK(fs::is_symlink(link));
    CHECK(ramify::bfs(towns(), {.node_limit = 0, .checkpoint = folder.file}).value == 1000);
}

TEST_CASE("a lock that cannot be written still locks") {
    const Folder folder;
    fs::create_directory(folder.file + ".lock");  // Not even root can open this for writing.
    ramify::detail::file_lock held;
    held.take(folder.file);
    CHECK_ERROR(ramify::bfs(towns(), {.checkpoint = folder.file}), "is in use by another search");
}

TEST_CASE("a file keeps its mode") {
    const Folder folder;
    const ramify::options a_little{.node_limit = 10, .checkpoint = folder.file};
    const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
    umask(022);
    ramify::bfs(towns(), a_little);
    fs::permissions(folder.file, own);
    ramify::bfs(towns(), a_little);
    CHECK((fs::status(folder.file).permissions() == own));
}
