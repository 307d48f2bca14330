"""The library and the program on the models of a packet core and of a peripheral."""

import json

import pytest
from ascon_hls.rtl.verilate import rtl_model
from host.builds import build, job_line, run
from support import expected, random_jobs, sealed

NIST, MMIO = "packet8,algorithms=nist", "mmio,algorithms=nist"


@pytest.mark.parametrize(
    ("suite", "config"), [("Arrays", NIST), ("Arrays", "all"), ("Arrays", MMIO), ("Packets", NIST)]
)
def test_googletest_suite(sanitized, on_board, model, suite, config):
    program = sanitized / "tests" / "library_test"
    done = on_board(program, f"--gtest_filter={suite}.*", env={"ASCON_TEST_MODEL": model(config)})
    assert f"[       OK ] {suite}.".encode() in done.stdout


@pytest.mark.parametrize(
    ("config", "inputs"),
    [(NIST, "memory"), (NIST, "streams"), ("packet", "memory"), (MMIO, "memory"), (MMIO, "streams")],
)
def test_random_jobs(sanitized, model, config, inputs):
    jobs = random_jobs(config, 120, seed=3, max_length=900)
    library = rtl_model(config) if config == "packet" else model(config)
    lines = "\n".join(map(job_line, jobs)).encode()
    output = run(sanitized / "tests" / "run_jobs", library, 512, inputs, stdin=lines).stdout.decode()
    assert [None if line == "invalid" else bytes.fromhex(line) for line in output.splitlines()] == [
        expected(job) for job in jobs
    ]


def test_the_program_drives_a_peripheral(sanitized, model):
    assert b"self-test passed" in run(sanitized / "ascon-host", "self-test", "--model", model("mmio")).stdout


def test_the_program(sanitized, model, tmp_path):
    def app(command, *arguments, **options):
        return run(sanitized / "ascon-host", command, "--model", model(NIST), *arguments, cwd=tmp_path, **options)

    assert b"self-test passed" in app("self-test").stdout
    assert json.loads(app("bench", "--json", "--seconds", "0.001").stdout)["results"][-1]["message_bytes"] == 2048
    (tmp_path / "key").write_bytes(bytes(range(16)))
    file = app("encrypt", "--key-file", "key", "-", "-o", "-", stdin=b"x" * 5000).stdout
    assert sealed.read(bytes(range(16)), file) == b"x" * 5000
    assert app("decrypt", "--key-file", "key", "-", "-o", "-", stdin=file).stdout == b"x" * 5000
    bare = "encrypt", "--key-file", "key", "--nonce", "00" * 16, "-", "-o", "out"
    assert "max_packet is 2048" in app(*bare, stdin=bytes(2049), code=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["key"]


@pytest.mark.slow
def test_a_packet_engine_can_be_built_in():
    folder = build("packet", "-DASCON_XRT=OFF", "-DASCON_CONFIG=packet", "-DCMAKE_BUILD_TYPE=None")
    assert b"self-test passed in simulation" in run(folder / "ascon-host", "self-test").stdout
