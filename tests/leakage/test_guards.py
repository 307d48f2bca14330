"""The table of second-order guards, its proof over two rounds, and the search that found it."""

import functools
import operator
import random
import re

import pytest
from ascon_hls import leakage
from ascon_hls.leakage import guard_pairs, guards, netlist
from ascon_hls.leakage.guard_pairs import FRESH, PAIRS_OF_SHARES, Guard, Register
from ascon_hls.toolchain import sources
from leakage import designs, find_guards

HEADER = "masking/guard_table.hpp"
TEXT = (sources.root() / "hls" / "ascon" / HEADER).read_text()
TABLE = [Guard(*map(int, guard)) for guard in re.findall(r"\{(\d), (\d), (\d+)\}", TEXT)]


def changed(place, guard):
    return [*TABLE[:place], guard, *TABLE[place + 1 :]]


def test_the_kernels_table_is_proved():
    assert len(TABLE) == 15 and FRESH not in TABLE
    assert len(guard_pairs.unproved(TABLE)) == 0


BAD = {
    "one guard for all pairs of shares": 3 * TABLE[:5],
    "one guard for all rows": [TABLE[place - place % 5] for place in range(15)],
    "share 0 of the same row, at an offset for each pair": [
        Guard(0, row, offset) for offset in (11, 37, 35) for row in range(5)
    ],
    "one guard from its own column": changed(0, Guard(2, 1, 0)),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_table_fails(name):
    assert len(guard_pairs.unproved(BAD[name])) == 1


TRACES = 512
LINEAR = (0, 1, 2, 3), (0, 1, 2, 3, 4), (2, 4), (0, 2, 3, 4), (1, 3, 4)


def simulate(table, secret, dice):
    """Each register in both rounds, with a bit for each trace. Constants are left out, as they change no rank."""
    rows, columns = range(5), range(64)
    a = [[[dice.getrandbits(TRACES) for _ in columns] for _ in rows] for _ in range(2)]
    a.append([[secret() ^ a[0][row][at] ^ a[1][row][at] for at in columns] for row in rows])
    values = {}
    for _ in range(2):
        sums = [[[0] * 64 for _ in rows] for _ in range(3)]
        for s, t, at in ((s, t, at) for s in range(3) for t in range(3) for at in columns):
            u, v = ([a[share][row][at] for row in rows] for share in (s, t))
            left = u[1], u[2], u[3], u[3] ^ u[4], u[1]
            right = v[0] ^ v[2] ^ v[4], v[1] ^ v[3], v[4], v[0], v[0] ^ v[4]
            for row in rows:
                if s == t:
                    addend = functools.reduce(operator.xor, (u[source] for source in LINEAR[row]))
                    values.setdefault(Register(False, s, 0, row, at), []).append(u[row])
                else:
                    guard = table[5 * PAIRS_OF_SHARES.index((min(s, t), max(s, t))) + row]
                    addend = a[guard.share][guard.row][(at + guard.offset) % 64]
                product = left[row] & right[row] ^ addend
                values.setdefault(Register(True, s, t, row, at), []).append(product)
                sums[s][row][at] ^= product
        turns = (19, 28), (61, 39), (1, 6), (10, 17), (7, 41)
        a = [
            [
                [x[at] ^ x[(at + one) % 64] ^ x[(at + two) % 64] for at in columns]
                for x, (one, two) in zip(share, turns, strict=True)
            ]
            for share in sums
        ]
        for share in a:
            share[2] = list(map(operator.xor, share[1], share[2]))
    return values


def rank(words):
    basis = {}
    for word in words:
        while word and word.bit_length() in basis:
            word ^= basis[word.bit_length()]
        if word:
            basis[word.bit_length()] = word
    return len(basis)


def test_no_pair_is_proved_whose_rank_shows_the_secret():
    """Guards from nearby columns leak often. The simulation shares no code with the proof."""
    dice, leaks, proved = random.Random(0), 0, 0
    for _ in range(3):
        table = [Guard(dice.randrange(3), dice.randrange(5), dice.randrange(2)) for _ in range(15)]
        probes = guard_pairs.probes(table)
        groups = [simulate(table, secret, dice) for secret in (int, functools.partial(dice.getrandbits, TRACES))]
        for pair in ([one, other, at] for one in range(9) for other in range(one, len(probes)) for at in (0, 1)):
            seen = probes[pair[0]] | {each._replace(column=(each.column + pair[2]) % 64) for each in probes[pair[1]]}
            differ = len({rank(word for register in seen for word in values[register]) for values in groups}) > 1
            has_proof = len(guard_pairs.unproved(table, [pair])) == 0
            assert not (differ and has_proof), (table, pair)
            leaks, proved = leaks + differ, proved + has_proof
    assert leaks > 50 and proved > 500


def test_the_search_finds_the_first_guards_again():
    assert find_guards.search(0, guards=3, rounds=1)[:3] == TABLE[:3]


@pytest.mark.slow
def test_the_search_finds_the_whole_table_again():
    assert find_guards.search(0) == TABLE


def checked(*patches):
    design = designs.gates(designs.verilog("masked2,guards", patches))
    return guards.check(netlist.read(design.path, design.top))


@pytest.mark.slow
def test_a_bad_table_is_found_in_the_netlist():
    first = "{{{}, {}, {}}}".format(*TABLE[0])
    check, _ = checked((HEADER, first, "{2, 1, 0}"))
    assert not check.passed and "one probe sees data_datapath_permutation_" in check.detail


@pytest.mark.slow
def test_a_netlist_with_a_wider_cone_than_the_proofs_fails():
    old = "sum.x[0], sum.x[1]"
    check, _ = checked(("mode/block/command.hpp", old, "i.replaced.all ? sum.x[2] : " + old))
    assert not check.passed and "sees more than any probe" in check.detail


def test_a_netlist_without_the_names_claims_no_round():
    _, rounds = guards.check(netlist.Netlist([], [], [], [], [], [], []))
    assert rounds.endswith("no round")


@pytest.mark.slow
def test_the_verdict_says_two_rounds():
    verdict = leakage.check("masked2,guards", effort="short")
    assert verdict.passed, verdict.summary
    assert verdict.method == "rank test and G-test (evidence) on 9 scenarios, pairs of probes checked over two rounds"
