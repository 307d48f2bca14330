"""A key that is loaded as shares stays in the masked peripheral, until it is forgotten or replaced by name."""

import random
from dataclasses import replace

import pytest
from ascon_hls import Encrypt
from support import expected

from firmware.rig import machine_for
from firmware.rig.cv32e40x import MASKS, with_peripheral
from firmware.rig.script import LOADED_KEY, UNWRITTEN, Script, Status

KEY, SHARE, NONCE = (random.Random(seed).randbytes(16) for seed in range(3))
OTHER_SHARE = bytes(a ^ b for a, b in zip(KEY, SHARE, strict=True))
SEALED = expected(Encrypt(KEY, NONCE, b"", b"21.5"))
ID, CONTROL, WIPE = 0x00, 0x08, 2

pytestmark = pytest.mark.xdist_group("masked_peripheral")


class Session:
    def __init__(self, machine):
        self.script = Script(machine)
        self.nonce, self.plain = self.script.put(NONCE), self.script.put(b"21.5")
        self.wanted = []

    def expect(self, status, function, *arguments, out=None, data=b""):
        self.wanted.append((self.script.call(function, *arguments), status, out and self.script.get(out), data))

    def load(self, status=Status.OK):
        self.expect(status, "ascon_load_key", self.script.put(SHARE, 1), self.script.put(OTHER_SHARE))

    def encrypt(self, status=Status.OK, key=LOADED_KEY):
        out = self.script.room(len(SEALED))
        data = SEALED if status is Status.OK else UNWRITTEN * len(SEALED)
        self.expect(status, "ascon_aead128_encrypt", out, self.plain, 4, 0, 0, self.nonce, key, out=out, data=data)

    def decrypt(self, status, sealed, data):
        out, given = self.script.room(4), self.script.put(sealed)
        self.expect(status, "ascon_aead128_decrypt", out, given, 20, 0, 0, self.nonce, LOADED_KEY, out=out, data=data)

    def check(self):
        self.script.run()
        found = [(call.status, reading.data if reading else b"") for call, _, reading, _ in self.wanted]
        assert found == [(status, data) for _, status, _, data in self.wanted]


@pytest.fixture(params=["mmio-masked1", pytest.param("mmio-ti-serial", marks=pytest.mark.slow)])
def session(request):
    return Session(with_peripheral(request.param, MASKS))


def test_it_outlasts_jobs_forgeries_errors_and_abandoned_jobs(session):
    session.load()
    session.encrypt()
    session.decrypt(Status.BAD_TAG, bytes(20), bytes(4))
    session.script.call("write_peripheral", ID, 0)
    context = session.script.context()
    session.expect(Status.OK, "ascon_aead128_start_encrypt", context, session.nonce, LOADED_KEY)
    session.script.call("abandon", context)
    session.expect(Status.OK, "ascon_aead128_start_decrypt", context, session.nonce, LOADED_KEY)
    session.decrypt(Status.OK, SEALED, b"21.5")
    session.check()


def test_no_other_key_replaces_it_or_stands_in_for_it(session):
    plain_key = session.script.put(KEY)
    session.expect(Status.OK, "ascon_aead128_start_encrypt", session.script.context(), session.nonce, plain_key)
    session.encrypt(Status.NO_KEY)
    session.load()
    session.encrypt(Status.KEY_IN_USE, session.nonce)
    session.encrypt()
    session.expect(Status.OK, "ascon_forget_key")
    session.encrypt(Status.NO_KEY)
    session.encrypt(key=plain_key)
    session.encrypt(Status.NO_KEY)
    session.check()


def test_a_key_that_other_code_has_wiped_is_missed(session):
    session.load()
    session.script.call("write_peripheral", CONTROL, WIPE)
    session.encrypt(Status.NO_KEY)
    session.encrypt(key=session.script.put(KEY))
    session.encrypt(Status.NO_KEY)
    session.check()


def test_the_generator_is_seeded_by_the_first_job_and_then_every_256_jobs():
    """Only a job that seeds takes longer."""
    session = Session(with_peripheral("mmio-masked1", MASKS))
    key = session.script.put(KEY)
    for _ in range(258):
        session.encrypt(key=key)
    session.check()
    counts = [call.instructions for call, *_ in session.wanted]
    assert [job for job, count in enumerate(counts) if count > counts[1] + 20] == [0, 256]


@pytest.mark.slow
def test_a_random_source_that_gives_only_zeros_is_reported():
    session = Session(with_peripheral("mmio-masked1", replace(MASKS, options=(*MASKS.options, "-DMASK_STEP=0"))))
    session.load(Status.PERIPHERAL)
    session.encrypt(Status.NO_KEY)
    session.check()


@pytest.mark.parametrize("has_masks", [False, True])
def test_an_unmasked_peripheral_takes_no_shares(has_masks):
    session = Session(with_peripheral(machine_for("mmio").peripheral, MASKS if has_masks else None))
    session.load(Status.PERIPHERAL)
    session.encrypt(Status.NO_KEY)
    session.check()
