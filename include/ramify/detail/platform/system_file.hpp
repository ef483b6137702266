// The small files in which Linux reports on itself. On other systems they are missing, and so read as empty.
#pragma once

#include <array>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <ramify/detail/platform/requirements.hpp>
#include <string>
#include <string_view>

namespace ramify::detail {

// It allocates nothing, since memory may be short.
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

// Calls visit(folder) for the process's control group and for each above it. `label` comes before the group's path in
// /proc/self/cgroup, and `root` is where all the files are.
template <class Visit>
void each_cgroup(const std::string& root, const char* label, const char* mount, Visit visit) {
    const system_file own((root + "/proc/self/cgroup").c_str());
    for (std::string group(own.after(label).value_or(""));; group.resize(group.rfind('/'))) {
        visit(root + mount + group + '/');
        if (group.find('/') == std::string::npos) return;
    }
}

}  // namespace ramify::detail
