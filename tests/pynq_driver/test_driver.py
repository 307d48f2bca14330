import asyncio
import io
import os
import tracemalloc

import ascon_hls
import pytest
from ascon_hls import Decrypt, Encrypt, Hash, InvalidTag, Mac
from ascon_hls.config import AEAD_VARIANTS, parse
from ascon_hls.spec.variants import MAC_VARIANTS
from pynq_driver.samples import KEY, NONCE, assert_works, leaks, noise


def mixed_jobs(config):
    jobs = []
    for variant in config.algorithms:
        for size in (0, 1, 15, 16, 17, 100, 5000):
            if variant in AEAD_VARIANTS:
                key = noise(20 if variant == "Ascon-80pq" else 16, size)
                jobs.append(Encrypt(key, NONCE, noise(size % 37), noise(size), variant))
            elif variant in MAC_VARIANTS:
                jobs.append(Mac(KEY, noise(min(size, 16) if variant == "Ascon-PrfShort" else size), variant))
            else:
                jobs.append(Hash(noise(size), variant))
    return jobs


@pytest.mark.parametrize("preset", ascon_hls.config.presets_of("frames"))
def test_every_preset_gives_the_results_of_sim(open_device, sim, preset):
    device = open_device(preset, length_width=12)
    assert device.config == parse(preset)
    jobs = mixed_jobs(device.config)
    results = device.run(jobs, allow_repeated_nonces=True)
    assert results == sim.run(jobs, allow_repeated_nonces=True)
    sealed = [(job, text) for job, text in zip(jobs, results, strict=True) if isinstance(job, Encrypt)]
    opened = device.run(Decrypt(job.key, NONCE, job.associateddata, text, job.variant) for job, text in sealed)
    assert opened == [job.plaintext for job, _ in sealed]


@pytest.mark.parametrize("preset", ascon_hls.config.presets_of("frames"))
def test_a_thousand_short_messages_take_one_transfer_each_way(board, open_device, sim, preset):
    device = open_device(preset)
    jobs = [Encrypt(KEY, index.to_bytes(16, "little"), b"header", noise(64, index)) for index in range(1000)]
    before = board.activity
    assert device.run(jobs) == sim.run(jobs)
    assert (board.activity.sent - before.sent, board.activity.received - before.received) == (1, 1)


def test_transfers_are_split_at_the_length_limit_of_the_dma(board, open_device, sim):
    device = open_device(length_width=14)
    transfers = set()
    for size in (*range(16_000, 16_384, 16), 16_383, 16_384, 16_385):
        before = board.activity.sent
        assert device.encrypt(KEY, NONCE, b"", noise(size)) == sim.encrypt(KEY, NONCE, b"", noise(size))
        transfers.add(board.activity.sent - before)
    assert transfers == {1, 2}


class Zeros:
    def __init__(self, size, on_read=lambda: None):
        self.left, self.on_read = size, on_read

    def read(self, size):
        self.on_read()
        size = min(size, self.left)
        self.left -= size
        return bytes(size)


def test_the_next_transfer_is_packed_while_one_is_in_flight(board, open_device):
    device = open_device(buffer_size=1 << 17)
    start = board.activity
    seen = []
    device.hash(Zeros(1 << 19, lambda: seen.append(board.activity)))
    # The simulated core runs only while it is polled: one transfer has been started, and no clock has passed.
    assert any(now.sent == start.sent + 1 and now.clocks == start.clocks for now in seen)


def test_memory_is_bounded_and_buffers_are_reused(board, open_device):
    device = open_device(buffer_size=1 << 16)
    allocations = board.activity.allocations
    tracemalloc.start()
    try:
        device.encrypt_file(KEY, NONCE, b"", Zeros(8 << 20), os.devnull)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2 << 20
    assert board.activity.allocations == allocations == 4


def test_clocks_equal_those_of_sim(open_device):
    with ascon_hls.open(engine="sim", config="nist") as reference:
        counts = []
        for device in (open_device("nist"), reference):
            device.hash(b"")
            before = device.cycles
            device.encrypt(KEY, NONCE, b"", noise(100_000))
            counts.append(device.cycles - before)
    assert counts[0] == counts[1]


def test_the_event_loop_runs_during_a_transfer_and_can_cancel_it(board, open_device):
    device = open_device()

    async def main():
        board.inject("stalled-core", after_beats=10)
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(device.hash_async(noise(1000)), 0.05)
        await device.hash_async(b"")

    asyncio.run(main())
    assert_works(device)


@pytest.mark.parametrize("size", [33, 10_000])
def test_no_key_or_plaintext_stays_in_dma_memory(board, open_device, size):
    device = open_device(buffer_size=4096)
    key, message = noise(16, 1), noise(size, 2)
    sealed = device.encrypt(key, NONCE, b"", message)
    assert not any(any(buffer) for buffer in board.buffers()[1::2])
    assert not leaks(board, key, message[:16], message[-17:-1])
    output = io.BytesIO()
    with pytest.raises(InvalidTag):
        device.decrypt_file(key, NONCE, b"", io.BytesIO(sealed[:-1] + bytes([sealed[-1] ^ 1])), output)
    assert output.getvalue() == b""
    assert not any(any(buffer) for buffer in board.buffers())
    assert_works(device)


def test_closing_frees_the_buffers(board, open_device):
    device = open_device()
    assert len(board.buffers()) == 4
    device.close()
    assert board.buffers() == []
    with pytest.raises(ValueError, match="closed"):
        device.hash(b"")
