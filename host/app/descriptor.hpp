// A file descriptor that closes itself, and whose errors name the file that the user knows.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ascon/host.hpp>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

namespace ascon::app {

[[noreturn]] inline void throw_errno(const std::string& name) {
    throw std::system_error(errno, std::generic_category(), name);
}

class Descriptor {
public:
    Descriptor() = default;
    // Takes the result of open, and throws if that failed.
    Descriptor(int number, const std::string& name) : number_(number) {
        if (number < 0) throw_errno(name);
        name_ = name;
    }
    Descriptor(Descriptor&& other) noexcept
        : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        std::swap(name_, other.name_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) close(number_);
    }

    // A private file that vanishes with the process. Where the file system allows, it can be named later.
    static Descriptor unnamed(const std::string& folder, const std::string& name) {
        int number = open(folder.c_str(), O_TMPFILE | O_RDWR, 0600);
        if (number < 0) {
            std::string pattern = folder + "/.ascon-hls-XXXXXX";
            number = mkstemp(pattern.data());
            if (number >= 0) unlink(pattern.c_str());
        }
        return {number, name};
    }

    explicit operator bool() const { return number_ >= 0; }
    int number() const { return number_; }
    const std::string& name() const { return name_; }

    struct stat status() const {
        struct stat result{};
        if (fstat(number_, &result) != 0) throw_errno(name_);
        return result;
    }

    void rewind() const {
        if (lseek(number_, 0, SEEK_SET) != 0) throw_errno(name_);
    }

    size_t read(host::MutableBytes into) const {
        return retried(POLLIN, [&] { return ::read(number_, into.data, into.size); });
    }

    void write(host::Bytes bytes) const {
        for (size_t done = 0; done < bytes.size;) {
            done += retried(POLLOUT, [&] { return ::write(number_, bytes.data + done, bytes.size - done); });
        }
    }

private:
    // A parent may have left the descriptor non-blocking.
    template <typename Call>
    size_t retried(short readiness, const Call& call) const {
        for (pollfd waited{number_, readiness, 0};; poll(&waited, 1, -1)) {
            const ssize_t count = TEMP_FAILURE_RETRY(call());
            if (count >= 0) return static_cast<size_t>(count);
            if (errno != EAGAIN) throw_errno(name_);
        }
    }

    int number_ = -1;
    std::string name_;
};

}  // namespace ascon::app
