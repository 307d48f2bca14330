"""Threads, several devices and asyncio."""

import asyncio
import threading

import ascon_hls
import pytest
from ascon_hls import Hash, Mac
from support import expected

KEY = bytes(range(16))
NONCE = bytes(range(16, 32))


def test_two_devices_share_no_state():
    message = bytes(range(256)) * 8
    with ascon_hls.open(buffer_size=512) as first, ascon_hls.open() as second:

        class UsesTheOther:
            """Runs jobs on the second device while the first has one open."""

            rest = message

            def read(self, size):
                cycles = first.cycles
                assert second.mac(KEY, b"other") == expected(Mac(KEY, b"other"))
                assert first.cycles == cycles
                piece, self.rest = self.rest[:size], self.rest[size:]
                return piece

        assert first.hash(UsesTheOther()) == expected(Hash(message))


def test_cancelling_stops_an_endless_job_and_writes_no_file(sim, tmp_path):
    started = threading.Event()

    class Endless:
        def read(self, size):
            started.set()
            return bytes(size)

    async def main():
        task = asyncio.create_task(sim.encrypt_file_async(KEY, None, None, Endless(), tmp_path / "out"))
        while not started.is_set():
            await asyncio.sleep(0.001)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        return await sim.hash_async(b"")

    assert asyncio.run(main()) == expected(Hash(b""))
    assert not list(tmp_path.iterdir())
