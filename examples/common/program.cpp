#include "common/program.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <new>
#include <ramify/error.hpp>
#include <utility>

#include "common/monitor.hpp"

namespace common {
namespace {

/// CLI11 wants them last first. It would also take "[a,b]" for two arguments, unless something follows the bracket.
std::vector<std::string> arguments_for_parser(int argc, const char* const* argv) {
    std::vector<std::string> arguments;
    for (int i = argc - 1; i > 0; --i) {
        std::string& word = arguments.emplace_back(argv[i]);
        if (word.starts_with('[') && word.ends_with(']') && word.find(',') != std::string::npos) word += ' ';
    }
    return arguments;
}

}  // namespace

void Command::argument(const std::string& name, std::string& value, const std::string& help) {
    app_->add_option(name, value, help)->required()->type_name("");
}

void Command::phrase(const std::string& name, std::optional<std::string>& value, const std::string& help) {
    const auto store = [&value](const CLI::results_t& given) {
        value = plain(join(given, " "));
        return true;
    };
    app_->add_option(name, store, help)->expected(1, -1)->allow_extra_args();
}

void Command::flag(const std::string& name, bool& value, const std::string& help) { app_->add_flag(name, value, help); }

void Command::option(const std::string& name, const std::string& kind, std::optional<std::string>& value,
                     const std::string& help) {
    add(name, kind, help, [&value](const std::string& word) { value = word; });
}

void Command::option(const std::string& name, const std::string& kind, std::vector<std::string>& values,
                     const std::string& help) {
    app_->add_option(name, values, help)->type_name(kind)->allow_extra_args(false)->delimiter(',');
}

void Command::choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                     const std::string& help) {
    add(name, join(choices, "|"), with_default(help, value), [=, &value](const std::string& word) {
        value = lower(word);
        if (std::ranges::find(choices, value) != choices.end()) return;
        throw InputError(name + " must be one of " + join(choices, ", ") + ", not " + quote(word));
    });
}

Command Command::subcommand(const std::string& name, const std::string& help) {
    app_->require_subcommand(0, 1);
    return Command(app_->add_subcommand(name, help));
}

bool Command::chosen() const { return app_->parsed(); }

std::string Command::with_default(const std::string& help, const std::string& value) {
    return value.empty() ? help : help + " (default: " + value + ")";
}

void Command::add(const std::string& name, const std::string& kind, const std::string& help,
                  const std::function<void(const std::string&)>& store) {
    app_->add_option_function<std::string>(name, store, help)->type_name(kind)->take_last();
}

Program::Program(const std::string& name, const std::string& help) : Program(std::make_shared<CLI::App>(help, name)) {}

Program::Program(std::shared_ptr<CLI::App> owned) : Command(owned.get()), owned_(std::move(owned)) {}

int Program::run(int argc, const char* const* argv, const std::function<int()>& body) {
    const auto fail = [&](const std::string& cause, int status) {
        clear_progress();
        std::cerr << app().get_name() << ": " << cause << '\n';
        return status;
    };
    try {
        app().parse(arguments_for_parser(argc, argv));
        const int status = body();
        return std::cout.flush() ? status : fail("cannot write the output", exit_failed);
    } catch (const CLI::Success& request) {
        return app().exit(request);
    } catch (const CLI::ParseError& error) {
        return fail(std::string(error.what()) + " (see --help)", exit_bad_input);
    } catch (const InputError& error) {
        return fail(error.what(), exit_bad_input);
    } catch (const ramify::error& error) {
        return fail(error.what(), exit_bad_input);
    } catch (const std::bad_alloc&) {
        return fail("out of memory; --memory-limit stops a search before that", exit_unanswered);
    } catch (const std::exception& error) {
        return fail(error.what(), exit_failed);
    }
}

}  // namespace common
