"""`ascon-hls choose`, on made-up figures and on the published ones."""

import json
import shlex
import subprocess
import sys

import pytest
from ascon_hls.cli import main
from ascon_hls.config import PRESETS
from ascon_hls.explore.choose import candidates
from ascon_hls.targets.records import Leakage
from explore import synthetic


@pytest.fixture
def choose(tmp_path, capsys):
    def run(options, points=None):
        code = main(["choose", str(synthetic.save(tmp_path, points)), "--json", *options.split()])
        found = json.loads(capsys.readouterr().out)
        assert code == (found["config"] is None)
        return found

    return run


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ("", "tiny"),
        ("--min-mbit 1000 --mhz 100 --max-luts 3,000", "compact"),
        ("--min-mbit 1000 --mhz 300", "compact,partition=2"),
        ("--min-mbit 5000", "compact,unroll=4"),
        ("--min-mbit 10000", "line-rate"),
        ("--min-mbit 10000 --single", None),
        ("--min-packets 3e6 --message-bytes 64", "fast"),
        ("--min-mbit 100 --algorithms nist", "nist"),
        ("--min-mbit 1000 --algorithms xof128", "nist,unroll=2"),
        ("--algorithms 80pq", "all"),
        ("--algorithms 80pq --min-mbit 1", None),  # Only AEAD128 was counted on `all`, and 80pq is slower.
        ("--max-flip-flops 389", None),
        ("--front mmio", None),
        ("--order 1 --min-mbit 700", "masked1"),
        ("--order 1 --min-mbit 700 --allow guards", "masked1,guards=true"),
        ("--order 1 --min-mbit 1500", "ti"),
        ("--order 1 --min-mbit 1500 --allow leveled", "leveled1"),
        ("--target ecp5 --min-mbit 3500", "fast"),
        ("--target ecp5 --min-mbit 3500 --mhz 150", "line-rate"),
    ],
)
def test_the_smallest_that_will_do(choose, options, name):
    assert choose(options)["config"] == name


def test_each_advice_to_relax_a_wish_works(choose):
    asked = "--min-mbit 10000 --max-luts 3000"
    advice = {each["config"]: remedy for each in choose(asked)["relax"] for remedy in each["wishes"].values()}
    assert advice["line-rate"] == "--max-luts 6700" and len(advice) == 2
    for remedies in advice.values():
        assert all(choose(f"{asked} {remedy}")["config"] for remedy in remedies.split(", or "))


def test_a_size_that_was_not_counted_is_projected_and_says_so(choose):
    counted, projected = (choose(f"--min-mbit 800 --message-bytes {size}")["answer"] for size in (64, 576))
    assert "counted on a batch" in counted["sources"]["clocks"] and "projected" in projected["sources"]["clocks"]
    assert projected["packets_per_s"] == pytest.approx(100e6 / (8 * (36 + 3.5)), rel=0.001)


def test_a_packet_core_takes_only_what_fits_its_buffers_and_its_budget(choose):
    point = synthetic.point("packet")
    point.loads = [load for load in point.loads if load.size != "long"]
    point.implementations[0].brams = 12
    wishes = ("--message-bytes 2048", "--message-bytes 2049", "--message-bytes long", "--max-brams 0")
    assert [choose(options, [point])["config"] for options in wishes] == ["packet", None, None, None]


def test_a_leak_is_no_masking_and_a_missing_check_is_named(choose):
    points = [synthetic.point("masked1", 5000, 16), synthetic.point("ti", 6000, 8)]
    points[0].leakage, points[1].leakage = Leakage(passed=False, summary="a leak"), None
    answer = choose("--order 1", points)["answer"]
    assert answer["config"] == "ti" and "ascon-hls leakage --config ti" in answer["cautions"][0]


def test_parts_are_not_mixed_and_missed_timing_does_not_count(choose, tmp_path, capsys):
    points = [
        synthetic.routed("compact", 1500, 200),
        synthetic.routed("tiny", 500, 300, wns_ns=-0.1),
        synthetic.routed("fast", 900, 100, part="xczu3eg-sbva484-1-i"),
    ]
    answer = choose("--part xck26", points)["answer"]
    assert answer["command"] == "ascon-hls ip --config compact --rtl vitis --part xck26-sfvc784-2LV-c"
    assert main(["choose", str(tmp_path)]) == 1 and "name one with --part" in capsys.readouterr().err


def test_the_published_results_answer_without_the_flow_extra(tmp_path, monkeypatch):
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['pydantic', 'tabulate', 'matplotlib', 'jinja2']));"
        "from ascon_hls.cli import main; sys.exit(main('choose --min-mbit 1000 --mhz 100 --max-luts 3000'.split()))"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines()[1].startswith("  compact (frames)") and "Runners-up" in printed and "Yosys" in printed
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(printed.partition("Build it with:\n")[2].splitlines()[0])[1:]) == 0


@pytest.mark.slow
def test_every_preset_is_published_with_its_luts():
    assert set(PRESETS) <= {core.name for core in candidates.published() if core.made["target"] == "ultrascale"}
