#include "support/process.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <memory>
#include <system_error>

namespace support {
namespace {

void check(bool succeeded, const char* call) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

/// Stands in for a pipe, which would block a program that writes much before it is read.
class TemporaryFile {
public:
    explicit TemporaryFile(const std::string& content = "") : file_(std::tmpfile(), &std::fclose) {
        check(file_ != nullptr, "tmpfile");
        check(pwrite(descriptor(), content.data(), content.size(), 0) == std::ssize(content), "pwrite");
    }

    int descriptor() const { return fileno(file_.get()); }

    std::string content() const {
        std::string all;
        std::array<char, 1 << 16> block{};
        while (true) {
            const auto count = pread(descriptor(), block.data(), block.size(), std::ssize(all));
            if (count <= 0) return all;
            all.append(block.data(), static_cast<std::size_t>(count));
        }
    }

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

#ifdef __APPLE__
constexpr std::size_t resident_size_unit = 1;
#else
constexpr std::size_t resident_size_unit = 1024;
#endif

}  // namespace

std::filesystem::path source_path(const std::string& relative) {
    return std::filesystem::path(RAMIFY_SOURCE_DIR) / relative;
}

std::filesystem::path build_path(const std::string& relative) {
    return std::filesystem::path(RAMIFY_BINARY_DIR) / relative;
}

std::optional<std::filesystem::path> find_shared_data(const std::string& relative) {
    auto path = source_path("../shared/data") / relative;
    if (!std::filesystem::exists(path)) return std::nullopt;
    return path;
}

Finished run_process(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                     const std::string& input) {
    check(access(program.c_str(), X_OK) == 0, program.c_str());
    std::vector<std::string> words{program.string()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

    const TemporaryFile in(input);
    const TemporaryFile out;
    const TemporaryFile err;
    const auto start = std::chrono::steady_clock::now();
    // Not posix_spawn: its child borrows our memory, and is then charged with our peak as its own.
    const pid_t child = fork();
    check(child >= 0, "fork");
    if (child == 0) {
        dup2(in.descriptor(), STDIN_FILENO);
        dup2(out.descriptor(), STDOUT_FILENO);
        dup2(err.descriptor(), STDERR_FILENO);
        execv(argv[0], argv.data());
        _exit(127);
    }

    int status = 0;
    rusage usage{};
    check(wait4(child, &status, 0, &usage) == child, "wait4");
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            .out = out.content(),
            .err = err.content(),
            .seconds = elapsed.count(),
            .peak_bytes = static_cast<std::size_t>(usage.ru_maxrss) * resident_size_unit};
}

}  // namespace support
