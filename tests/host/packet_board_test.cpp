// The library on a board with a packet engine, which works or fails.
#include "board_test.hpp"

namespace {

using test_board::Mover;

class PacketBoard : public BoardTest {
protected:
    static constexpr std::chrono::milliseconds impatient{200};
    // They take two transfers in place. A third of them take four if they are copied.
    static constexpr size_t count = 120, size = 1400;

    static Data row(const Rows& rows, size_t index) { return {rows[index], rows[index] + rows.size()}; }
    static size_t bytes_asked(Mover mover) { return counters().bytes_asked.at(static_cast<size_t>(mover)); }

    static bool lies_in(Mover mover, const Rows& rows) {
        const uint8_t* const memory = counters().latest_memory.at(static_cast<size_t>(mover));
        return rows[0] < memory && memory < rows[count - 1];
    }

    // Each has a key of its own.
    std::vector<Job> encryptions() const {
        std::vector<Job> jobs;
        jobs.reserve(count / 3);
        for (size_t i = 0; i < count / 3; ++i) jobs.push_back(Job::encrypt(row(keys, i), nonce, {}, message));
        return jobs;
    }

    // Beats that are left over show in the second packet, if not in the first.
    void expect_clean() {
        EXPECT_EQ(counters().live_runs, 0U);
        EXPECT_FALSE(lingers(Data(message.begin(), message.begin() + 64)));
        EXPECT_FALSE(lingers(key));
        expect_working();
        expect_working();
    }

    const Data message = noise(size, 4);
    const Data nonce_bytes = noise(count * 16, 5);
    const Rows nonces{nonce_bytes.data(), count, 16};
    const Data key_bytes = noise(count * 16, 7);
    const Rows keys{key_bytes.data(), count, 16};
};

TEST_F(PacketBoard, TheMoversUseAllocatedRowsInPlace) {
    // Neither a row nor a transfer starts on a cache line.
    const MutableRows plain = device().allocate(count + 1, size, 16).slice(1, count);
    const MutableRows sealed = device().allocate(count, size + 16, 16);
    const MutableRows opened = device().allocate(count, size, 16);
    for (size_t i = 0; i < count; ++i) std::fill_n(plain[i], size, i + 1);
    const unsigned allocations = counters().allocations;
    device().encrypt_many(key, nonces, nonces, plain, sealed);
    EXPECT_TRUE(lies_in(Mover::Mm2s, plain) && lies_in(Mover::S2mm, sealed));
    EXPECT_EQ(counters().allocations, allocations);
    const Data last = row(nonces, count - 1);
    EXPECT_EQ(row(sealed, count - 1),
              Device::simulate().run(Job::encrypt(key, last, last, row(plain, count - 1))));

    sealed[20][0] ^= 1;
    std::fill_n(opened[20], size, 0xFF);
    const Data ok = device().decrypt_many(key, nonces, nonces, sealed, opened);
    close();
    for (size_t i = 0; i < count; ++i) {
        ASSERT_EQ(ok[i], i != 20);
        ASSERT_EQ(row(opened, i), i != 20 ? row(plain, i) : Data(size));
    }
}

TEST_F(PacketBoard, RowsAreFreedWithTheirLastCopyButNotByAChild) {
    const unsigned buffers = counters().buffers;
    {
        MutableRows plain = device().allocate(count, 64);
        device().encrypt_many(key, nonces, {}, plain, device().allocate(count, 80));
        EXPECT_EQ(counters().buffers, buffers + 1);
        EXPECT_TRUE(holds_in_child([&] {
            plain = {};
            return counters().buffers == buffers + 1;
        }));
    }
    EXPECT_EQ(counters().buffers, buffers);
}

TEST_F(PacketBoard, AKeyIsLoadedOnceAndErasedOnClosing) {
    const size_t before = bytes_asked(Mover::Keys);
    for (int call = 0; call < 2; ++call)
        static_cast<void>(device().run(std::vector(count / 3, encrypt(message)), allow_repeated_nonces));
    EXPECT_EQ(bytes_asked(Mover::Keys) - before, 32U);
    EXPECT_EQ(test_board::keys_in_engine(), 1U);
    EXPECT_FALSE(lingers(key));
    close();
    EXPECT_EQ(test_board::keys_in_engine(), 0U);
    EXPECT_EQ(counters().buffers, 0U);
}

TEST_F(PacketBoard, OneBatchIsPackedWhileAnotherRuns) {
    const Data second_message = noise(64, 6);
    Pending first = device().submit({encrypt(message)});
    Pending second = device().submit({encrypt(second_message)});
    EXPECT_EQ(counters().live_runs, 4U);
    EXPECT_TRUE(lingers(second_message));
    EXPECT_EQ(second.wait().at(0).bytes(), Device::simulate().run(encrypt(second_message)));
    EXPECT_EQ(counters().syncs_under_live_runs, 0U);
    EXPECT_FALSE(lingers(second_message));
}

TEST_F(PacketBoard, AFailedRunIsReportedAndRecoveredFrom) {
    const std::vector<Job> jobs = encryptions();
    for (const auto& [mover, name] : {std::pair{Mover::Mm2s, "ascon_mm2s"},
                                      {Mover::S2mm, "ascon_s2mm"},
                                      {Mover::Keys, "ascon_keys"},
                                      {Mover::Descriptors, "ascon_descriptors"},
                                      {Mover::Results, "ascon_results"}}) {
        for (const auto& [runs_before, bytes_moved] : {std::pair{0U, size_t{0}}, {2, 160}}) {
            const bool timeout = runs_before != 0;
            const std::string expected =
                std::string(name) + " ended in state " + (timeout ? "TIMEOUT" : "ERROR");
            SCOPED_TRACE(expected);
            test_board::inject({mover, runs_before, timeout, bytes_moved});
            EXPECT_EQ(message_of<DeviceError>([&] { return device().run(jobs); }), expected);
            EXPECT_EQ(test_board::keys_in_engine(), 0U);
            EXPECT_FALSE(lingers(row(keys, 0)) || lingers(row(keys, 25)));
            expect_clean();
        }
    }
}

TEST_F(PacketBoard, AFaultLeavesNoPlaintextInTheOutput) {
    const MutableRows plain = device().allocate(count, size), sealed = device().allocate(count, size + 16);
    for (size_t i = 0; i < count; ++i) std::fill_n(plain[i], size, 0x77);
    device().encrypt_many(key, nonces, {}, plain, sealed);
    test_board::inject({Mover::Results, 1, false, 64});
    EXPECT_THROW(static_cast<void>(device().decrypt_many(key, nonces, {}, sealed, plain)), DeviceError);
    for (size_t i = 0; i < count; ++i) ASSERT_EQ(row(plain, i), Data(size));
    expect_working();
}

TEST_F(PacketBoard, RecoveryOutlastsFurtherFailures) {
    for (const Mover mover : {Mover::Mm2s, Mover::S2mm, Mover::Keys, Mover::Descriptors, Mover::Results}) {
        SCOPED_TRACE(static_cast<int>(mover));
        for (const Mover first : {Mover::Descriptors, Mover::S2mm}) test_board::inject({first, 0, false, 32});
        for (const unsigned runs_before : {1, 2}) test_board::inject({mover, runs_before, false, 0});
        EXPECT_THROW(device().run(std::vector(3, encrypt(message)), allow_repeated_nonces), DeviceError);
        expect_clean();
    }
}

TEST_F(PacketBoard, NoMixOfFaultsGivesAWrongResult) {
    const std::vector jobs(14, encrypt(message));
    const Data expected = Device::simulate().run(jobs.front());
    std::minstd_rand random(8);  // NOLINT(bugprone-random-generator-seed): every run has the same faults.
    unsigned faults = 0, failures = 0;
    for (; faults < 40; ++faults) {
        const auto mover = static_cast<Mover>(random() % test_board::mover_count);
        test_board::inject({mover, static_cast<unsigned>(random() % 4), false, 32 * (random() % 12)});
        if (faults % 2 == 0) continue;
        try {
            for (const Result& result : device().run(jobs, allow_repeated_nonces))
                ASSERT_EQ(result.bytes(), expected);
        } catch (const DeviceError&) {
            ++failures;
        }
    }
    EXPECT_GT(failures, 5U);
    test_board::cancel_faults();
    expect_working();
    expect_clean();
}

TEST_F(PacketBoard, OpeningClearsWhatAKilledHostHasLeft) {
    Data sized(96);
    for (size_t at = 0; at < sized.size(); at += 32) {
        sized[at + 19] = 2;
        sized[at + 23] = 0x80;  // 32 KiB each.
    }
    const Data unsized(64), one_beat(16, 1), old_token(23, 2), room(4096);
    using Runs = std::vector<std::pair<Mover, Data>>;
    for (const Runs& left :
         {Runs{{Mover::Descriptors, sized}, {Mover::Mm2s, one_beat}}, Runs{{Mover::Descriptors, unsized}},
          Runs{{Mover::Mm2s, one_beat}, {Mover::Mm2s, old_token}, {Mover::Mm2s, one_beat}},
          Runs{{Mover::Results, room}, {Mover::S2mm, room}}}) {
        close();
        for (const auto& [mover, bytes] : left) test_board::leave_behind(mover, bytes);
        reopen(std::chrono::seconds(60));
        expect_clean();
    }
}

TEST_F(PacketBoard, AMissedSyncIsNoticed) {
    reopen(impatient);
    for (bool* const skip : {&switches().skip_syncs_to_device, &switches().skip_syncs_from_device}) {
        *skip = true;
        EXPECT_THROW(device().run(encrypt(nonce)), DeviceError);
        switches() = {};
        expect_working();
        expect_clean();
    }
}

TEST_F(PacketBoard, QueuedJobsSurviveAnEarlierFault) {
    const Data expected = device().run(encrypt(nonce));
    test_board::inject({Mover::S2mm, 0, false, 0});
    Pending lost = device().submit(encryptions());
    Pending queued = device().submit({encrypt(nonce)});
    EXPECT_EQ(queued.wait().at(0).bytes(), expected);
    EXPECT_THROW(lost.wait(), DeviceError);
}

TEST_F(PacketBoard, AStalledCoreTimesOutAndWorksOnceItMovesAgain) {
    reopen(impatient);
    switches().stall_core = true;
    EXPECT_THROW(device().run(encrypt(message)), DeviceTimeout);
    EXPECT_FALSE(lingers(message));
    EXPECT_TRUE(mentions(message_of<DeviceTimeout>([&] { return device().run(encrypt(nonce)); }), "200 ms"));
    switches() = {};
    expect_working();
    expect_clean();
}

TEST_F(PacketBoard, ACorruptResultOrARefusedStartIsADeviceError) {
    for (bool* const fault : {&switches().corrupt_next_status, &switches().refuse_runs}) {
        *fault = true;
        EXPECT_THROW(device().run(encrypt(message)), DeviceError);
        EXPECT_FALSE(lingers(message));
        switches() = {};
        expect_clean();
    }
}

TEST_F(PacketBoard, ASecondHostAndAForkedChildAreTurnedAway) {
    EXPECT_TRUE(mentions(message_of<SetupError>([] { return open(); }), "in use"));
    EXPECT_TRUE(holds_in_child([&] { return is_refused_as_inherited(device()); }));
    expect_working();
}

TEST_F(PacketBoard, ALackOfDeviceMemoryIsASetupError) {
    switches().refuse_allocations = true;
    EXPECT_TRUE(mentions(message_of<SetupError>([&] { return device().allocate(4, 64); }),
                         "cannot allocate 256 bytes"));
    expect_working();
    close();
    EXPECT_TRUE(mentions(message_of<SetupError>([] { return open(); }), "cannot allocate"));
}

TEST_F(PacketBoard, AnEngineWithAnUnknownFlagIsRefusedOnOpening) {
    close();
    switches().extra_identity_bit = 250;
    EXPECT_TRUE(mentions(message_of<SetupError>([] { return open(); }), "sets flag 2"));
    switches() = {};
    reopen(std::chrono::seconds(60));
    expect_working();
}

// Each of these can leave the board taken, so it has a suite, and thus a process, of its own.
using DeadEngine = PacketBoard;
using LaterEngine = PacketBoard;

TEST_F(DeadEngine, ClosingKeepsTheBuffersOfLiveRuns) {
    reopen(impatient);
    switches().stall_core = true;
    static_cast<void>(device().submit({encrypt(message)}));
    close();
    EXPECT_NE(counters().live_runs, 0U);
    EXPECT_NE(counters().buffers, 0U);
    EXPECT_FALSE(lingers(message));
}

TEST_F(LaterEngine, IsRefusedOnOpening) {
    close();
    switches().extra_identity_bit = 152;
    EXPECT_TRUE(mentions(message_of<SetupError>([] { return open(); }), "packet format version 3"));
}

}  // namespace
