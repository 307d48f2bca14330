// Prints and checks digests as sha256sum does.
#include "ascon/cipher/variants.hpp"
#include "checksum_list.hpp"
#include "commands.hpp"
#include "file_names.hpp"
#include "input_file.hpp"
#include "text.hpp"

namespace ascon::app {
namespace {

// A list that sets the length itself could be cut down until other data matches.
constexpr size_t min_listed_digest_bytes = 16;

// Its errors are of a kind that ends the command, where those of an input fail one file only.
void print(const std::string& text) try {
    static const Descriptor output(dup(STDOUT_FILENO), "standard output");
    output.write(text);
} catch (const std::system_error& error) {
    throw std::runtime_error(error.what());
}

// Prints a digest of any length as it comes. The mark waits, so an unreadable file prints nothing.
class HexPrinter final : public host::Sink {
public:
    explicit HexPrinter(std::string mark) : waiting_(std::move(mark)) {}

    void write(host::Bytes piece) override {
        if (std::exchange(started_, true)) print(std::exchange(waiting_, {}));
        waiting_ += to_hex(piece);
    }
    void discard() noexcept override {}
    // A usual line is one write, so that the lines of several processes do not mix.
    void end_line(const std::string& name) { print(waiting_ + "  " + name + "\n"); }

private:
    std::string waiting_;
    bool started_ = false;
};

// Reports a problem that concerns one file, and returns false then.
template <typename Step>
bool attempt(const Step& step) {
    try {
        return step();
    } catch (const std::system_error& error) {
        report(error.what());
    } catch (const std::invalid_argument& error) {
        report(error.what());
    }
    return false;
}

class Hasher {
public:
    Hasher(host::Device& device, const HashSettings& settings) : device_(device), settings_(settings) {}

    bool run() {
        // Wrong options get one error, not one for each file.
        device_.validate(job({}, usual_length()));
        for (const std::string& name : settings_.files) protect(name);
        bool passed = true;
        for (const std::string& name : settings_.files) {
            passed &= attempt([&] { return settings_.check ? check_list(name) : print_digest(name); });
        }
        return passed;
    }

private:
    uint64_t usual_length() const { return settings_.length.value_or(host::digest_bytes); }

    host::Job job(const host::Input& message, uint64_t length) const {
        return host::Job::hash(message)
            .variant(settings_.variant)
            .length(length)
            .customization(settings_.customization);
    }

    // An empty output has nothing to lose, and `hash * > sums` should go on with the other files.
    void protect(const std::string& name) const try {
        if (output_.is_regular() && !output_.is_empty()) refuse_output(NamedFile::input(name));
    } catch (const std::system_error&) {
        return;  // It is reported in its turn.
    }

    void refuse_output(const NamedFile& file) const {
        if (output_.feeds(file)) throw std::invalid_argument(file.name() + " is also the output");
    }

    // Returns the name, if reading it would give what the user means.
    std::string claim(const std::string& name) {
        const NamedFile file = NamedFile::input(name);
        refuse_output(file);
        for (const NamedFile& stream : consumed_) {
            if (file.shares_stream_with(stream))
                throw std::invalid_argument(file.name() + " has already been read");
        }
        if (file.is_consumed_by_reading()) consumed_.push_back(file);
        return name;
    }

    bool print_digest(const std::string& name) {
        const ShownName shown(name);
        InputFile file(claim(name));
        HexPrinter printer(shown.mark);
        device_.run(job(file, usual_length()).into(printer));
        printer.end_line(shown.text);
        return true;
    }

    // Why the line cannot be checked, or nothing.
    std::string fault(const ListLine& line) const {
        if (!line.checksum) return "is not of the form 'DIGEST  FILE'";
        const size_t size = line.checksum->digest.size();
        const std::string bytes = std::to_string(size);
        if (settings_.length || variant(host::variant_code(settings_.variant)).mode == Mode::Hash) {
            return size == usual_length()
                       ? ""
                       : "has a digest of " + bytes + " bytes, not " + std::to_string(usual_length());
        }
        if (size >= min_listed_digest_bytes) return "";
        return "has a digest of only " + bytes + " bytes; give --length " + bytes + " to accept it";
    }

    bool check(const Checksum& checksum) {
        bool matches = false;
        const bool read = attempt([&] {
            InputFile file(claim(checksum.name));
            matches = device_.run(job(file, checksum.digest.size())) == checksum.digest;
            return true;
        });
        const ShownName shown(checksum.name);
        const char* const verdict = matches ? "OK" : read ? "FAILED" : "FAILED open or read";
        if (!matches || !settings_.quiet) print(shown.mark + shown.text + ": " + verdict + "\n");
        return matches;
    }

    bool check_list(const std::string& list) {
        const std::vector<ListLine> lines = read_checksum_list(claim(list));
        size_t failures = 0;
        for (const ListLine& line : lines) {
            const std::string problem = fault(line);
            if (!problem.empty())
                report((list + ": line " + std::to_string(line.number) + " ").append(problem));
            failures += line.checksum && problem.empty() && check(*line.checksum) ? 0 : 1;
        }
        if (failures != 0)
            report(list + ": " + std::to_string(failures) + " of " + std::to_string(lines.size()) +
                   " checks failed");
        return failures == 0;
    }

    host::Device& device_;
    const HashSettings& settings_;
    const NamedFile output_ = NamedFile::output("-");
    std::vector<NamedFile> consumed_;
};

}  // namespace

int hash(host::Device& device, const HashSettings& settings) {
    return Hasher(device, settings).run() ? 0 : 1;
}

}  // namespace ascon::app
