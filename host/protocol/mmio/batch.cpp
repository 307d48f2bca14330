#include "protocol/mmio/batch.hpp"

#include "protocol/shares.hpp"

namespace ascon::host::mmio {
namespace {

// The longest step that cannot be split is START, with a key and a nonce in two shares each.
constexpr size_t most_step_accesses = 17;

// The bytes that fit beside the end of their phase.
size_t piece_bytes(const Script& script, size_t accesses_per_word) {
    return std::min((script.room() - 2) / accesses_per_word * word_bytes, max_piece_bytes);
}

}  // namespace

Transfer AccessBatch::pack(const Room& room) {
    Script script(room);
    Ledger& ledger = in_flight_.emplace_back();
    while (!packed() && script.room() >= most_step_accesses) {
        switch (step_) {
            case Step::Start:
                if (!seeds_.renew(script)) start(script);
                break;
            case Step::FirstAssociated:
            case Step::Associated:
                associate(script);
                break;
            case Step::Message:
                send_message(script, ledger);
                break;
            case Step::Tag:
                exchange_tag(script, ledger);
                break;
            case Step::Digest:
                squeeze(script, ledger);
        }
    }
    seeds_.count(script.size());
    return script.transfer();
}

void AccessBatch::parse(const Transfer& transfer) {
    const Ledger ledger = std::move(in_flight_.front());
    in_flight_.pop_front();
    const Answers answers(transfer);
    for (const Verdict& verdict : ledger.verdicts) {
        if (answers[verdict.at] == 1 && !verdict.fails_anyway) continue;
        table_.ok[verdict.job] = 0;
        wipe(table_[verdict.job].output);
    }
    for (const Piece& piece : ledger.pieces) {
        if (table_.ok[piece.job] == 0) continue;
        deliver(table_[piece.job], piece.offset, piece.size, staging_, [&](uint8_t* into) {
            for (size_t done = 0, at = piece.at; done < piece.size; done += word_bytes, at += piece.stride) {
                const uint32_t word = answers[at];
                std::memcpy(into + done, &word, std::min(word_bytes, piece.size - done));
            }
        });
    }
}

void AccessBatch::start(Script& script) {
    job_ = table_[next_];
    produced_ = 0;
    reader_.open(job_.associated, 0);
    if (job_.kind == Kind::Hash) {
        script.write(map::at::start, job_.variant);
        if (variant_table[job_.variant].mode != Mode::CustomXof) return open_message();
        script.write(map::at::customization, static_cast<uint32_t>(job_.associated.bytes.size));
        step_ = Step::Associated;
        return;
    }
    const unsigned count = masked_ ? 2 : 1;
    const Shares shares(job_, count);
    for (unsigned i = 0; i < count; ++i) script.send(map::at::key, {shares[i], job_.key.size});
    const uint32_t direction = job_.kind == Kind::Decrypt ? map::start_decrypt : 0;
    script.write(map::at::start, job_.variant | direction | map::start_forget_key);
    for (unsigned i = 0; i < count; ++i)
        script.send(map::at::nonce, {shares[i] + job_.key.size, nonce_bytes});
    step_ = Step::FirstAssociated;
}

void AccessBatch::associate(Script& script) {
    const size_t most = piece_bytes(script, 1);
    const ByteView piece = reader_.take(most);
    const bool absent = piece.size == 0 && step_ == Step::FirstAssociated;
    step_ = Step::Associated;
    script.send(map::at::associated, piece);
    if (piece.size == most) return;
    if (!absent) script.send_last(map::at::associated_last, piece);
    open_message();
}

void AccessBatch::open_message() {
    reader_.open(job_.message, job_.kind == Kind::Decrypt ? job_.length : 0);
    step_ = Step::Message;
}

void AccessBatch::send_message(Script& script, Ledger& ledger) {
    const bool answered = job_.kind != Kind::Hash;
    const size_t most = piece_bytes(script, answered ? 2 : 1);
    const ByteView piece = reader_.take(most);
    if (answered) {
        ledger.pieces.push_back({next_, produced_, piece.size, script.size() + 1, 2});
        produced_ += piece.size;
    }
    script.send(map::at::message, piece, answered);
    if (piece.size == most) return;
    script.send_last(map::at::message_last, piece, answered);
    step_ = answered ? Step::Tag : Step::Digest;
}

void AccessBatch::exchange_tag(Script& script, Ledger& ledger) {
    const auto length = static_cast<size_t>(job_.length);
    if (job_.kind == Kind::Encrypt) {
        ledger.pieces.push_back({next_, produced_, length, script.size(), 1});
        script.read(map::at::tag, full_tag_bytes / word_bytes);
        return end_job();
    }
    static constexpr uint8_t zeros[full_tag_bytes]{};
    const bool truncated = reader_.trailer().size < length;
    const ByteView tag{truncated ? zeros : reader_.trailer().data, length};
    script.send(map::at::tag, tag);
    if (length < full_tag_bytes) script.send_last(map::at::tag_last, tag);
    ledger.verdicts.push_back({next_, script.size(), truncated});
    script.read(map::at::verdict);
    end_job();
}

void AccessBatch::squeeze(Script& script, Ledger& ledger) {
    const auto size =
        static_cast<size_t>(std::min<uint64_t>(job_.length - produced_, piece_bytes(script, 1)));
    ledger.pieces.push_back({next_, produced_, size, script.size(), 1});
    script.read(map::at::digest, (size + word_bytes - 1) / word_bytes);
    produced_ += size;
    if (produced_ < job_.length) return;
    if (variant_table[job_.variant].mode != Mode::Hash) script.write(map::at::control, map::control_stop);
    end_job();
}

void AccessBatch::end_job() {
    ++next_;
    step_ = Step::Start;
}

}  // namespace ascon::host::mmio
