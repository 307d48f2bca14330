// What a job keeps of its inputs, and what happens where jobs, or processes, share something.
#include <array>
#include <future>

#include "board_test.hpp"

using Ownership = BoardTest;

TEST_F(Ownership, EachJobOfABatchKeepsItsOwnSecrets) {
    std::vector<Job> jobs;
    std::vector<Data> expected;
    Data counter(16);
    for (uint8_t i = 1; i <= 3; ++i) {
        counter.back() = i;
        for (const Job& job :
             {Job::encrypt(key, counter, {}, key), Job::encrypt(counter, nonce, {}, key),
              Job::encrypt(key, counting(16, i), {}, key), encrypt(key).nonce_mask(counter),
              Job::mac(counter, key), Job::hash(key).variant("CXOF128").customization(counter)}) {
            expected.push_back(device().run(job));
            jobs.push_back(job);
        }
    }
    counter.back() = 0;
    const std::vector<Result> results = device().run(jobs, allow_repeated_nonces);
    for (size_t i = 0; i < jobs.size(); ++i) EXPECT_EQ(results.at(i).bytes(), expected[i]) << i;
    EXPECT_TRUE(
        mentions(message_of<JobError>([&] { return device().run(Job::mac(Data(99), key)); }), "not 99"));
}

TEST_F(Ownership, TemporariesLastUntilTheResult) {
    const std::string text(40, 'x');
    const std::array<uint8_t, 3> header{1, 2, 3};
    const Data expected = device().run(Job::encrypt(key, nonce, header, text));
    const auto through_a_view = [&](const Bytes& message) {
        return Job::encrypt(key, nonce, header, message);
    };
    // The long job keeps the others from being packed before their temporaries have gone.
    Pending pending =
        device().submit({encrypt(Data(long_message)),
                         Job::encrypt(key, nonce, std::array<uint8_t, 3>{1, 2, 3}, std::string(40, 'x')),
                         through_a_view(Data(40, 'x'))},
                        allow_repeated_nonces);
    const std::vector<Result> results = pending.wait();
    EXPECT_EQ(results.at(0).bytes(), device().run(encrypt(long_message)));
    EXPECT_EQ(results.at(1).bytes(), expected);
    EXPECT_EQ(results.at(2).bytes(), expected);
}

TEST_F(Ownership, AJobCopiesItsMessageUnlessItBorrowsIt) {
    std::string text(40, 'x');
    const Job owning = Job::encrypt(key, nonce, std::string_view(text), Bytes(text.data(), text.size()));
    const Job borrowing = Job::encrypt(key, nonce, borrow(text), borrow(text));
    const Data before = device().run(Job::encrypt(key, nonce, text, text));
    text[0] = 'y';
    EXPECT_EQ(device().run(owning), before);
    EXPECT_EQ(device().run(borrowing), device().run(Job::encrypt(key, nonce, text, text)));
}

TEST_F(Ownership, ARepeatedNonceIsRefused) {
    const std::vector jobs{encrypt(key), Job::hash(key), Job::encrypt(nonce, nonce, {}, key), encrypt(nonce)};
    EXPECT_TRUE(
        mentions(message_of<JobError>([&] { return device().run(jobs); }), "jobs 0 and 3 have the same key"));
}

TEST_F(Ownership, ASpentStreamIsRefused) {
    PieceSource source(key);
    const Job job = Job::hash(source);
    EXPECT_EQ(device().run(job), device().run(Job::hash(key)));
    for (const Job& again : {job, Job::hash(source)})
        EXPECT_TRUE(
            mentions(message_of<JobError>([&] { return device().run(again); }), "the stream is spent"));
    expect_working();
}

TEST_F(Ownership, AJobWipesItsSecrets) {
    alignas(Job) std::array<uint8_t, sizeof(Job)> room{};
    const auto holds = [&](const Data& secret) {
        return memmem(room.data(), room.size(), secret.data(), secret.size()) != nullptr;
    };
    const Data mask = noise(16, 7);
    const Job* const job = new (room.data()) Job(encrypt({}).nonce_mask(mask));
    EXPECT_TRUE(holds(key) && holds(nonce) && holds(mask));
    job->~Job();
    EXPECT_FALSE(holds(key) || holds(nonce) || holds(mask));
}

TEST_F(Ownership, AnOutputNeverFeedsAnInput) {
    const size_t size = long_message.size();
    const Data expected = device().run(encrypt(long_message));
    for (const size_t output_at : {0, 15, 16, 17, 32, 5000}) {
        Data memory(2 * size);
        std::copy(long_message.begin(), long_message.end(), &memory[16]);
        const Job job = encrypt(borrow({&memory[16], size}));
        device().run(Job(job).into(&memory[output_at], size + 16));
        EXPECT_EQ(Data(&memory[output_at], &memory[output_at + size + 16]), expected) << output_at;

        std::copy(long_message.begin(), long_message.end(), &memory[16]);
        EXPECT_EQ(device()
                      .run({Job(job).into(&memory[output_at], size + 16), job}, allow_repeated_nonces)
                      .at(1)
                      .bytes(),
                  expected)
            << output_at;
    }
}

TEST_F(Ownership, AnOutputNeverDestroysAnother) {
    Data memory(64);
    const Job first = encrypt(key).into(memory.data(), memory.size());
    EXPECT_TRUE(mentions(
        message_of<JobError>([&] { return device().run({first, encrypt(key).into(&memory[31], 32)}); }),
        "jobs 0 and 1 overlap"));

    const Data forged = noise(32, 8);
    const auto results = device().run({encrypt(key).into(&memory[32], 32), encrypt(long_message),
                                       decrypt(forged).into(memory.data(), memory.size())},
                                      allow_repeated_nonces);
    EXPECT_FALSE(results.at(2).authentic());
    EXPECT_EQ(Data(memory.begin() + 32, memory.end()), device().run(encrypt(key)));
}

TEST_F(Ownership, AStreamIsReadInOneRoleOnly) {
    PieceSource source(key);
    DataSink sink;
    EXPECT_THROW(device().run(Job::encrypt(key, nonce, source, source).into(sink)), JobError);
    EXPECT_THROW(static_cast<void>(device().run({Job::hash(source), Job::hash(source)})), JobError);
    EXPECT_EQ(device().run(Job::hash(source)), device().run(Job::hash(key)));
}

TEST_F(Ownership, AChildLeavesTheBoardAndItsJobsToTheParent) {
    const Data expected = device().run(encrypt(long_message));
    EXPECT_TRUE(holds_in_child([&] { return is_refused_as_inherited(device()); }));
    DataSink sink;
    auto pending = std::make_unique<Pending>(device().submit({encrypt(long_message).into(sink)}));
    EXPECT_TRUE(holds_in_child([&] {
        const unsigned transfers = counters().transfers;
        const bool refused =
            mentions(message_of<DeviceError>([&] { return pending->wait(); }), "parent process");
        pending.reset();
        close();
        return refused && sink.discards == 0 && counters().transfers == transfers && counters().buffers != 0;
    }));
    EXPECT_TRUE(mentions(message_of<SetupError>([] { return open(); }), "it holds"));
    pending->wait();
    EXPECT_EQ(sink.data, expected);
}

TEST_F(Ownership, AChildCanUseASimulationOnlyIfItWasIdle) {
    struct Blocked : Source {
        size_t read(MutableBytes /*into*/) override {
            entered.set_value();
            release.wait();
            return 0;
        }
        std::promise<void> entered;
        std::promise<void> released;
        std::future<void> release = released.get_future();
    } source;
    auto simulation = std::make_unique<Device>(Device::simulate());
    const Data expected = simulation->run(Job::hash({}));
    EXPECT_TRUE(holds_in_child([&] { return simulation->run(Job::hash({})) == expected; }));

    auto entered = source.entered.get_future();
    auto busy = std::async(std::launch::async, [&] { return simulation->run(Job::hash(source)); });
    entered.wait();
    EXPECT_TRUE(holds_in_child([&] {
        const bool refused = is_refused_as_inherited(*simulation);
        simulation.reset();
        return refused;
    }));
    source.released.set_value();
    EXPECT_EQ(busy.get(), expected);
}
