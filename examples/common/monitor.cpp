#include "common/monitor.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <sstream>
#include <string_view>

#include "common/outcome.hpp"

namespace common {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view erase_line = "\r\033[K";

std::atomic<std::time_t> interrupted_at = 0;
bool progress_shown = false;

// Some tools send one interrupt twice, so only a repeat after a pause ends the program at once.
extern "C" void on_interrupt(int signal) {
    const std::time_t now = std::time(nullptr);
    if (interrupted_at == 0) interrupted_at = now;
    if (now - interrupted_at > 1) std::_Exit(128 + signal);
}

bool is_terminal(int descriptor) {
    const char* terminal = std::getenv("TERM");
    return isatty(descriptor) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void show(const ramify::progress& progress, double unit) {
    std::ostringstream line;
    line.precision(10);
    line << erase_line << effort(progress.expanded, progress.seconds) << ", " << (progress.bytes >> 20) << " MiB";
    if (progress.value) line << ", best " << *progress.value / unit;
    if (progress.bound) line << ", bound " << *progress.bound / unit;
    std::cerr << line.str();
    progress_shown = true;
}

}  // namespace

void monitor(ramify::options& options, double unit) {
    [[maybe_unused]] static const std::array previous_handlers{std::signal(SIGINT, on_interrupt),
                                                               std::signal(SIGTERM, on_interrupt)};
    static const auto started = std::chrono::steady_clock::now();
    static const bool watched = is_terminal(STDERR_FILENO);
    static std::stop_source stop;

    // A signal handler may not request a stop, so the search passes it on when it reports.
    if (interrupted()) stop.request_stop();
    options.stop = stop.get_token();
    options.progress = [unit](const ramify::progress& progress) {
        if (interrupted()) stop.request_stop();
        if (watched && std::chrono::steady_clock::now() - started > 1s) show(progress, unit);
    };
}

bool interrupted() { return interrupted_at != 0; }

void clear_progress() {
    if (progress_shown) std::cerr << erase_line;
    progress_shown = false;
}

bool use_colour() {
    const char* off = std::getenv("NO_COLOR");
    return is_terminal(STDOUT_FILENO) && (off == nullptr || *off == '\0');
}

}  // namespace common
