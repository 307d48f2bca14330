#include "input_file.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "file_names.hpp"

namespace ascon::app {

InputFile::InputFile(const std::string& path) {
    const std::string name = NamedFile::input(path).name();
    file_ = Descriptor(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY), name);
    if (S_ISDIR(file_.status().st_mode)) throw std::system_error(EISDIR, std::generic_category(), name);
}

size_t InputFile::read(host::MutableBytes into) {
    size_t count = std::min(into.size, ahead_.size());
    if (count != 0) {
        std::copy_n(ahead_.begin(), count, into.data);
        ahead_.erase(ahead_.begin(), ahead_.begin() + static_cast<ptrdiff_t>(count));
    } else if (into.size != 0 && !ended_) {
        count = file_.read(into);
        ended_ = count == 0;
    }
    if (recording_) recording_.write({into.data, count});
    return count;
}

host::Bytes InputFile::peek(size_t count) {
    std::vector<uint8_t> start(count);
    start.resize(read_up_to({start.data(), start.size()}));
    ahead_ = std::move(start);
    return ahead_;
}

void InputFile::record() {
    const std::string folder = std::filesystem::temp_directory_path();
    recording_ = Descriptor::unnamed(folder, folder);
}

void InputFile::replay() {
    file_ = std::exchange(recording_, {});
    file_.rewind();
    ended_ = false;
}

size_t InputFile::read_up_to(host::MutableBytes into) {
    size_t done = 0;
    while (done < into.size) {
        const size_t count = read({into.data + done, into.size - done});
        if (count == 0) break;
        done += count;
    }
    return done;
}

std::string InputFile::read_all(size_t limit) {
    std::string content;
    std::array<uint8_t, 4096> piece{};
    while (const size_t count = read({piece.data(), piece.size()})) {
        content.append(piece.begin(), piece.begin() + count);
        if (content.size() > limit) {
            throw std::invalid_argument(file_.name() + " is too large: it has more than " +
                                        std::to_string(limit) + " bytes");
        }
    }
    return content;
}

}  // namespace ascon::app
