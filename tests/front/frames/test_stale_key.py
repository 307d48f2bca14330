"""A round-based core adds its key register to every state that it loads, so a hash has to clear that first."""

from ascon_hls import Hash
from front.frames.beats import request, status
from front.frames.programs import build
from support import expected


def test_a_key_that_a_reset_left_behind_does_not_reach_a_hash(tmp_path):
    job = Hash(b"abc")
    beats, _ = request(job, 1)
    answer = build(tmp_path, "stale_key.cpp", "nist")(b"".join([*beats, *status()]))
    assert b"".join(answer[at : at + 8] for at in range(0, 64, 16)) == expected(job)
