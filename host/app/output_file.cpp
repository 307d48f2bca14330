#include "output_file.hpp"

#include <array>
#include <cstdio>

#include "file_names.hpp"
#include "text.hpp"

namespace ascon::app {
namespace {

namespace fs = std::filesystem;

// A link stays a link, even one whose target does not exist yet. stat has already refused a loop.
fs::path follow_links(fs::path path) {
    while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
    return path;
}

void copy_all(const Descriptor& from, const Descriptor& to) {
    from.rewind();
    std::vector<uint8_t> piece(size_t{1} << 20);
    while (const size_t count = from.read({piece.data(), piece.size()})) to.write({piece.data(), count});
}

}  // namespace

OutputFile::OutputFile(const std::string& path, Content content) : content_(content) {
    if (path.empty()) throw std::invalid_argument("the name of the output is empty");
    struct stat status{};
    if (path == "-") {
        const std::string name = "standard output";
        stream_ = Descriptor(dup(STDOUT_FILENO), name);
    } else if (stat(path.c_str(), &status) != 0) {
        if (errno != ENOENT) throw_errno(path);
    } else if (!S_ISREG(status.st_mode) || names_descriptor(path, true)) {
        // Replacing the file behind a descriptor would lose what it holds.
        stream_ = Descriptor(open(path.c_str(), O_WRONLY | O_APPEND), path);
    } else {
        if (access(path.c_str(), W_OK) != 0) throw_errno(path);
        existing_ = status;
    }

    if (!stream_) {
        target_ = follow_links(fs::absolute(path));
        spool_ = Descriptor::unnamed(target_.parent_path(), path);
    } else if (content == Content::WithheldCiphertext) {
        const fs::path folder = fs::temp_directory_path();
        spool_ = Descriptor::unnamed(folder, folder);
    }
}

void OutputFile::publish() {
    if (!stream_) {
        replace_target();
    } else if (spool_) {
        copy_all(spool_, stream_);
    }
}

// A link cannot replace a file, so the finished data has another name for a moment.
void OutputFile::replace_target() {
    std::array<uint8_t, 8> random{};
    host::fill_random({random.data(), random.size()});
    const fs::path staged = target_.parent_path() / (".ascon-hls-" + to_hex(random));
    const std::string unnamed = "/proc/self/fd/" + std::to_string(spool_.number());
    try {
        finish(spool_);
        if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, staged.c_str(), AT_SYMLINK_FOLLOW) != 0) {
            const Descriptor copy(open(staged.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600), spool_.name());
            copy_all(spool_, copy);
            finish(copy);
        }
        if (std::rename(staged.c_str(), target_.c_str()) != 0) throw_errno(spool_.name());
    } catch (...) {
        unlink(staged.c_str());
        throw;
    }
}

// Puts the data on the disk, with its permissions and the owner of the file that it replaces.
void OutputFile::finish(const Descriptor& file) const {
    if (fsync(file.number()) != 0) throw_errno(file.name());
    const mode_t mask = umask(0077);
    umask(mask);
    mode_t mode = existing_ ? existing_->st_mode & 0777 : 0666 & ~mask;
    if (content_ == Content::Plaintext && (!existing_ || (mode & S_IRWXO) != 0)) mode &= S_IRWXU;
    // Either may fail: only root can give a file away, and FAT has no permissions.
    if (existing_) std::ignore = fchown(file.number(), existing_->st_uid, existing_->st_gid);
    std::ignore = fchmod(file.number(), mode);
}

}  // namespace ascon::app
