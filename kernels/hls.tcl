# C simulation, synthesis and export of the top that settings.tcl names. Run it in the folder of that file:
#     vitis_hls -f hls.tcl                   Vitis HLS 2022.1 to 2024.2
#     vitis-run --mode hls --tcl hls.tcl     2023.2 and later
source settings.tcl
source $::setting(scripts)/common.tcl

set folder [file normalize $::setting(folder)]
set cflags -std=c++14
foreach path $::setting(include) {
    append cflags " -I[file normalize $path]"
}
set cflags [string trim "$cflags $::setting(defines)"]

open_project -reset project
set_top $::setting(top)
add_files [file normalize $::setting(source)] -cflags $cflags
if {$::setting(testbench) ne ""} {
    add_files -tb [file normalize $::setting(testbench)] -cflags $cflags
}
open_solution -reset solution -flow_target $::setting(flow_target)
set_part $::setting(part)
create_clock -period $::setting(period_ns) -name default
# Local arrays are wires, whatever their size. The threshold reaches static arrays too, so the build checks that
# those with a BIND_STORAGE pragma became RAMs.
config_array_partition -complete_threshold 1024
if {$::setting(flow_target) eq "vitis"} {
    # A mover starts at any row of the user's, and Vitis would take each address for a multiple of 64.
    config_interface -m_axi_alignment_byte_size 16
}
if {$::setting(plain)} {
    # Only an AXI port brings ap_rst_n by itself.
    config_rtl -reset_level low
}

# The period above only steers the scheduler. Vivado synthesizes the exported IP alone, against this one.
# Without it the IP is still timed at the real clock in the whole design, so a release that refuses it only warns.
write_clock $folder/ip_clock_ooc.xdc $::setting(ip_period_ns)
if {[catch {config_export -ip_xdc_ooc_file $folder/ip_clock_ooc.xdc} message]} {
    puts "WARNING: the IP will be synthesized for $::setting(period_ns) ns: $message"
}

if {$::setting(csim)} {
    begin csim
    csim_design
}
begin synthesis
csynth_design

switch $::setting(export) {
    ip {
        export_design -rtl verilog -format ip_catalog \
            -vendor $::setting(vendor) -library $::setting(library) -version $::setting(version)
    }
    xo {
        export_design -rtl verilog -format xo -output $folder/$::setting(top).xo
    }
}
finish {}
exit
