// What the operating system says about memory. It needs Linux; elsewhere it knows nothing.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <ramify/detail/reflect/floating.hpp>
#include <string>
#include <string_view>

#ifdef __linux__
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace ramify::detail {

// One of the small files in which Linux reports on itself. It allocates nothing, since memory may be short.
class system_file {
public:
    explicit system_file(const char* path) {
        if (std::FILE* file = std::fopen(path, "r")) {
            size_ = std::fread(text_.data(), 1, text_.size() - 1, file);
            static_cast<void>(std::fclose(file));
        }
    }

    // The rest of the first line that has this label in it.
    [[nodiscard]] std::optional<std::string_view> after(std::string_view label) const {
        const std::string_view text(text_.data(), size_);
        const std::size_t at = text.find(label);
        if (at == std::string_view::npos) return std::nullopt;
        const std::string_view rest = text.substr(at + label.size());
        return rest.substr(0, rest.find('\n'));
    }

    [[nodiscard]] std::optional<double> number_after(std::string_view label) const {
        const std::optional<std::string_view> rest = after(label);
        char* end = nullptr;
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the last byte of text_ stays zero
        const auto number = rest ? std::strtoull(rest->data(), &end, 10) : 0;
        return rest && end != rest->data() ? std::optional(static_cast<double>(number)) : std::nullopt;
    }

private:
    std::array<char, 4096> text_{};
    std::size_t size_ = 0;
};

// In bytes.
struct process_size {
    double mapped = 0;    // address space
    double data = 0;      // the part of that which `ulimit -d` counts
    double resident = 0;  // without files, such as the program itself

    static process_size now() {
        const system_file status("/proc/self/status");
        const auto bytes = [&](std::string_view label) { return 1024 * status.number_after(label).value_or(0); };
        return {bytes("VmSize:"), bytes("VmData:"), bytes("RssAnon:")};
    }

    // What `ulimit -v` and `ulimit -d` leave a process of this size.
    [[nodiscard]] double room_under_ulimit() const {
        double room = unbounded;
#ifdef __linux__
        for (const auto& [resource, used] : {std::pair{RLIMIT_AS, mapped}, {RLIMIT_DATA, data}}) {
            if (rlimit most{}; getrlimit(resource, &most) == 0 && most.rlim_cur != RLIM_INFINITY) {
                room = std::min(room, static_cast<double>(most.rlim_cur) - used);
            }
        }
#endif
        return room;
    }
};

// The names of a control group's files, which differ between its two versions.
struct cgroup_names {
    const char* label;  // in /proc/self/cgroup, before the path of the group
    const char* mount;
    const char* limit;
    const char* usage;
    const char* cache;  // in memory.stat: files that the system would drop before it kills
};

// The least that the process's control group, or any above it, has left.
inline double room_in_cgroups(const std::string& root, const cgroup_names& names) {
    const system_file own((root + "/proc/self/cgroup").c_str());
    double room = unbounded;
    for (std::string group(own.after(names.label).value_or(""));; group.resize(group.rfind('/'))) {
        const auto read = [&](const char* file, std::string_view label) {
            return system_file((root + names.mount + group + '/' + file).c_str()).number_after(label);
        };
        if (const std::optional<double> limit = read(names.limit, "")) {
            const double used = read(names.usage, "").value_or(0) - read("memory.stat", names.cache).value_or(0);
            room = std::min(room, *limit - used);
        }
        if (group.find('/') == std::string::npos) return room;
    }
}

// How many more bytes the process can have before it is refused them or killed. `root` is where the files are.
[[gnu::cold]] inline double available_memory(const std::string& root = "") {
    double room = process_size::now().room_under_ulimit();
    if (const auto free = system_file((root + "/proc/meminfo").c_str()).number_after("MemAvailable:")) {
        room = std::min(room, 1024 * *free);
    }
    constexpr cgroup_names version_1{":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                     "memory.usage_in_bytes", "total_inactive_file "};
    constexpr cgroup_names version_2{"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "};
    return std::max(0.0, std::min({room, room_in_cgroups(root, version_1), room_in_cgroups(root, version_2)}));
}

// Whether a word is the address of memory that this process is using. Small words are taken for numbers.
inline bool is_address([[maybe_unused]] std::uintptr_t word) {
#ifdef __linux__
    const auto page = static_cast<std::uintptr_t>(getpagesize());
    unsigned char resident = 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return word > UINT32_MAX && mincore(reinterpret_cast<void*>(word / page * page), 1, &resident) == 0 &&
           resident != 0;
#else
    return false;
#endif
}

}  // namespace ramify::detail
