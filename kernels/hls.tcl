# Vitis HLS 2022.1 to 2025.x, for the core or a mover: C simulation, synthesis and export.
source settings.tcl
source $::setting(scripts)/common.tcl

open_project -reset project
set_top $::setting(top)
add_files $::setting(source) -cflags $::setting(cflags)
if {$::setting(testbench) ne ""} {
    add_files -tb $::setting(testbench) -cflags $::setting(cflags)
}
open_solution -reset solution -flow_target $::setting(flow_target)
set_part $::setting(part)
create_clock -period $::setting(period_ns) -name default
# The kernel's arrays are registers. The threshold covers local ones; PIPELINE splits the static ones.
config_array_partition -complete_threshold 64
# The period above only steers the scheduler. This one is for Vivado, when it synthesizes the IP alone.
config_export -vivado_clock 4

if {$::setting(testbench) ne ""} {
    csim_design
}
csynth_design

switch $::setting(export) {
    ip {
        export_design -rtl verilog -format ip_catalog \
            -vendor $::setting(vendor) -library $::setting(library) -version $::setting(version)
    }
    xo {
        export_design -rtl verilog -format xo -output $::setting(folder)/$::setting(top).xo
    }
}
finish {}
exit
