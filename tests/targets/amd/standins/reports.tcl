# Vivado's reports, in the layout of the real ones, for a design at $::routed_mhz.
command report_utilization {-file= -cells=} {
    set is_core [expr {[info exists option(-cells)] || $::core_path eq ""}]
    set luts [expr {[knob LUTS 1500] + ($is_core ? 0 : 5000)}]
    put $option(-file) "| Site Type | Used |\n| CLB LUTs | $luts |\n| CLB Registers | [expr {$luts - 100}] |
| Block RAM Tile | [expr {$is_core ? 0 : 4.5}] |\n| DSPs | 0 |\n"
}

command report_power {-file=} {
    put $option(-file) "| Total On-Chip Power (W) | 2.750 |\n| Dynamic (W) | 2.450 |\n| Device Static (W) | 0.300 |
| Confidence Level | Medium |\n"
}

# Each clock's name, frequency and setup slack.
proc clocks {} {
    set limits [list clk $::routed_mhz [knob FMAX_MHZ 300]]
    if {[info exists ::bus_mhz]} {lappend limits bus_clk $::bus_mhz [knob BUS_FMAX_MHZ 340]}
    lmap {name mhz limit} $limits {list $name $mhz [format %.3f [expr {1000.0 / $mhz - 1000.0 / $limit}]]}
}

proc setup_slack {} {
    lindex [lsort -real -index 2 [clocks]] 0 2
}

command report_timing_summary {-file=} {
    set rest "0.000 0 900 [expr {[fault hold] ? -0.021 : 0.012}] 0.000 0 900 1.000 0.000 0 400"
    set row "[setup_slack] $rest"
    foreach clock [clocks] {
        lassign $clock name mhz slack
        append summary "$name {0.000 1.000} [format %.3f [expr {1000.0 / $mhz}]] $mhz \n"
        append within [expr {[fault untimed_core] && $name eq "clk" ? "$name 1.000 0.000 0 400\n" : "$name $slack $rest\n"}]
    }
    if {[fault no_clock]} {lassign [list [lrepeat 12 NA]] row summary within}
    put $option(-file) "| Design Timing Summary\n\n  WNS(ns)  TNS(ns)\n  -------  -------\n  $row\n
All user specified timing constraints are met.\n\n| Clock Summary\n\n$summary\n| Intra Clock Table\n\n$within"
}

command report_bus_skew {-file=} {
    set second [expr {[fault bus_skew] ? "(VIOLATED) :        -0.104" : "(MET) :             2.250"}]
    put $option(-file) "Slack (MET) :             3.125ns  (requirement - actual skew)\nSlack ${second}ns\n"
}

# A header as Vivado writes it, and enough of a bitstream for bootgen.
proc write_bit {path} {
    set bits [binary format Sa*S 9 [binary format H* 0ff00ff00ff00ff000] 1]
    foreach {key text} [list a "top;clock=$::routed_mhz" b xck26-sfvc784-2LV-c c 2024/01/01 d 00:00:00] {
        append bits [binary format aSa*x $key [expr {[string length $text] + 1}] $text]
    }
    set body [binary format H* [string repeat ff 64]000000bb11220044[string repeat ff 8]aa995566[string repeat 20000000 59]]
    put $path $bits[binary format aIa* e [string length $body] $body] binary
}
