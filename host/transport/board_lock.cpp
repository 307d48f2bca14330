#include "transport/board_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>

#include "ascon/host/errors.hpp"

namespace ascon::host {
namespace {

// Every user must be able to open the file, and Linux refuses O_CREAT on another user's file in /tmp.
int open_for_all(const std::string& path) {
    constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    const int created = open(path.c_str(), flags | O_CREAT | O_EXCL, 0444);
    if (created < 0) return errno == EEXIST ? open(path.c_str(), flags) : created;
    fchmod(created, 0444);
    return created;
}

// A record lock cannot keep two hosts of one process apart, as flock does. But it can name its process.
struct flock record_lock(short type) {
    struct flock lock{};
    lock.l_type = type;
    return lock;
}

std::string holder(int file) {
    struct flock lock = record_lock(F_WRLCK);
    const bool known = fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK && lock.l_pid > 0;
    return known ? "process " + std::to_string(lock.l_pid) : "another host";
}

}  // namespace

std::shared_ptr<void> lock_board(unsigned device_index, std::string folder) {
    if (const char* const chosen = std::getenv("ASCON_HLS_LOCK_DIR"); folder.empty())
        folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
    const std::string index = std::to_string(device_index);
    const std::string path = folder + "/ascon-hls-device" + index + ".lock";
    const int file = open_for_all(path);
    if (file < 0 || flock(file, LOCK_EX | LOCK_NB) != 0) {
        const int error = errno;
        const std::string rival = holder(file);
        if (file >= 0) close(file);
        if (error == EWOULDBLOCK)
            throw SetupError("device " + index + " is in use by " + rival + ": it holds " + path);
        throw SetupError("cannot lock " + path + ": " + std::strerror(error) +
                         "; ASCON_HLS_LOCK_DIR names another folder");
    }
    struct flock signature = record_lock(F_RDLCK);
    fcntl(file, F_SETLK, &signature);
    // Closing alone would leave the lock with any forked child, and a child must not unlock it.
    return {nullptr, [file, owner = getpid()](void* /*none*/) {
                if (getpid() == owner) flock(file, LOCK_UN);
                close(file);
            }};
}

}  // namespace ascon::host
