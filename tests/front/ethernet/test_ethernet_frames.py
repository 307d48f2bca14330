"""What becomes of each kind of frame."""

import random

from front.ethernet import reference
from front.ethernet.traffic import EAPOL, flipped, frames_of, loop_back, nonzero, some_key

# Every place of the tag in the widest beat, padded or not, and the longest frames.
SIZES = [*range(14, 145), 1517, 1518]


def test_frames_are_those_of_the_reference(end):
    key, frames = loop_back(end, some_key(an=2)), frames_of(SIZES)
    line = reference.protect_all(key, frames)
    assert end.protect(frames) == line
    assert end.validate(line) == frames
    assert [nonzero(counts) for counts in end.counters] == [{"passed": len(frames)}] * 2


def test_nothing_passes_without_a_key(end):
    frames = frames_of([14, 60, 300]) + frames_of([60], EAPOL) + frames_of([60], 0)
    assert end.protect(frames) == []
    assert end.validate(frames + reference.protect_all(some_key(), frames)) == []
    assert [nonzero(counts) for counts in end.counters] == [{"no_key": 5}, {"untagged": 5, "no_key": 5}]


def test_a_mac_may_pad_with_anything_or_not_at_all(end):
    key, frames = loop_back(end), frames_of([*range(14, 29)] * 2)
    line = [reference.protect(key, number, frame, padded=False) for number, frame in enumerate(frames, 1)]
    assert end.validate([frame.ljust(60, b"\xff") for frame in line[:15]] + line[15:]) == frames


def test_no_change_to_a_frame_passes_or_moves_the_window(end):
    key, frames = loop_back(end), frames_of([20, 59, 70])
    line = reference.protect_all(key, frames)
    forged = [
        flipped(frame, byte, bit)
        for frame, plain in zip(line, frames, strict=True)
        for byte in range(len(plain) + 32)
        for bit in (range(8) if 12 <= byte < 16 else [byte % 8])
    ]
    forged += [changed for frame in line for changed in (frame[:-1], frame + b"\0", frame[:28], frame[:44])]
    assert end.validate(forged + line) == frames
    counts = end.counters.receive
    assert sum(counts.values()) == len(forged) + 3
    assert (counts["unknown_channel"], counts["no_key"], counts["untagged"]) == (3 * 8, 3 * 2, 3 * 16)


def test_the_plaintext_of_a_forgery_is_not_beside_a_later_frame(end):
    key = loop_back(end)
    secrets, frames = frames_of([1518] * 12), frames_of(range(14, 80), seed=2)
    forged = [flipped(frame, -1) for frame in reference.protect_all(key, secrets[:1])] * 48
    assert end.validate(forged + reference.protect_all(key, frames)) == frames
    assert nonzero(end.counters.receive) == {"bad_tag": 48, "passed": len(frames)}


def test_replays_and_late_frames_are_dropped(end):
    key, frames = loop_back(end), frames_of([14] * 6)
    line = reference.protect_all(key, frames)
    assert end.validate([line[i] for i in (0, 0, 2, 1, 2, 3, 3, 0, 5)]) == [frames[i] for i in (0, 2, 3, 5)]
    assert nonzero(end.counters.receive) == {"passed": 4, "replayed": 5}


def test_a_window_lets_the_latest_numbers_pass(end):
    key, frames = loop_back(end), frames_of([14] * 10)
    line = reference.protect_all(key, frames)
    end.window = 3
    assert end.validate([line[i] for i in (8, 5, 6, 8, 7, 5, 9, 6)]) == [frames[i] for i in (8, 6, 8, 7, 9)]


def test_the_low_half_of_the_packet_number_wraps(end):
    key, frames = some_key(), frames_of([60] * 8)
    end.load_stored_key(key, first_packet_number=2**32 - 4)
    end.accept(key)
    end.switch()
    line = end.protect(frames)
    assert line == reference.protect_all(key, frames, 2**32 - 4)
    assert end.validate(line[:1]) + end.validate(line[1:] + line) == frames
    end.window = 8
    assert end.validate(line[:1]) == frames[:1]
    assert nonzero(end.counters.receive) == {"passed": 9, "replayed": 8}


def test_the_receiver_follows_long_losses(end):
    key, frames = loop_back(end, first=2**40), frames_of([60] * 9)
    for step, frame in enumerate(frames):
        assert end.validate([reference.protect(key, 2**40 + step * (2**31 - 5), frame)]) == [frame]


def test_the_last_packet_number_is_used_once(end):
    key, frames = loop_back(end, first=2**64 - 3), frames_of([14] * 6)
    line = end.protect(frames)
    assert line == reference.protect_all(key, frames[:3], 2**64 - 3)
    assert end.validate([*line, line[-1], reference.protect(key, 1, frames[0])]) == frames[:3]
    assert [nonzero(counts) for counts in end.counters] == [{"passed": 3, "spent": 3}, {"passed": 3, "replayed": 2}]
    key = loop_back(end, some_key(an=1))
    assert end.protect(frames) == reference.protect_all(key, frames)


def test_bad_short_and_long_frames_are_dropped_whole(end):
    key, good = loop_back(end), frames_of([60, 200])
    line = reference.protect_all(key, good)
    too_long = frames_of([1519, 5000])
    for direction, marked, wrong, given, expected in (
        (end.model.transmitter, good, too_long, good, line),
        (end.model.receiver, line, reference.protect_all(key, too_long), line, good),
    ):
        direction.offer(marked, bad=True)
        assert direction.carry([*frames_of([0, 1, 13]), given[0], *wrong, given[1]]) == expected
    assert [nonzero(c) for c in end.counters] == [{"passed": 2, "bad_frame": 2, "too_long": 2, "malformed": 3}] * 2


def test_one_ethertype_passes_in_the_clear_and_in_order(end):
    end.clear_type = EAPOL
    clear, secret = frames_of(SIZES, EAPOL), frames_of(reversed(SIZES))
    assert end.protect([clear[50], secret[50]]) == end.validate([clear[50], secret[50]]) == [clear[50]]
    key = loop_back(end)
    protected = end.protect(secret)
    key = loop_back(end, some_key(seed=2))

    def mixed(*kinds):
        return [frame for pair in zip(*kinds, strict=True) for frame in pair]

    line = end.protect(mixed(clear, secret))
    assert line[0::2] == [frame.ljust(60, b"\0") for frame in clear]
    assert line[1:40:2] == reference.protect_all(key, secret[:20]) != protected[:20]
    assert end.validate(mixed(clear, line[1::2])) == mixed(clear, secret)
    end.clear_type = None
    assert end.validate(clear[:1]) == [] and end.clear_type is None


def test_stalls_on_every_port_lose_nothing(end):
    dice = random.Random(3)
    loop_back(end)
    for into, out in (0, 200), (128, 0), (30, 100):
        frames = frames_of([dice.choice([dice.randint(14, 130)] * 7 + [dice.randint(14, 1518)]) for _ in range(300)])
        end.model.transmitter.pace_input(paced=False, stalls=into)
        end.model.transmitter.pace_output(paced=False, stalls=out)
        end.model.receiver.pace_input(paced=True, stalls=max(into, out + 40))
        end.model.receiver.pace_output(paced=False, stalls=out // 4)
        assert end.validate(end.protect(frames)) == frames


def is_part_of(some, frames):
    rest = iter(frames)
    return all(frame in rest for frame in some)


def test_an_overflow_drops_whole_frames_and_counts_them(end):
    loop_back(end)
    end.drops_when_full = True
    directions = end.model.transmitter, end.model.receiver
    for direction in directions:
        direction.pace_input(paced=False)
        direction.pace_output(paced=False, stalls=240)
    count = 40 * end.config.port_bits // 8 + 200
    # Long frames fill the buffers first, and short ones the queue of jobs.
    frames = frames_of([14] * count + [1518, 700, 61] * (count // 20))
    line = end.protect(frames)
    plain = end.validate(line + line)
    assert plain and is_part_of(plain, frames)
    sent, received = end.counters
    assert nonzero(sent) == {"passed": len(line), "overflow": len(frames) - len(line)}
    assert received["passed"] == len(plain) and received["overflow"] and not received["bad_tag"]
    assert sum(received.values()) == 2 * len(line)
    assert end.validate(end.protect(frames[-1:])) == frames[-1:]
