// What the two parts of the puzzle ask for, over the blueprints solved.
#pragma once

#include <cstdint>
#include <string>

#include "common/outcome.hpp"

namespace blueprints {

class Score {
public:
    void add(int id, int geodes, bool proved) {
        ++count_;
        quality_ += std::int64_t{id} * geodes;
        too_large_ = geodes != 0 && (__builtin_mul_overflow(product_, geodes, &product_) || too_large_);
        if (geodes == 0) product_ = 0;
        proved_ = proved_ && proved;
    }

    std::string quality() const { return sentence("Sum of number x geodes", std::to_string(quality_)); }

    std::string product() const {
        return sentence("Product of the geodes", too_large_ ? "more than 2^63" : std::to_string(product_));
    }

private:
    std::string sentence(const std::string& what, const std::string& amount) const {
        return what + " over " + common::count_of(count_, "blueprint") + ": " + (proved_ ? "" : "at least ") + amount;
    }

    std::int64_t count_ = 0;
    std::int64_t quality_ = 0;
    std::int64_t product_ = 1;
    bool too_large_ = false;
    bool proved_ = true;
};

}  // namespace blueprints
