"""What only the kernel's registers show: wiping, and the generator's bits. Both run under ASan and UBSan."""

import pytest
from ascon_hls import Decrypt, Encrypt
from ascon_hls.config import parse
from front.frames.beats import Op, header, request, seed, status
from front.frames.programs import build

WARM_UP = 1152


@pytest.mark.parametrize(
    "config", ["all", "compact,partition=8", "line-rate", "masked1", "masked1,guards", "leveled1", "ti"]
)
def test_no_register_remembers_a_job_after_its_status_an_abort_or_a_masked_cores_reset(tmp_path, config):
    registers = build(tmp_path, "dump_registers.cpp", config, "-fpack-struct=1")
    shares = parse(config).shares

    def after(kind, fill, count, ending, *reset):
        beats, _ = request(kind(16 * fill, 16 * fill, 20 * fill, 70 * fill), shares)
        return registers(b"".join([*(seed() if shares > 1 else []), *beats[:count], *ending]), *reset)

    abort = [header(Op.STATUS)[:8]]
    for kind in (Encrypt, Decrypt):
        assert after(kind, b"a", -4, []) != after(kind, b"b", -4, [])
        for count, ending in ((None, status()), (-1, abort), (-4, abort), (-10, abort)):
            assert after(kind, b"a", count, ending) == after(kind, b"b", count, ending)
    if shares > 1:
        # In a key, in initialization, where leveled mode unmasks, and in the comparison of a tag.
        for count, clocks in ((9, 0), (18, 9), (20, 63), (20, 64), (None, 110), (None, 3), (None, 30), (None, 75)):
            assert after(Decrypt, b"a", count, [], str(clocks)) == after(Decrypt, b"b", count, [], str(clocks))


@pytest.fixture(scope="module")
def streams(tmp_path_factory):
    return build(tmp_path_factory.mktemp("trivium"), "trivium_stream.cpp", "masked1")().decode().split()


def test_trivium_gives_the_estream_vector(streams):
    # Set 1, vector 0 of the eSTREAM test vectors for an 80-bit key and IV.
    for bits in streams[:2]:
        first = int(bits[WARM_UP : WARM_UP + 128][::-1], 2).to_bytes(16, "little")
        assert first.hex().upper() == "38EB86FF730D7A9CAF8DF13A4420540D"


def test_draws_are_the_warmed_up_key_stream_with_no_bit_repeated(streams):
    _, _, first, second, one_instance, two_instances = streams
    assert first.index(one_instance) >= WARM_UP
    pieces = [two_instances[at : at + 160] for at in range(0, len(two_instances), 160)]
    assert first.index("".join(pieces[0::2])) >= WARM_UP
    assert second.index("".join(pieces[1::2])) >= WARM_UP
