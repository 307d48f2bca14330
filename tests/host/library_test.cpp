// The library on a board that works.
#include <thread>

#include "board_test.hpp"

using Library = BoardTest;

TEST_F(Library, AgreesWithTheSimulationAcrossTransferBoundaries) {
    Device simulation = Device::simulate();
    for (size_t size = buffer_size - 400; size < buffer_size + 20; size += 15) {
        const Data message = noise(size, size);
        const Data ciphertext = device().run(encrypt(message));
        ASSERT_EQ(ciphertext, simulation.run(encrypt(message))) << size;
        ASSERT_EQ(device().run(decrypt(ciphertext)), message) << size;
    }
}

TEST_F(Library, WorksInPlaceAtOddAddresses) {
    for (const size_t size : {0, 1, 7, 15, 16, 17, 5000}) {
        const Data message = noise(size, 4);
        Data memory(1 + size + 16);
        uint8_t* const start = memory.data() + 1;
        std::copy(message.begin(), message.end(), start);
        device().run(encrypt(Bytes(start, size)).into(start, size + 16));
        EXPECT_EQ(Data(start, start + size + 16), device().run(encrypt(message)));
        device().run(decrypt(Bytes(start, size + 16)).into(start, size));
        EXPECT_EQ(Data(start, start + size), message);
    }
}

TEST_F(Library, SubmitStartsATransferAndDoesNotWait) {
    const Data expected = device().run(encrypt(long_message));
    counters().syncs_under_live_runs = 0;
    Pending pending = device().submit({encrypt(long_message)});
    EXPECT_EQ(counters().live_runs, 2U);
    EXPECT_EQ(pending.wait().at(0).bytes(), expected);
    EXPECT_EQ(counters().syncs_under_live_runs, 0U);
    EXPECT_THROW(pending.wait(), std::logic_error);
}

TEST_F(Library, PacksWhileTheOtherTransferIsInFlight) {
    struct Watcher : PieceSource {
        using PieceSource::PieceSource;
        size_t read(MutableBytes into) override {
            if (counters().transfers > first_transfer && counters().live_runs == 0) ++reads_with_idle_board;
            return PieceSource::read(into);
        }
        unsigned first_transfer = counters().transfers;
        unsigned reads_with_idle_board = 0;
    } source(long_message);
    DataSink sink;
    device().run(encrypt(source).into(sink));
    EXPECT_GE(counters().transfers - source.first_transfer, 6U);
    EXPECT_EQ(source.reads_with_idle_board, 0U);
}

TEST_F(Library, SubmissionsCanBeAwaitedInAnyOrder) {
    std::vector<Data> messages;
    std::vector<Pending> pending;
    for (const size_t size : {10, 5000, 0, 300, 2048}) messages.push_back(noise(size, size));
    pending.reserve(messages.size());
    for (const Data& message : messages)
        pending.push_back(device().submit({encrypt(message), encrypt(key)}, allow_repeated_nonces));
    for (const size_t i : {3, 0, 4, 2, 1}) {
        const std::vector<Result> results = pending[i].wait();
        EXPECT_EQ(device().run(decrypt(results.at(0).bytes())), messages[i]);
        EXPECT_EQ(device().run(decrypt(results.at(1).bytes())), key);
    }
    EXPECT_TRUE(device().run(std::vector<Job>{}).empty());
}

TEST_F(Library, SteadyStateAllocatesNoDeviceBuffers) {
    const unsigned allocations = counters().allocations;
    for (int i = 0; i < 3; ++i) device().run(decrypt(device().run(encrypt(long_message))));
    EXPECT_EQ(counters().allocations, allocations);
}

TEST_F(Library, PendingKeepsTheDeviceOpenAndThenAllIsFreed) {
    const Data expected = device().run(encrypt(long_message));
    Pending pending = device().submit({encrypt(long_message)});
    close();
    EXPECT_NE(counters().buffers, 0U);
    EXPECT_EQ(pending.wait().at(0).bytes(), expected);
    EXPECT_EQ(counters().buffers, 0U);
}

TEST_F(Library, ThreadsShareADevice) {
    const auto work = [&](unsigned seed) {
        for (unsigned i = 0; i < 5; ++i) {
            const Data message = noise(700 * i + seed, seed);
            EXPECT_EQ(device().run(decrypt(device().run(encrypt(message)))), message);
        }
    };
    std::thread first(work, 1);
    std::thread second(work, 2);
    work(3);
    first.join();
    second.join();
}

TEST_F(Library, BadJobsAreNamedBeforeAnythingIsSent) {
    const unsigned transfers = counters().transfers;
    const Data short_key(15);
    Data room(31);
    const auto refusal = [&](const Job& job) {
        return message_of<JobError>([&] { return device().run({encrypt(key), job}); });
    };
    EXPECT_TRUE(mentions(refusal(Job::encrypt(short_key, nonce, {}, {})), "job 1: "));
    EXPECT_TRUE(mentions(refusal(Job::encrypt(short_key, nonce, {}, {})), "key"));
    EXPECT_TRUE(mentions(refusal(Job::encrypt(key, {}, {}, {})), "nonce"));
    EXPECT_TRUE(mentions(refusal(encrypt(key).length(uint64_t{1} << 60)), "tag"));
    EXPECT_TRUE(mentions(refusal(encrypt(key).into(room.data(), room.size())), "32 bytes"));
    PieceSource source(key);
    EXPECT_TRUE(mentions(refusal(encrypt(source)), "sink"));
    EXPECT_THROW(encrypt(key).variant("Ascon-256"), JobError);
    EXPECT_THROW(encrypt(key).nonce_mask(Data{}), JobError);
    EXPECT_THROW(encrypt(key).customization(key), JobError);
    EXPECT_EQ(counters().transfers, transfers);
    static_assert(!std::is_constructible_v<Bytes, decltype("text")>);
    expect_working();
}

TEST_F(Library, NoSecretOutlastsItsTransfer) {
    Pending pending = device().submit({encrypt(long_message)});
    EXPECT_TRUE(lingers(long_message));
    const Data ciphertext = pending.wait().at(0).bytes();
    EXPECT_EQ(device().run(decrypt(ciphertext)), long_message);
    EXPECT_FALSE(lingers(long_message));
    EXPECT_FALSE(lingers(key));
}

TEST_F(Library, AFailedTagLeavesNoPlaintext) {
    for (const Data& message : {noise(33, 5), long_message}) {
        Data forged = device().run(encrypt(message));
        forged.back() ^= 1;
        EXPECT_THROW(device().run(decrypt(forged)), InvalidTag);

        Data memory(message.size(), 0xFF);
        EXPECT_THROW(device().run(decrypt(forged).into(memory.data(), memory.size())), InvalidTag);
        EXPECT_EQ(memory, Data(message.size()));

        PieceSource source(forged);
        DataSink sink;
        EXPECT_THROW(device().run(decrypt(source).into(sink)), InvalidTag);
        EXPECT_EQ(sink.discards, 1U);

        EXPECT_FALSE(lingers(message));
        EXPECT_FALSE(lingers(key));
        expect_working();
    }
}

TEST_F(Library, AFailedTagSparesTheRestOfItsBatch) {
    const Data good = device().run(encrypt(nonce));
    const Data cut(good.begin(), good.begin() + 9);
    const Data forged = noise(40, 6);
    const auto results = device().run({decrypt(good), decrypt(forged), decrypt(cut), decrypt(good)});
    EXPECT_EQ(results.at(0).bytes(), nonce);
    EXPECT_FALSE(results.at(1).authentic());
    EXPECT_THROW(results.at(2).bytes(), InvalidTag);
    EXPECT_EQ(results.at(3).bytes(), nonce);
}

TEST_F(Library, DroppingAPendingCancelsOnlyItsOwnJobs) {
    const Data ciphertext = device().run(encrypt(long_message));
    Data memory(long_message.size());
    Pending before = device().submit({encrypt(nonce)});
    Pending dropped = device().submit({decrypt(ciphertext).into(memory.data(), memory.size())});
    Pending after = device().submit({encrypt(nonce)});
    const Data expected = before.wait().at(0).bytes();
    dropped = std::move(after);
    EXPECT_EQ(memory, Data(memory.size()));
    EXPECT_FALSE(lingers(long_message));
    EXPECT_EQ(dropped.wait().at(0).bytes(), expected);
    expect_working();
}

TEST_F(Library, ABrokenStreamFailsOnlyItsOwnSubmission) {
    const Data ciphertext = device().run(encrypt(long_message));
    const Data expected = device().run(encrypt(nonce));
    for (const size_t at : {size_t{0}, buffer_size, 3 * buffer_size, 4 * buffer_size}) {
        for (const bool in_source : {true, false}) {
            PieceSource source(ciphertext, in_source ? at : SIZE_MAX);
            DataSink sink(in_source ? SIZE_MAX : at);
            Pending before = device().submit({encrypt(nonce)});
            Pending broken = device().submit({decrypt(source).into(sink)});
            Pending after = device().submit({encrypt(nonce)});
            EXPECT_EQ(after.wait().at(0).bytes(), expected);
            EXPECT_THROW(broken.wait(), std::ios::failure);
            EXPECT_EQ(before.wait().at(0).bytes(), expected);
            EXPECT_EQ(sink.discards, 1U);
            EXPECT_FALSE(lingers(long_message));
        }
    }
}
