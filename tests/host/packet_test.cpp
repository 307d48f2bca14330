// The library on the model that ASCON_TEST_MODEL names: array calls on any core, and a packet engine's own
// rules.
#include "board_test.hpp"

namespace {

class Arrays : public testing::Test {
protected:
    static Device simulate() {
        const char* const library = std::getenv("ASCON_TEST_MODEL");
        return Device::simulate(library != nullptr ? library : "", {0, std::chrono::seconds(60), 2048});
    }

    static Data row(const Rows& rows, size_t index) { return {rows[index], rows[index] + rows.size()}; }

    static constexpr size_t count = 300;
    Device model = simulate();
    const Data secret = counting(16);
    const Data nonce_bytes = noise(count * 16, 1);
    const Rows nonces{nonce_bytes.data(), count, 16};
};

using Packets = Arrays;

TEST_F(Arrays, GiveWhatJobsGiveInPlaceOrNot) {
    const Data header_bytes = noise(count * 14, 2);
    const Rows headers(header_bytes.data(), count, 14);
    for (const size_t headroom : {14, 0}) {
        const MutableRows plain = model.allocate(count + 1, 50, headroom).slice(1, count);
        const MutableRows sealed = model.allocate(count, 50 + 12, headroom);
        const MutableRows opened = model.allocate(count, 50, headroom);
        for (size_t i = 0; i < count; ++i) std::fill_n(plain[i], 50, i + 1);
        model.encrypt_many(secret, nonces, headers, plain, sealed, Cipher().tag_length(12));
        for (const size_t i : {size_t{0}, count - 1}) {
            ASSERT_EQ(
                row(sealed, i),
                model.run(Job::encrypt(secret, row(nonces, i), row(headers, i), row(plain, i)).length(12)));
        }
        sealed[7][0] ^= 1;
        std::fill_n(opened[7], 50, 0xFF);
        const Data ok = model.decrypt_many(secret, nonces, headers, sealed, opened, Cipher().tag_length(12));
        for (size_t i = 0; i < count; ++i) {
            ASSERT_EQ(ok[i], i != 7);
            ASSERT_EQ(row(opened, i), i != 7 ? row(plain, i) : Data(50));
        }
    }
    EXPECT_GT(model.core_seconds(), 0);
}

TEST_F(Arrays, SealAndUnseal) {
    const Data key = generate_key(), header = noise(5, 2);
    const Data box = model.seal(key, secret, header);
    EXPECT_EQ(model.run(Job::decrypt(key, {box.data(), 16}, header, Bytes(&box[16], box.size() - 16))),
              secret);
    EXPECT_EQ(model.unseal(key, box, header), secret);
    EXPECT_NE(model.seal(key, secret, header), box);
    EXPECT_THROW(model.unseal(key, box), InvalidTag);
    EXPECT_THROW(model.unseal(key, Data(9), header), InvalidTag);

    const Rows one_header(header.data(), count, header.size(), 0);
    const MutableRows boxes = model.allocate(count, 16 + seal_overhead), opened = model.allocate(count, 16);
    model.seal_many(key, nonces, one_header, boxes);
    EXPECT_EQ(model.unseal(key, row(boxes, 5), header), row(nonces, 5));
    boxes[7][0] ^= 1;
    const Data ok = model.unseal_many(key, boxes, one_header, opened);
    for (size_t i = 0; i < count; ++i) {
        ASSERT_EQ(ok[i], i != 7);
        ASSERT_EQ(row(opened, i), i != 7 ? row(nonces, i) : Data(16));
    }
    EXPECT_THROW(model.seal_many(key, nonces, {}, model.allocate(count, 36)), JobError);
}

TEST_F(Arrays, HashIntoPlainMemoryOrAnotherDevicesRows) {
    Data memory(count * 40);
    for (const MutableRows& out : {MutableRows(memory.data(), count, 40), simulate().allocate(count, 40)}) {
        model.hash_many(nonces, out, "XOF128");
        EXPECT_EQ(row(out, count - 1),
                  model.run(Job::hash(row(nonces, count - 1)).variant("XOF128").length(40)));
    }
}

TEST_F(Arrays, RefuseWhatIsWrongOrUnsafe) {
    const MutableRows plain = model.allocate(count, 32), sealed = model.allocate(count, 48);
    const auto refusal = [&](const Rows& given_nonces, const Rows& in, const MutableRows& out) {
        return message_of<JobError>([&] { model.encrypt_many(secret, given_nonces, {}, in, out); });
    };
    EXPECT_TRUE(
        mentions(refusal({plain[0], count, 16}, plain, sealed), "rows 0 and 1 have the same key and nonce"));
    Data twins = nonce_bytes;
    std::copy_n(&twins[16 * 3], 16, &twins[16 * 250]);
    EXPECT_TRUE(mentions(refusal({twins.data(), count, 16}, plain, sealed), "rows 3 and 250"));
    model.encrypt_many(secret, {twins.data(), count, 16}, {}, plain, sealed,
                       Cipher().allow_repeated_nonces());
    EXPECT_TRUE(mentions(refusal(nonces, plain, sealed.slice(0, 5)), "out needs 300 rows, not 5"));
    EXPECT_TRUE(mentions(refusal(nonces, sealed, plain), "the output needs 64 bytes, not 32"));
    EXPECT_TRUE(
        mentions(refusal(nonces, plain, model.allocate(count, 36)), "the output needs 48 bytes, not 36"));
    EXPECT_TRUE(mentions(refusal(nonces, {sealed[0], count, 32, 48}, sealed), "out overlaps an input"));
    EXPECT_TRUE(mentions(refusal(nonces, plain, {sealed[0], count, 48, 16}), "overlap one another"));
    EXPECT_THROW(sealed.slice(1, count), std::out_of_range);
    EXPECT_THROW(model.allocate(SIZE_MAX / 8, 64), std::length_error);
}

TEST_F(Packets, HaveALimit) {
    ASSERT_EQ(model.max_packet(), 2048U);
    EXPECT_EQ(model.identity().front_end, ascon::wire::FrontEnd::Packet);
    const Job job = Job::encrypt(secret, secret, Data(49), Data(2000));
    EXPECT_TRUE(mentions(message_of<JobError>([&] { model.validate(job); }), "max_packet is 2048"));
    EXPECT_TRUE(mentions(message_of<JobError>([&] { return model.run({job, job}); }), "job 0: "));
}

TEST_F(Packets, SubmissionsEndInAnyOrderOrAreDropped) {
    const Data message = noise(1000, 3);
    const std::vector jobs(50, Job::encrypt(secret, secret, {}, message));
    const Data wanted = model.run(jobs.front());
    std::optional<Pending> dropped = model.submit(jobs, allow_repeated_nonces);
    Pending first = model.submit(jobs, allow_repeated_nonces),
            second = model.submit(jobs, allow_repeated_nonces), none = model.submit({});
    dropped.reset();
    EXPECT_EQ(second.wait().back().bytes(), wanted);
    EXPECT_EQ(first.wait().back().bytes(), wanted);
    EXPECT_TRUE(none.wait().empty());
}

TEST_F(Packets, AFailedStreamOrTagDiscardsItsSink) {
    PieceSource broken(Data(100), 1);
    DataSink of_broken, of_forged, full(0);
    Pending pending = model.submit({Job::hash(broken).into(of_broken)});
    EXPECT_THROW(pending.wait(), std::ios::failure);
    EXPECT_THROW(model.run(Job::decrypt(secret, secret, {}, Data(40)).into(of_forged)), InvalidTag);
    EXPECT_THROW(model.run(Job::hash(secret).into(full)), std::ios::failure);
    for (const DataSink* sink : {&of_broken, &of_forged, &full}) EXPECT_EQ(sink->discards, 1U);
}

TEST_F(Packets, AForkedChildHasItsOwnModel) {
    const Data wanted = model.run(Job::encrypt(secret, secret, {}, secret));
    EXPECT_TRUE(
        holds_in_child([&] { return model.run(Job::encrypt(secret, secret, {}, secret)) == wanted; }));
}

}  // namespace
