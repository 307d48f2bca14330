import pytest
from ascon_hls.explore.report import best
from ascon_hls.explore.report.study import Study, pareto
from ascon_hls.targets.records import Leakage
from explore import synthetic


def choose(points=None, **question):
    return best.choose(Study(points or synthetic.points(), []), best.Question(**question))


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ({}, "line-rate"),
        ({"single": True}, "compact,unroll=4"),
        ({"message_bytes": "long"}, "compact,unroll=4"),
        ({"max_luts": 1949}, "compact"),
        ({"max_luts": 1950}, "fast"),
        ({"max_luts": 3000, "operation": "hash"}, "nist,unroll=2"),
        ({"max_luts": 4000, "order": 1, "message_bytes": 64}, "masked1,partition=4"),
        ({"order": 3}, "masked1,order=3"),
    ],
)
def test_the_fastest_that_fits(question, name):
    assert choose(**question).by_group[0].entry.name == name


def test_a_routed_clock_counts_and_a_missing_one_is_admitted():
    points = [synthetic.point("compact", 1000, 8, 1200, 200), synthetic.point("fast", 2000, 4, 2400, 90)]
    mapped, routed = choose(points).by_group
    assert mapped.entry.name == "fast" and "The clock was ignored" in mapped.facts[1]
    assert routed.entry.name == "compact" and "Ranked by Mbit/s" in routed.facts[1]
    assert "for one message at a time" in routed.facts[0]


def test_tools_and_parts_are_ranked_apart_and_only_on_met_timing():
    points = [
        synthetic.routed("compact", 1500, 200),
        synthetic.routed("compact", 1550, 250),
        synthetic.routed("compact", 1600, 300, wns_ns=-0.1),
        synthetic.routed("nist", 1600, 400, whs_ns=-0.01),
        synthetic.routed("all", 1600, 400, timing_failure="the design has no clock"),
        synthetic.routed("fast", 2500, 100, part="xczu3eg-sbva484-1-i"),
        synthetic.routed("tiny", 500, 500, tool="another Vivado"),
    ]
    answers = [(entry.name, entry.luts, entry.made.mhz) for entry in choose(points).answers]
    assert answers == [("compact", 1550, 250), ("fast", 2500, 100), ("tiny", 500, 500)]
    assert "$ make ip CONFIG=fast RTL=vitis PART=xczu3eg-sbva484-1-i" in choose(points).describe()


def test_a_leaking_point_is_not_masked():
    points = [synthetic.point("masked1", 5000, 16), synthetic.point("ti", 6000, 8)]
    points[1].leakage = Leakage(passed=False, summary="a leak")
    assert [entry.name for entry in choose(points, order=1).answers] == ["masked1"]


def test_a_leveled_answer_names_what_it_gives_up():
    text = choose(order=2).describe()
    assert "the message blocks are not" in text and "masked throughout is masked2" in text


def test_with_no_answer_the_smallest_candidate_is_named():
    choice = choose(max_luts=3000, order=1, message_bytes=64)
    assert not choice.answers and "masked1,partition=4: 3,500 LUTs" in choice.describe()


def test_a_size_that_was_not_measured_is_not_guessed():
    with pytest.raises(ValueError, match=r"message_bytes = \[576\]"):
        choose(message_bytes=576)


def test_the_front_is_what_nothing_dominates():
    rates = Study(synthetic.points(), []).groups[0].rates()
    undominated = [
        entry.name
        for entry, rate in rates
        if not any(other is not entry and other.luts <= entry.luts and its >= rate for other, its in rates)
    ]
    assert [entry.name for entry, _ in pareto(rates)] == undominated
