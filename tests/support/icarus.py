"""Runs cocotb tests on a core's Verilog.

Icarus starts at once, where Verilator would compile for longer than these tests run, and it shows unknown bits.
"""

import contextlib
from xml.etree import ElementTree

from ascon_hls import rtl
from ascon_hls.config import parse
from cocotb_tools.runner import get_runner

PROBLEMS = ("failure", "error")


def failures(config, folder, module, settings, *, only=None, source_root=None, precision="1ns"):
    """Why each scenario failed that did. `settings` are environment variables, and `source_root` a changed kernel."""
    runner, results, top = get_runner("icarus"), folder / "results.xml", parse(config).front_end.top
    runner.build(
        sources=[rtl.verilog(config, source_root)], hdl_toplevel=top, build_dir=folder, timescale=("1ns", precision)
    )
    settings = settings | {
        "COCOTB_REWRITE_ASSERTION_FILES": f"*/tests/{module.rpartition('.')[0].replace('.', '/')}/*.py",
        "PYTHONWARNINGS": "ignore::DeprecationWarning",  # cocotbext-axi still serves cocotb 1.
    }
    # Under pytest the runner exits if a scenario fails.
    with contextlib.suppress(SystemExit):
        runner.test(module, top, test_filter=only, seed=1, extra_env=settings, results_xml=str(results))
    cases = list(ElementTree.parse(results).iter("testcase"))
    assert cases, f"no scenario matches {only}"
    return {case.get("name"): problem.get("message") for case in cases for problem in case if problem.tag in PROBLEMS}
