"""Keys: their changes, what is refused, and what a reset leaves."""

import dataclasses
import random

import pytest
from ascon_hls import DeviceError, ethernet
from ascon_hls.spec.ethernet import COMMAND, KEY, RECEIVER, SCI, STATUS, TRANSMITTER
from front.ethernet import reference
from front.ethernet.traffic import frames_of, loop_back, nonzero, some_key


def test_keys_change_under_full_load_and_no_frame_is_lost(end):
    dice = random.Random(1)
    transmitter, receiver = end.model.transmitter, end.model.receiver
    frames = frames_of(dice.choice([14, 60, 76, 300]) for _ in range(12 * end.config.port_bits + 100))
    keys = [some_key(an % 4, seed=an) for an in range(6)]
    end.load_stored_key(keys[0], 1)
    end.switch()
    transmitter.offer(frames)
    for key in keys[1:]:
        end.load_stored_key(key, 1)
        transmitter.run(1200)
        end.switch()
    assert transmitter.waiting
    line = transmitter.carry()

    under = [[frame for frame in line if frame[20:28] == key.sci] for key in keys]
    assert all([int.from_bytes(f[16:20], "big") for f in run] == [*range(1, len(run) + 1)] for run in under)
    end.accept(keys[0])
    for run, following in zip(under, [*keys[1:], some_key(an=2, seed=9)], strict=True):
        receiver.offer(run)
        end.accept(following)
        assert receiver.waiting
        while receiver.waiting > 2:
            receiver.run(1)
    assert receiver.carry() == frames


def test_new_keys_take_the_association_numbers_in_turn(end):
    frames, keys = frames_of([60]), []
    for _ in range(5):
        keys.append(end.new_key())
        end.accept(keys[-1])
        end.switch()
        assert end.validate(line := end.protect(frames)) == frames
        assert line == reference.protect_all(keys[-1], frames)
    assert [key.an for key in keys] == [0, 1, 2, 3, 0] and end.receive_keys == [0, 1, 2, 3]
    assert len({key.key for key in keys} | {key.salt for key in keys}) == 10
    assert end.validate([reference.protect(key, 2, frames[0]) for key in keys]) == frames * 4


def test_the_transmitter_refuses_the_key_that_it_holds(end):
    key, frames = loop_back(end), frames_of([60] * 2)
    line = end.protect(frames[:1])
    for again in key, dataclasses.replace(key, salt=bytes(16), an=1):
        end.load_stored_key(again, 1)
        with pytest.raises(ethernet.KeyRefused, match="already holds"):
            end.switch()
    assert line + end.protect(frames[1:]) == reference.protect_all(key, frames)


def test_a_key_with_a_missing_word_is_refused(end):
    for direction in TRANSMITTER, RECEIVER:
        for missing in range(KEY.offset, SCI.offset + 8, 4):
            for offset in {*range(KEY.offset, SCI.offset + 8, 4)} - {missing}:
                end.model.write(direction + offset, offset)
            end.model.write(direction + COMMAND.offset, COMMAND["INSTALL"].mask)
            assert end.model.read(direction + STATUS.offset) == STATUS["RUNNING"].mask | STATUS["INCOMPLETE"].mask


def test_no_register_shows_a_key(end):
    key = loop_back(end)
    staged = end.new_key()
    secrets = key.key + key.salt + staged.key + staged.salt
    assert not [at for at in range(0, 512, 4) if end.model.read(at).to_bytes(4, "little") in secrets]


def test_accepting_a_key_again_lets_no_replay_pass(end):
    key, frames = some_key(), frames_of([60] * 2)
    line = reference.protect_all(key, frames)
    end.accept(key)
    assert end.validate(line[:1]) == frames[:1]
    end.accept(key)
    assert end.validate(line[:1]) == []
    end.model.reset()
    with pytest.raises(ethernet.KeyRefused, match="first_packet_number"):
        end.accept(key)
    end.accept(key, first_packet_number=2)
    assert end.validate(line) == frames[1:]


def test_erased_keys_pass_nothing(end):
    key, frames = loop_back(end), frames_of([60])
    end.stop()
    end.forget(key.an)
    zero = ethernet.Key(bytes(16), bytes(16), key.sci, key.an)
    assert end.protect(frames) == end.validate([reference.protect(k, 1, frames[0]) for k in (key, zero)]) == []
    assert [nonzero(counts) for counts in end.counters] == [{"no_key": 1}, {"no_key": 2}]


def test_frames_of_a_replaced_key_do_not_move_the_new_window(end):
    old, new, frames = some_key(seed=1), some_key(seed=2), frames_of([14] * 60)
    receiver = end.model.receiver
    end.accept(old)
    receiver.pace_output(paced=False, stalls=256)
    receiver.offer(reference.protect_all(old, frames, first=1000))
    receiver.run(6000)
    end.accept(new)
    receiver.pace_output(paced=False)
    early = receiver.carry()
    assert early == frames[: len(early)] and end.counters.receive["no_key"]
    assert end.validate(reference.protect_all(new, frames[:3])) == frames[:3]


def test_a_reset_at_any_clock_leaves_no_key_and_no_frame(end):
    frames = frames_of([14, 70, 14])
    directions = end.model.transmitter, end.model.receiver
    key = some_key()
    line = reference.protect_all(key, frames)
    span = {8: 400, 64: 130, 512: 120}[end.config.port_bits]
    for clocks in range(0, span, span // 100):
        loop_back(end, key)
        for direction, given in zip(directions, (frames, line), strict=True):
            direction.offer(given)
            direction.run(clocks)
        end.model.reset()
        for direction, expected in zip(directions, (line, frames), strict=True):
            early = [sent.frame for sent in direction.collect()[1]]
            assert early == expected[: len(early)]
        assert end.receive_keys == [] and end.model.read(TRANSMITTER + STATUS.offset) == STATUS["RUNNING"].mask
        assert directions[0].collect()[1] == directions[1].collect()[1] == []
    assert end.protect(frames) == end.validate(line) == []
    assert [nonzero(counts) for counts in end.counters] == [{"no_key": 3}] * 2
    loop_back(end, key)
    assert end.protect(frames) == line and end.validate(line) == frames


def test_a_reset_wipes_the_key_that_waits(end):
    end.new_key()
    end.model.reset()
    with pytest.raises(DeviceError, match="was it reset"):
        end.switch()
