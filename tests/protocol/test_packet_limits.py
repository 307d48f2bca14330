"""The longest packet that a packet core takes."""

import io

import ascon_hls
import numpy as np
import pytest
from ascon_hls import Decrypt, Encrypt, Hash, InvalidTag, cli
from support import expected

KEY, NONCE = bytes(range(16)), bytes(range(16, 32))
NIST = "packet8,algorithms=nist"


@pytest.fixture(scope="module")
def dev():
    with ascon_hls.open("sim", NIST) as device:
        yield device


def test_the_largest_packets_and_the_fewest_slots():
    jobs = [Encrypt(bytes([size % 3]) * 16, NONCE, b"h" * size, b"m" * (16000 - size)) for size in (0, 16000, 17)]
    with ascon_hls.open("sim", "packet,max_packet=16000,key_slots=1", buffer_size=512) as device:
        sealed = device.run(jobs)
        undone = device.run([Decrypt(j.key, NONCE, j.associateddata, s) for j, s in zip(jobs, sealed, strict=True)])
    with ascon_hls.open("sim", "compact") as device:
        assert sealed == device.run(jobs)
    assert undone == [job.plaintext for job in jobs]


@pytest.mark.parametrize(
    "job",
    [
        lambda extra: Encrypt(KEY, NONCE, None, bytes(2048 + extra)),
        lambda extra: Encrypt(KEY, NONCE, bytes(48 + extra), bytes(2000)),
        lambda extra: Encrypt(KEY, NONCE, io.BytesIO(bytes(48 + extra)), bytes(2000)),
        lambda extra: Hash(io.BytesIO(bytes(2048 + extra))),
        lambda extra: Hash(b"", "XOF128", 2048 + extra),
        lambda extra: Hash(bytes(2040), "CXOF128", 32, bytes(8 + extra)),
    ],
)
def test_one_byte_over_the_limit_is_refused_before_anything_is_sent(dev, job):
    dev.run([job(0)])
    before = dev.cycles
    with pytest.raises(ValueError, match=r"job 1: .*max_packet is 2048.*no limit: compact, .*line-rate"):
        dev.run([Hash(b""), job(1)])
    assert dev.cycles == before


def test_a_lone_ciphertext_over_the_limit_is_not_taken_for_a_forgery(dev):
    with pytest.raises(InvalidTag):
        dev.decrypt(KEY, NONCE, None, bytes(2056), taglength=8)
    for call in (
        lambda: dev.decrypt(KEY, NONCE, None, bytes(2057), taglength=8),
        lambda: dev.unseal(KEY, bytes(32), bytes(2049)),
        lambda: dev.unseal_many(KEY, np.zeros((3, 2081), np.uint8)),
        lambda: dev.stream(Decrypt(KEY, NONCE, None, io.BytesIO(bytes(2065))), io.BytesIO()),
    ):
        with pytest.raises(ValueError, match="2049 bytes, but this core's max_packet is 2048"):
            call()


def test_rows_are_held_to_the_limit_one_by_one(dev):
    nonces = np.eye(2, 16, dtype=np.uint8)
    sealed = dev.encrypt_many(KEY, nonces, [bytes(2000), b""], [b"", bytes(2000)])
    assert sealed.sizes.tolist() == [16, 2016]
    with pytest.raises(ValueError, match="2049 bytes, but this core's max_packet is 2048"):
        dev.encrypt_many(KEY, nonces, [bytes(2000), b""], [bytes(49), bytes(2000)])


def test_the_command_line(tmp_path, capsys):
    (tmp_path / "short").write_bytes(b"abc")
    (tmp_path / "long").write_bytes(bytes(5000))
    assert cli.main(["hash", "--config", NIST, str(tmp_path / "short"), str(tmp_path / "long")]) == 1
    shown = capsys.readouterr()
    assert shown.out.startswith(expected(Hash(b"abc")).hex())
    assert "max_packet is 2048" in shown.err
    assert cli.main(["bench", "--config", NIST]) == 0
