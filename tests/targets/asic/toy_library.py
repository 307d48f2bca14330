"""A made-up Liberty file with round numbers, and with other names and units than Nangate45's."""

_HEAD = """\
library (toy) {
  delay_model : table_lookup;
  time_unit : "1ps";
  voltage_unit : "1V";
  current_unit : "1mA";
  pulling_resistance_unit : "1kohm";
  leakage_power_unit : "1nW";
  capacitive_load_unit (1, pf);
  nom_voltage : 2.0;
  slew_lower_threshold_pct_rise : 20; slew_upper_threshold_pct_rise : 80;
  slew_lower_threshold_pct_fall : 20; slew_upper_threshold_pct_fall : 80;
  input_threshold_pct_rise : 50; input_threshold_pct_fall : 50;
  output_threshold_pct_rise : 50; output_threshold_pct_fall : 50;
  lu_table_template (delays) {
    variable_1 : input_net_transition; variable_2 : total_output_net_capacitance;
    index_1 ("1, 1000"); index_2 ("0.001, 1");
  }
  power_lut_template (energies) {
    variable_1 : total_output_net_capacitance; variable_2 : input_transition_time;
    index_1 ("0, 0.1"); index_2 ("1, 10, 100");
  }
"""
# Every arc takes 100 ps. An output's own energy is 10 fJ, and 1 fJ more for each fF on it.
_DELAYS = " ".join(
    f'{table} (delays) {{ values ("100, 100", "100, 100"); }}'
    for table in ("cell_rise", "cell_fall", "rise_transition", "fall_transition")
)
_ENERGY = " ".join(f'{edge}_power (energies) {{ values ("9, 0.01, 9", "9, 0.11, 9"); }}' for edge in ("rise", "fall"))
_SETUP = " ".join(f'{edge}_constraint (scalar) {{ values ("50"); }}' for edge in ("rise", "fall"))


def _input(name, more=""):
    return f"pin ({name}) {{ direction : input; capacitance : 0.001; {more} }}"


def _output(more, arcs):
    timing = " ".join(f'timing () {{ related_pin : "{pin}"; {kind} {_DELAYS} }}' for pin, kind in arcs.items())
    power = f'internal_power () {{ related_pin : "{next(iter(arcs))}"; {_ENERGY} }}'
    return f"pin (y) {{ direction : output; {more} {timing} {power} }}"


def _cell(name, area, *parts):
    return "\n    ".join([f"  cell ({name}) {{ area : {area};", *parts]) + "\n  }\n"


def _gate(name, area, pins, function, sense="negative_unate"):
    arcs = dict.fromkeys(pins, f"timing_sense : {sense};")
    return _cell(name, area, *map(_input, pins), _output(f'function : "{function}";', arcs))


CELLS = {
    "invert": _gate("invert", 1, "a", "a'"),
    "repeat": _gate("repeat_", 2, "a", "a", "positive_unate"),
    "not_both": _gate("not_both", 2, "ab", "(!a) + (!b)"),
    "neither": _gate("neither", 3, "ab", "!(a | b)"),
    "both": _gate("both", 3, "ab", "a b", "positive_unate"),
    "flop": _cell(
        "flop",
        10,
        'ff (held, held_n) { next_state : "d"; clocked_on : "c"; }',
        _input("c", "clock : true;"),
        _input("d", f'timing () {{ related_pin : "c"; timing_type : setup_rising; {_SETUP} }}'),
        _output('function : "held";', {"c": "timing_type : rising_edge;"}),
    ),
    "clock_gate": _cell(
        "clock_gate",
        8,
        'clock_gating_integrated_cell : "latch_posedge";',
        _input("c", "clock_gate_clock_pin : true;"),
        _input("e", "clock_gate_enable_pin : true;"),
        _output("clock_gate_out_pin : true;", {"c": "timing_sense : positive_unate;"}),
    ),
}


def text(without=()):
    return _HEAD + "".join(cell for name, cell in CELLS.items() if name not in without) + "}\n"
