import pytest
from ascon_hls.config import INTERLEAVES, PARTITIONS, PRESETS, Config, parse, presets_of
from ascon_hls.explore.sweep import space
from ascon_hls.targets.amd import search
from ascon_hls.targets.records import Task
from hypothesis import given
from hypothesis import strategies as st


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "space.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return space.read(tmp_path / "space.toml")

    return read


def test_parameters_are_crossed_and_illegal_ones_keep_their_reason(read):
    found = read("unroll = [1, 2, 3]\npartition = [1, 4]")
    assert [task.config for task in found.tasks] == ["compact", "compact,partition=4", "fast"]
    reasons = {skip.parameters: skip.reason for skip in found.skipped}
    assert len(reasons) == 3
    assert "cannot be combined" in reasons["compact,unroll=2,partition=4"]
    assert "divide every selected round count" in reasons["compact,unroll=3,partition=1"]


def test_grids_inherit_the_top_and_share_points(read):
    found = read("""
        time_limit = 60
        [[grid]]
        unroll = [1, 2]
        message_bytes = 576
        [[grid]]
        config = ["fast", "masked1"]
        route = true
        leakage = true
    """)
    described = [(task.config, task.route, task.leakage, 576 in task.message_bytes) for task in found.tasks]
    assert described == [
        ("compact", False, None, True),
        ("fast", True, None, True),
        ("masked1", True, "standard", False),
    ]
    assert {task.time_limit for task in found.tasks} == {60}


def test_every_preset_is_a_point_or_skipped_with_the_reason(read):
    presets = f"config = {list(PRESETS)}\n"
    lines = {task.config: space.describe(task) for task in read(presets).tasks}
    assert list(lines) == list(PRESETS)
    assert "no clocks are counted" in lines["cvxif"] and lines["mmio"] == "mmio  (open)"
    skipped = {skip.parameters: skip.reason for skip in read(presets + 'target = "asic"').skipped}
    assert set(skipped) == {name for name, config in PRESETS.items() if config.front_end.block_ram}
    assert "RAM macros" in skipped["packet"]


def test_clocks_that_a_board_rounds_together_are_one_point(read):
    found = read('backend = "bitstream"\nboard = "ZCU104"\nmhz = [100, 190, 200]')
    assert [(task.mhz, task.rtl) for task in found.tasks] == [(100, "vitis"), (187.5, "vitis")]


CLEAN = '# A space\nconfig = "nist"\nunroll = [1, 2]\ntime_limit = 60\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.upper(),
        CLEAN.replace("A space", "Größe").encode("cp1252"),
        CLEAN.replace("_", "-").replace("[1, 2]", '["1", 2.0, 2]'),
    ],
)
def test_files_as_people_save_them(read, saved):
    assert read(saved) == read(CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("unrol = [1]", "unknown key 'unrol'; did you mean unroll?"),
        ("[[grid]]\nunroll = 1\n[[grid]]\npartitions = 2", "grid 2: unknown key 'partitions'; did you mean partition?"),
        ("[[grids]]\nunroll = 1", "did you mean grid?"),
        ('masking = "dmo"', "masking: unknown masking 'dmo'; did you mean dom?"),
        ('config = "compct"', "did you mean compact?"),
        ('algorithms = "Hash265"', "algorithms: unknown variant"),
        ('backend = "vivaldo"', "did you mean vivado?"),
        ("unroll = 1\nUnroll = 2", "unroll is given twice"),
        ("unroll = []", "unroll: List should have at least 1 item"),
        ("unroll = 1.5", "unroll: Input should be a valid integer"),
        ("unroll = true", "valid integer"),
        ("time_limit = nan", "time_limit: Input should be a finite number"),
        ("route = [true, false]", "route: Input should be a valid boolean"),
        ("unroll = 3", "no combination is legal"),
        ("unroll = [1,", "space.toml"),
        ("", "it is empty"),
        ("grid = 3", "grid 1: expected a table"),
        ("version = 2\nunroll = 1", "version 2"),
        ("mhz = 100", "mhz needs backend = 'vivado' or 'bitstream'"),
        ('backend = "vivado"\nmhz = 100', "needs a part"),
        ('backend = "vivado"\npart = "kv260"', "give either"),
        ('backend = "vivado"\npart = "kv260"\nsearch = [300, 100]', "the lowest and then the highest"),
        ('backend = "bitstream"\nboard = "kv260"\nsearch = [400, 500]', "can make no clock"),
        ('backend = "bitstream"\nboard = "kv260"\nmhz = 500', "clock must be from"),
        pytest.param("unroll = " + "[" * 5000, "nested too deeply", id="nested"),
        pytest.param("[unroll" + ".a" * 100_000 + "]", "nested too deeply", id="dotted"),
        pytest.param("#" * 300_000, "at most 256 KiB", id="large"),
        pytest.param(
            "".join(f"{key} = {list(range(1000))}\n" for key in ("unroll", "order", "partition")),
            "1,000,000,000 combinations, and the limit is 10,000",
            id="combinations",
        ),
        pytest.param(
            f'backend = "vivado"\npart = "kv260"\nunroll = [1, 2]\nmhz = {list(range(1, 600))}',
            "the limit of 1,000",
            id="points",
        ),
    ],
)
def test_a_mistake_is_named(read, content, message):
    with pytest.raises(space.SpaceError) as refusal:
        read(content)
    assert message in str(refusal.value)


def test_the_default_space_has_what_the_targets_need():
    tasks = space.read(space.DEFAULT_SPACE).tasks
    leveled = Config(masking="dom", order=1, leveled=True, partition=2)
    wanted = {
        *presets_of("frames").values(),
        *(Config(partition=depth) for depth in PARTITIONS),
        *(Config(interleave=slots) for slots in INTERLEAVES),
        *(Config(masking="dom", order=order) for order in (1, 2, 3)),
        *(leveled.replace(order=order, gadget=gadget) for order in (1, 2) for gadget in (False, True)),
        *map(parse, ("masked1,guards", "masked1,interleave=2", "masked2,interleave=2", "nist,unroll=4")),
    }
    assert len(tasks) >= 24
    assert wanted <= {parse(task.config) for task in tasks}
    assert {task.config for task in tasks if task.route} == {"compact", "fast", "nist", "line-rate"}
    assert {name for name, config in presets_of("frames").items() if config.shares > 1} <= {
        t.config for t in tasks if t.leakage
    }


@given(st.floats(20, 900), st.one_of(st.none(), st.floats(0.2, 5)))
def test_a_search_finds_the_highest_met_clock_however_the_slack_misleads(limit, bias):
    clocks = search.candidates(Task(config="compact", search=(52, 803)))
    searching, tried = search.Search(clocks), []
    while (mhz := searching.next_clock()) is not None:
        tried.append(mhz)
        searching.record(mhz, mhz <= limit, bias and bias * limit)
    assert max((c for c in tried if c <= limit), default=0) == max((c for c in clocks if c <= limit), default=0)
    assert len(set(tried)) == len(tried) <= 12


def test_board_files_are_found_beside_the_space(read, tmp_path):
    (tmp_path / "bdf").mkdir()
    for typed, found in (("bdf", str(tmp_path / "bdf")), ("/on/a/worker", "/on/a/worker")):
        (task,) = read(f'backend = "bitstream"\nboard = "kv260"\nmhz = 100\nboard_files = "{typed}"').tasks
        assert task.board_files == found
