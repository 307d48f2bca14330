"""Bad arguments are named before anything is sent."""

import array
import io

import ascon_hls
import pytest
from ascon_hls import Decrypt, Encrypt, Hash, Mac
from support import expected

KEY = bytes(range(16))
NONCE = bytes(range(16, 32))


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (Encrypt(KEY[:15], NONCE, b"", b""), "key of 16 bytes, not 15"),
        (Encrypt(KEY, NONCE, b"", b"", "Ascon-80pq"), "key of 20 bytes, not 16"),
        (Decrypt(KEY, NONCE[:12], b"", bytes(16)), "nonce of 16 bytes, not 12"),
        (Encrypt(KEY, NONCE, b"", b"", taglength=3), "tag length of 4 to 16 bytes, not 3"),
        (Decrypt(KEY, NONCE, b"", b"", taglength=17), "tag length of 4 to 16 bytes, not 17"),
        (Encrypt(KEY, NONCE, b"", b"", taglength=-1), "taglength cannot be negative"),
        (Encrypt(KEY, NONCE, b"", b"", "Ascon-128", taglength=8), "tag length of 16 bytes"),
        (Encrypt(KEY, NONCE, b"", b"", noncemask=b""), "nonce mask of 16 bytes, not 0"),
        (Encrypt(KEY, NONCE, b"", b"", noncemask=bytearray()), "nonce mask of 16 bytes, not 0"),
        (Encrypt(KEY, NONCE, b"", b"", "Ascon-128a", noncemask=KEY), "no nonce masking"),
        (Encrypt(KEY, NONCE, b"", b"", "Ascon-Hash256"), "Ascon-Hash256 cannot encrypt"),
        (Encrypt(KEY, NONCE, b"", b"", "Ascon-AEAD256"), "unknown variant 'Ascon-AEAD256'"),
        (Hash(b"", "Ascon-Mac"), "cannot hash"),
        (Hash(b"", hashlength=64), "hash length of 32 bytes, not 64"),
        (Hash(b"", "Ascon-XOF128", 0), "hash length of at least 1 byte"),
        (Hash(b"", "Ascon-XOF128", 2**60), "does not fit in memory"),
        (Hash(b"", "Ascon-XOF128", 2**64 + 32), "hashlength is too large"),
        (Hash(b"", "Ascon-XOF128", customization=b"x"), "no customization string"),
        (Hash(b"", "Ascon-CXOF128", customization=bytes(257)), "at most 256 bytes, not 257"),
        (Mac(b"", b""), "key of 16 bytes, not 0"),
        (Mac(KEY, b"", taglength=17), "tag length of 1 to 16 bytes"),
        (Mac(KEY, bytes(17), "Ascon-PrfShort"), "message of at most 16 bytes"),
        (Mac(KEY, b"", "Ascon-PrfShort", 8), "tag length of 16 bytes"),
    ],
)
def test_a_wrong_value(sim, job, message):
    before = sim.cycles
    with pytest.raises(ValueError, match=message):
        sim.run([Hash(b"first"), job])
    assert sim.cycles == before


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (Encrypt("0" * 16, NONCE, b"", b""), "key must be bytes-like, not str"),
        (Encrypt(16, NONCE, b"", b""), "key must be bytes-like, not int"),
        (Encrypt(KEY, None, b"", b""), "nonce must be bytes-like, not NoneType"),
        (Encrypt(KEY, NONCE, "", b""), "associateddata must be bytes-like"),
        (Encrypt(KEY, NONCE, b"", "text"), "plaintext must be bytes-like"),
        (Encrypt(KEY, NONCE, b"", io.BytesIO()), "plaintext must be bytes-like"),
        (Decrypt(KEY, NONCE, b"", [1, 2]), "ciphertext must be bytes-like"),
        (Hash("text"), "message must be bytes-like"),
        (Hash(io.StringIO("text")), "read from message must be bytes, not str"),
        (Hash(b"", hashlength=32.0), "hashlength must be an integer"),
        (Hash(b"", variant=1), "variant must be a name"),
        (b"message", "a job is an Encrypt"),
    ],
)
def test_a_wrong_type(sim, job, message):
    with pytest.raises(TypeError, match=message):
        sim.run([job])


def test_the_error_names_the_job(sim):
    with pytest.raises(ValueError, match=r"^job 2: "):
        sim.run([Hash(b""), Hash(b""), Mac(b"", b"")])
    with pytest.raises(TypeError, match=r"^job 1: "):
        sim.run([Hash(b""), Hash("")])


def test_a_long_streamed_message_for_prfshort(sim):
    assert sim.mac(KEY, io.BytesIO(KEY), "Ascon-PrfShort") == expected(Mac(KEY, KEY, "Ascon-PrfShort"))
    with pytest.raises(ValueError, match="at most 16 bytes"):
        sim.mac(KEY, io.BytesIO(bytes(17)), "Ascon-PrfShort")


def test_a_variant_that_the_build_lacks():
    with ascon_hls.open("sim", "compact") as device, pytest.raises(ValueError, match="Hash256 is not in this build"):
        device.hash(b"")


def test_any_bytes_like_value_is_taken(sim):
    message = bytes(range(40))
    spaced = memoryview(bytes(byte for byte in message for _ in range(2)))[::2]
    for form in (bytearray(message), memoryview(message), array.array("I", message), spaced):
        digest = sim.hash(form, "hash256")
        assert type(digest) is bytes
        assert digest == expected(Hash(message))


def test_jobs_do_not_show_their_secrets():
    assert "secret" not in repr(Encrypt(b"secret", NONCE, b"", b"secret", noncemask=b"secret"))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"engine": "fpga"}, ValueError, "unknown engine 'fpga'"),
        ({"config": "fastest"}, ValueError, "unknown preset"),
        ({"bitstream": "ascon.bit"}, ValueError, "needs the engine pynq"),
        ({"verilog": "."}, ValueError, "needs the engine rtl"),
        ({"buffer_size": 100}, ValueError, "buffer_size must be from 512"),
        ({"buffer_size": "big"}, ValueError, "buffer_size must be from 512"),
        ({"stalls": 30}, TypeError, "stalls must be a Stalls"),
        ({"config": "cvxif"}, ValueError, "no core that a host can drive"),
        ({"stall": 1}, TypeError, "no option stall"),
    ],
)
def test_opening_with_wrong_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        ascon_hls.open(**arguments)
