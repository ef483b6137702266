// How many threads can run at once.
#pragma once

#include <algorithm>
#include <cmath>
#include <ramify/detail/platform/system_file.hpp>
#include <string>

#if defined(__linux__)
#include <sched.h>
#elif !defined(RAMIFY_NO_THREADS)
#include <thread>
#endif

namespace ramify::detail {

// The processor time that control groups allow, in cores, but at most `cores`. `root` is where the files are.
inline double cores_under_quota(double cores, const std::string& root = "") {
    const auto apply = [&](const std::string& quota_file, const std::string& period_file, const char* before_period) {
        const std::optional<double> quota = system_file(quota_file.c_str()).number_after("");
        const std::optional<double> period = system_file(period_file.c_str()).number_after(before_period);
        if (quota && period > 0) cores = std::min(cores, *quota / *period);  // a quota of -1 reads as a huge one
    };
    each_cgroup(root, "0::", "/sys/fs/cgroup",
                [&](const std::string& in) { apply(in + "cpu.max", in + "cpu.max", " "); });
    for (const char* label : {":cpu,cpuacct:", ":cpu:"}) {
        each_cgroup(root, label, "/sys/fs/cgroup/cpu",
                    [&](const std::string& in) { apply(in + "cpu.cfs_quota_us", in + "cpu.cfs_period_us", ""); });
    }
    return cores;
}

#ifndef RAMIFY_NO_THREADS
// The quota is read only once, since a program may begin thousands of searches in a second.
[[gnu::cold]] inline unsigned usable_cores() {
#if defined(__linux__)
    static const double quota = std::ceil(cores_under_quota(CPU_SETSIZE));
    cpu_set_t allowed;
    const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
    return static_cast<unsigned>(std::min<double>(cores, quota));
#else
    return std::thread::hardware_concurrency();
#endif
}
#else
inline unsigned usable_cores() { return 1; }
#endif

}  // namespace ramify::detail
