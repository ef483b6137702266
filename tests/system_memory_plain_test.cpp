// A search with no memory limit keeps to a share of what is available, and the line in its result counts too.
#include <array>
#include <filesystem>
#include <fstream>

#include "support/drivers.hpp"
#include "support/folder.hpp"
#include "support/process_limits.hpp"

namespace {

// An endless line, on which each state is the closest so far, or the best solution.
struct Farm {
    using value_type = long;
    static constexpr auto sense = ramify::maximise;
    long day = 0;
    std::array<long, 15> barns{};

    void successors(auto&& emit) const { emit({day + 1, barns}, 1); }
    [[nodiscard]] bool goal() const { return barns[0] > 0; }
    [[nodiscard]] long bound() const { return 1'000'000'000 - day; }
};

}  // namespace

TEST_CASE("what is available is the least that the machine and each control group have left") {
    const support::Folder root;
    const auto write = [&](const std::string& name, const std::string& text) {
        std::filesystem::create_directories(std::filesystem::path(root.path + name).parent_path());
        std::ofstream(root.path + name) << text;
    };
    const auto available = [&] { return ramify::detail::available_memory(root.path.c_str()); };
    write("/proc/meminfo", "MemTotal:  900 kB\nMemAvailable:  100 kB\n");
    CHECK(available() == 102'400);

    write("/proc/self/cgroup", "4:memory:/old\n0::/job/step\n");
    write("/sys/fs/cgroup/job/step/memory.max", "max\n");
    write("/sys/fs/cgroup/job/memory.max", "50000\n");
    write("/sys/fs/cgroup/job/memory.current", "30000\n");
    write("/sys/fs/cgroup/job/memory.stat", "active_file 1\ninactive_file 5000\n");
    CHECK(available() == 25'000);

    write("/sys/fs/cgroup/memory/old/memory.limit_in_bytes", "9000\n");
    write("/sys/fs/cgroup/memory/old/memory.usage_in_bytes", "2000\n");
    CHECK(available() == 7000);
}

TEST_CASE("the usable cores are the fewest that a control group allows") {
    const support::Folder root;
    std::filesystem::create_directories(root.path + "/proc/self");
    std::filesystem::create_directories(root.path + "/sys/fs/cgroup/job/step");
    std::filesystem::create_directories(root.path + "/sys/fs/cgroup/cpu/old");
    std::ofstream(root.path + "/proc/self/cgroup") << "3:cpu,cpuacct:/old\n0::/job/step\n";
    std::ofstream(root.path + "/sys/fs/cgroup/job/step/cpu.max") << "max 100000\n";
    std::ofstream(root.path + "/sys/fs/cgroup/cpu/old/cpu.cfs_quota_us") << "-1\n";
    std::ofstream(root.path + "/sys/fs/cgroup/cpu/old/cpu.cfs_period_us") << "100000\n";
    CHECK(ramify::detail::cores_under_quota(64, root.path.c_str()) == 64);
    std::ofstream(root.path + "/sys/fs/cgroup/job/cpu.max") << "250000 100000\n";
    CHECK(ramify::detail::cores_under_quota(64, root.path.c_str()) == 2.5);
    std::ofstream(root.path + "/sys/fs/cgroup/cpu/old/cpu.cfs_quota_us") << "50000\n";
    CHECK(ramify::detail::cores_under_quota(64, root.path.c_str()) == 0.5);
}

TEST_CASE("a line as long as the search still fits, under a limit and without one") {
    if (!support::process_can_be_weighed()) return;
    constexpr std::size_t limit = 64 << 20;
    const auto check = [](auto driver) {
        for (const long goal : {0, 1}) {
            const auto length = [&](const auto& found) {
                CHECK(found.stopped == ramify::stopped::memory_limit);
                return (goal == 1 ? found.path : found.closest.path).size();
            };
            const support::Peak peak;
            CHECK(length(driver(Farm{0, {goal}}, {.memory_limit = limit})) > 50'000);
            CHECK(peak.growth() < limit * 1.1);

            const support::AddressLimit ulimit(limit);
            CHECK(length(driver(Farm{0, {goal}}, ramify::options{})) > 50'000);
        }
    };
    support::with_each(check, ramify::astar, ramify::beam);
}
