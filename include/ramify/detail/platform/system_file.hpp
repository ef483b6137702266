// The small files in which Linux reports on itself. On other systems they are missing, and so read as empty.
#pragma once

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <ramify/detail/platform/requirements.hpp>
#include <string_view>

namespace ramify::detail {

// It allocates nothing, since memory may be short.
class system_file {
public:
    // The path is all these parts together.
    [[gnu::cold, gnu::noinline]] system_file(const char* root, const char* mount, const char* group = "",
                                             const char* name = "") {
        std::array<char, 4096> path{};
        if (std::snprintf(path.data(), path.size(), "%s%s%s%s", root, mount, group, name) < 0) return;
        if (std::FILE* file = std::fopen(path.data(), "r")) {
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

    [[nodiscard, gnu::cold, gnu::noinline]] std::optional<double> number_after(std::string_view label) const {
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

// The process's control group, and then each above it.
class cgroup {
public:
    // `label` comes before the group's path in /proc/self/cgroup, and `root` is where all the files are.
    cgroup(const char* root, const char* label, const char* mount) : root_(root), mount_(mount) {
        const system_file own(root, "/proc/self/cgroup");
        const std::string_view path = own.after(label).value_or("");
        path.copy(path_.data(), path_.size() - 1);
    }

    [[nodiscard]] std::optional<double> number_in(const char* file, std::string_view label = "") const {
        return system_file(root_, mount_, path_.data(), file).number_after(label);
    }

    // False at the top.
    bool go_up() {
        char* const slash = std::strrchr(path_.data(), '/');
        if (slash != nullptr) *slash = 0;
        return slash != nullptr;
    }

private:
    const char* root_;
    const char* mount_;
    std::array<char, 4096> path_{};
};

}  // namespace ramify::detail
