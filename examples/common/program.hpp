// An example program's command line and exit status. It keeps the slow header of CLI11 out of the examples.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "common/words.hpp"

namespace CLI {
class App;
}

namespace common {

constexpr int exit_answered = 0;  ///< with an answer, or a proof that there is none
constexpr int exit_failed = 1;
constexpr int exit_bad_input = 2;
constexpr int exit_unanswered = 3;  ///< stopped by a limit with neither

/// The most that --threads, --time-limit and --memory-limit take.
constexpr unsigned max_threads = 1024;
constexpr double max_time_limit = 31'536'000;  // a year
constexpr std::size_t max_memory_limit = std::size_t{1} << 24;

/// Declares what a program or a subcommand takes. `Program::run` stores each value in the variable given here, and
/// what the variable holds beforehand is the default.
class Command {
public:
    /// A positional argument that must be given.
    void argument(const std::string& name, std::string& value, const std::string& help);

    /// Any number of positional arguments, joined with spaces, so that the user may leave out the quotes.
    void phrase(const std::string& name, std::optional<std::string>& value, const std::string& help);

    void flag(const std::string& name, bool& value, const std::string& help);

    /// An option that takes text. `kind` stands for it in the help, as in "--file FILE".
    void option(const std::string& name, const std::string& kind, std::optional<std::string>& value,
                const std::string& help);

    /// The same, but it may be given several times.
    void option(const std::string& name, const std::string& kind, std::vector<std::string>& values,
                const std::string& help);

    /// An option that takes one of a few words, in either case.
    void choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                const std::string& help);

    /// An option that takes a number from `least` to `most`.
    template <Number T>
    void number(const std::string& name, T& value, std::type_identity_t<T> least, std::type_identity_t<T> most,
                const std::string& help) {
        add(name, "N", with_default(help, to_text(value)),
            [=, &value](const std::string& word) { value = parse_number(word, name, least, most); });
    }

    template <Number T>
    void number(const std::string& name, std::optional<T>& value, std::type_identity_t<T> least,
                std::type_identity_t<T> most, const std::string& help) {
        add(name, "N", help, [=, &value](const std::string& word) { value = parse_number(word, name, least, most); });
    }

    Command subcommand(const std::string& name, const std::string& help);

    /// Whether the user named this subcommand.
    bool chosen() const;

protected:
    explicit Command(CLI::App* app) : app_(app) {}
    CLI::App& app() const { return *app_; }

private:
    static std::string with_default(const std::string& help, const std::string& value);
    void add(const std::string& name, const std::string& kind, const std::string& help,
             const std::function<void(const std::string&)>& store);

    CLI::App* app_;
};

class Program : public Command {
public:
    Program(const std::string& name, const std::string& help);

    /// Reads the command line, and returns the exit status that `body` does. Bad arguments, an `InputError` and a
    /// `ramify::error` are explained on standard error and give `exit_bad_input`.
    int run(int argc, const char* const* argv, const std::function<int()>& body);

private:
    explicit Program(std::shared_ptr<CLI::App> owned);

    std::shared_ptr<CLI::App> owned_;
};

}  // namespace common
