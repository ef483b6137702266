// The envelope of a checkpoint: a signature, a stream of numbers and bytes, and a checksum (see
// docs/checkpoint-format.md). It passes through one small buffer, since a search that has run out of memory must still
// be saved.
#pragma once

#include <ramify/detail/containers/memory_budget.hpp>
#include <ramify/detail/model/objective.hpp>
#include <ramify/detail/platform/files.hpp>
#include <ramify/detail/reflect/digest.hpp>
#include <ramify/error.hpp>
#include <utility>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>

namespace ramify::detail {

// The same calls write a file or read it, so that the format is spelt out once. Errors do not name the file.
class checkpoint_file {
public:
    static constexpr std::uint64_t any = ~std::uint64_t{0};

    // `path` must outlive this.
    [[gnu::cold]] explicit checkpoint_file(const std::string& path) : path_(path.c_str()), draft_(path + ".saving") {}
    checkpoint_file(const checkpoint_file&) = delete;
    checkpoint_file& operator=(const checkpoint_file&) = delete;
    [[gnu::cold]] ~checkpoint_file() {
        if (stream_ != nullptr) std::fclose(stream_);
        if (has_draft_) std::remove(draft_.c_str());
    }

    // Returns false if there is no such file. The checksum is verified before any content is read.
    [[gnu::cold]] bool begin_loading() {
        stream_ = std::fopen(path_, "rb");
        if (stream_ == nullptr && errno == ENOENT) return false;
        if (stream_ == nullptr) system_failed("cannot be read: ");
        loading_ = true;
        if (read_block(signature.size()) < signature.size() ||
            std::memcmp(block_->data(), signature.data(), signature.size()) != 0) {
            fail("is not a checkpoint");
        }
        verify();
        std::fseek(stream_, signature.size(), SEEK_SET);
        return true;
    }

    // Writes to a draft, which is removed unless it is committed.
    [[gnu::cold]] void begin_saving() {
        std::remove(draft_.c_str());
        has_draft_ = true;
        stream_ = create_like(draft_.c_str(), path_);
        check_written(stream_ != nullptr);
        check_written(std::fwrite(signature.data(), signature.size(), 1, stream_) == 1);
        end_ = block_size;
    }

    // The draft is on the disk before it takes the file's name, so a crash leaves either the old file or the new.
    [[gnu::cold]] void commit() {
        turn_block();
        sum_.add(length_);
        const std::uint64_t sum = sum_.value();
        check_written(std::fwrite(&sum, sizeof sum, 1, stream_) == 1 && write_through(stream_));
        check_written(std::fclose(std::exchange(stream_, nullptr)) == 0 && replace_file(draft_, path_));
        has_draft_ = false;
    }

    // Of the whole file, once it has been opened for loading or been committed.
    [[nodiscard]] std::uint64_t file_checksum() const { return sum_.value(); }

    [[nodiscard]] bool loading() const { return loading_; }

    // How many bytes are still to be read.
    [[nodiscard]] std::uint64_t left() const { return length_ + (end_ - at_); }

    // This applies when saving too, so that a good file is never replaced by one that would be refused.
    static void require(bool sound) {
        if (!sound) fail("is damaged");
    }

    [[gnu::noinline]] void bytes(void* data, std::size_t size) {
        for (auto* next = static_cast<unsigned char*>(data); size > 0;) {
            if (at_ == end_) turn_block();
            const std::size_t part = std::min(size, end_ - at_);
            unsigned char* here = block_->data() + at_;
            std::memcpy(loading_ ? next : here, loading_ ? here : next, part);
            at_ += part;
            next += part;
            size -= part;
        }
    }

    // Writes `given` and returns it, or reads a number instead. Seven bits go into a byte, the lowest first.
    [[gnu::noinline]] std::uint64_t number(std::uint64_t given, std::uint64_t most = any) {
        std::uint64_t found = 0;
        for (unsigned shift = 0, byte = 128; byte >= 128; shift += 7, given >>= 7) {
            if (at_ == end_) turn_block();
            if (!loading_) (*block_)[at_] = static_cast<unsigned char>(given < 128 ? given : given | 128);
            byte = (*block_)[at_++];
            require(shift < 64);
            found |= std::uint64_t{byte & 127} << shift;
        }
        require(found <= most);
        return found;
    }

private:
    static constexpr std::array<char, 8> signature{'\x89', 'r', 'a', 'm', 'i', 'f', 'y', '\n'};
    static constexpr std::size_t block_size = std::size_t{1} << 15;
    using block = std::array<unsigned char, block_size + 8>;

    [[noreturn, gnu::cold, gnu::noinline]] static void system_failed(const char* what) {
        const char* cause = std::strerror(errno);
        throw error(std::string(what).append(cause));
    }

    static void check_written(bool done) {
        if (!done) system_failed("cannot be written: ");
    }

    [[gnu::cold]] std::size_t read_block(std::size_t size, std::size_t offset = 0) {
        const std::size_t got = std::fread(block_->data() + offset, 1, size, stream_);
        if (std::ferror(stream_) != 0) system_failed("cannot be read: ");
        return got;
    }

    // Keeps the last eight bytes back from the sum, since they may be the checksum itself.
    [[gnu::cold]] void verify() {
        std::uint64_t stated = 0;
        require(read_block(sizeof stated) == sizeof stated);
        while (const std::size_t got = read_block(block_size, sizeof stated)) {
            sum_.add_words(block_->data(), got);
            length_ += got;
            std::memmove(block_->data(), block_->data() + got, sizeof stated);
        }
        std::memcpy(&stated, block_->data(), sizeof stated);
        sum_.add(length_);
        if (stated != sum_.value()) fail("is damaged or cut short");
    }

    [[gnu::cold, gnu::noinline]] void turn_block() {
        if (loading_) {
            allow_interruption();
            end_ = read_block(static_cast<std::size_t>(std::min<std::uint64_t>(block_size, length_)));
            require(end_ > 0);
            length_ -= end_;
        } else {
            sum_.add_words(block_->data(), at_);
            length_ += at_;
            check_written(std::fwrite(block_->data(), 1, at_, stream_) == at_);
        }
        at_ = 0;
    }

    const char* path_;
    std::string draft_;
    std::unique_ptr<block> block_ = std::make_unique<block>();
    std::FILE* stream_ = nullptr;
    std::size_t at_ = 0;  // in the block
    std::size_t end_ = 0;
    std::uint64_t length_ = 0;  // of the content: what is written before the block, or left to read after it
    checksum sum_;
    bool loading_ = false;
    bool has_draft_ = false;
};

}  // namespace ramify::detail
