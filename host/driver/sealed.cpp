// Writes and reads sealed files. A batch of chunks is one array call, so it fills an interleaved core.
#include "ascon/host/sealed.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <string>

#include "ascon/cipher/variants.hpp"
#include "driver/sealed_header.hpp"
#include "protocol/streams.hpp"

namespace ascon::host {
namespace sealed {
namespace {

// 128 usual chunks with their tags: whole rounds of any core's lanes, and small enough to stay in a cache.
constexpr size_t batch_bytes = size_t{256} * 1024;

// Memory that is touched, and then wiped, only as far as it is used.
class Scratch {
public:
    explicit Scratch(size_t size) : memory_(new uint8_t[size]), size_(size) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { wipe({memory_.get(), used_}); }

    uint8_t* data() const { return memory_.get(); }
    size_t size() const { return size_; }
    void use(size_t bytes) { used_ = std::max(used_, bytes); }

private:
    std::unique_ptr<uint8_t[]> memory_;
    size_t size_;
    size_t used_ = 0;
};

// Some bytes, and then a stream.
class Joined final : public Source {
public:
    Joined(ByteView first, std::function<size_t(MutableBytes)> rest)
        : first_(first), rest_(std::move(rest)) {}

    size_t read(MutableBytes into) override {
        if (first_.size == 0) return rest_(into);
        const size_t count = std::min(into.size, first_.size);
        std::memcpy(into.data, first_.data, count);
        first_ = {first_.data + count, first_.size - count};
        return count;
    }

private:
    ByteView first_;
    std::function<size_t(MutableBytes)> rest_;
};

}  // namespace
}  // namespace sealed

class SealedFile {
public:
    SealedFile(Kind kind, Device& device, const Bytes& key, const Cipher& cipher, Source& source, Sink& sink)
        : encrypts_(kind == Kind::Encrypt),
          device_(device),
          key_(key.copy()),
          cipher_(cipher),
          source_(source),
          sink_(sink) {}

    void run(const Input& associated) try {
        if (encrypts_) {
            make_header(associated);
        } else {
            check_header(associated);
        }
        run_chunks();
    } catch (...) {
        sink_.discard();
        throw;
    }

private:
    using Header = sealed::Header;

    void make_header(const Input& associated) {
        header_.variant = cipher_.variant();
        header_.tag_bytes = static_cast<uint8_t>(cipher_.tag_length());
        header_.masked = cipher_.nonce_mask().size != 0;
        header_.chunk_bytes = static_cast<uint32_t>(std::min<size_t>(
            sealed::usual_chunk_bytes, longest_chunk() / sealed::min_chunk_bytes * sealed::min_chunk_bytes));
        fill_random({header_.salt.data(), header_.salt.size()});
        const auto packed = header_.pack();
        unwritten_ = header_job(associated, {}).bytes();
        unwritten_.insert(unwritten_.begin(), packed.begin(), packed.end());
    }

    void check_header(const Input& associated) {
        std::array<uint8_t, Header::bytes> start{};
        header_ = Header::parse({start.data(), read_up_to({start.data(), start.size()})});
        check_options();
        const Cipher given = std::exchange(cipher_, variant_name(header_.variant));
        cipher_.tag_length(given.tag_length());
        if (header_.masked) cipher_.nonce_mask({given.nonce_mask().data, given.nonce_mask().size});
        std::vector<uint8_t> tag(header_.tag_bytes);
        if (const size_t size = read_up_to({tag.data(), tag.size()}); size < tag.size())
            throw InvalidTag("the file is cut at byte " + std::to_string(start.size() + size) +
                             ", inside its header");
        if (!header_job(associated, tag).authentic()) {
            throw InvalidTag(std::string("authentication failed: wrong key") +
                             (header_.masked ? ", mask" : "") +
                             " or associated data, unless the file's first " +
                             std::to_string(header_.offset(1)) + " bytes were changed");
        }
    }

    void check_options() const {
        const std::string name(variant_name(header_.variant));
        if (cipher_.names_variant() && cipher_.variant() != header_.variant)
            throw InvalidTag("the file is for " + name + ", not " +
                             std::string(variant_name(cipher_.variant())));
        if (const size_t size = variant(header_.variant).key_bytes; key_.size != size) {
            throw InvalidTag("wrong key: the file is for " + name + ", whose key has " +
                             std::to_string(size) + " bytes, not " + std::to_string(key_.size));
        }
        // A forger could shorten the tags, so the header's word is not enough.
        if (cipher_.tag_length() != header_.tag_bytes) {
            throw InvalidTag("the file has a tag length of " + std::to_string(header_.tag_bytes) + ", not " +
                             std::to_string(cipher_.tag_length()) +
                             "; name that length only if you expect it");
        }
        if (header_.masked != (cipher_.nonce_mask().size != 0))
            throw InvalidTag(header_.masked ? "the file needs its nonce mask"
                                            : "the file was made with no nonce mask");
    }

    Result header_job(const Input& associated, const Bytes& tag) {
        const auto packed = header_.pack();
        std::vector<uint8_t> known(packed.begin(), packed.begin() + Header::settings_bytes);
        known.insert(known.end(), associated.bytes_.data, associated.bytes_.data + associated.bytes_.size);
        bool started = false;
        sealed::Joined joined({known.data(), known.size()}, [&](MutableBytes into) {
            return Reader::pull(*associated.source_, into, started);
        });
        const auto make = encrypts_ ? Job::encrypt : Job::decrypt;
        Job job =
            make(key_, header_.salt, associated.source_ != nullptr ? Input(joined) : borrow(known), tag);
        job.variant(variant_name(header_.variant)).length(cipher_.tag_length());
        if (const ByteView mask = cipher_.nonce_mask(); mask.size != 0)
            job.nonce_mask({mask.data, mask.size});
        // In a batch, associated data that is too long for the core would pass for a wrong tag.
        device_.validate(job);
        return std::move(device_.run(std::vector{job}).front());
    }

    // No chunk waits for a second read, which could block: a log that pauses has then been written.
    void run_chunks() {
        const size_t sealed_bytes = header_.chunk_bytes + header_.tag_bytes;
        const size_t whole = encrypts_ ? header_.chunk_bytes : sealed_bytes;
        const size_t rows = std::max<size_t>(1, sealed::batch_bytes / (header_.chunk_bytes + full_tag_bytes));
        cipher_.allow_repeated_nonces();  // They are counted, so there is no need to look.
        sealed::Scratch in(rows * whole);
        sealed::Scratch out(rows * sealed_bytes);
        size_t held = 0;
        for (size_t count = 1; count != 0;) {
            in.use(in.size());
            count = Reader::pull(source_, {in.data() + held, in.size() - held}, started_);
            held += count;
            // The header waits until now, so that an input that cannot be read leaves a stream untouched.
            if (!unwritten_.empty()) sink_.write(std::exchange(unwritten_, {}));
            if (held < whole) continue;
            run_batch({in.data(), held / whole, whole}, false, out);
            std::memmove(in.data(), in.data() + held / whole * whole, held % whole);
            held %= whole;
        }
        if (!encrypts_ && held < header_.tag_bytes) {
            throw InvalidTag("the file is cut at byte " + std::to_string(header_.offset(next_) + held) +
                             ": its last chunk is missing");
        }
        run_batch({in.data(), 1, held}, true, out);
    }

    void run_batch(const Rows& chunks, bool last, sealed::Scratch& out) {
        const size_t count = chunks.count();
        const size_t size = encrypts_ ? chunks.size() + header_.tag_bytes : chunks.size() - header_.tag_bytes;
        if (!encrypts_ && size > longest_chunk()) {
            throw JobError("the file has chunks of " + std::to_string(header_.chunk_bytes) +
                           " bytes, and this core takes at most " + std::to_string(longest_chunk()) +
                           "; use a preset with no limit, such as compact or line-rate");
        }
        nonces_.resize(count);
        for (size_t i = 0; i < count; ++i) nonces_[i] = header_.nonce(next_ + i, last);
        const Rows nonces(nonces_.data(), count, nonce_bytes);
        const Rows magic(sealed_magic.data(), count, sealed_magic.size(), 0);
        const MutableRows results(out.data(), count, size);
        out.use(count * size);
        size_t good = count;
        if (encrypts_) {
            device_.encrypt_many(key_, nonces, magic, chunks, results, cipher_);
        } else {
            const std::vector<uint8_t> ok =
                device_.decrypt_many(key_, nonces, magic, chunks, results, cipher_);
            good = std::find(ok.begin(), ok.end(), 0) - ok.begin();
        }
        if (good * size != 0) sink_.write({out.data(), good * size});
        next_ += good;
        if (good == count) return;
        throw InvalidTag("the key is right, but the file is " +
                         std::string(last ? "cut, damaged or lengthened" : "damaged") + " in chunk " +
                         std::to_string(next_) + ", which starts at byte " +
                         std::to_string(header_.offset(next_)));
    }

    size_t longest_chunk() const { return device_.max_packet().value_or(SIZE_MAX) - sealed_magic.size(); }

    size_t read_up_to(MutableBytes into) {
        size_t done = 0;
        for (size_t count = 1; count != 0 && done < into.size; done += count)
            count = Reader::pull(source_, {into.data + done, into.size - done}, started_);
        return done;
    }

    const bool encrypts_;
    Device& device_;
    const Bytes key_;
    Cipher cipher_;
    Source& source_;
    Sink& sink_;
    Header header_;
    std::vector<uint8_t> unwritten_;
    std::vector<sealed::Nonce> nonces_;
    uint64_t next_ = 1;  // The number of the next chunk.
    bool started_ = false;
};

void encrypt_file(Device& device, const Bytes& key, const Input& associated_data, Source& plaintext,
                  Sink& sealed, const Cipher& cipher) {
    SealedFile(Kind::Encrypt, device, key, cipher, plaintext, sealed).run(associated_data);
}

void decrypt_file(Device& device, const Bytes& key, const Input& associated_data, Source& sealed,
                  Sink& plaintext, const Cipher& cipher) {
    SealedFile(Kind::Decrypt, device, key, cipher, sealed, plaintext).run(associated_data);
}

}  // namespace ascon::host
