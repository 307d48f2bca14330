# Builds the overlay for a board, from the block design to the bitstream and its reports.
source settings.tcl
foreach script [list common block_design $setting(front)_design reports] {
    source $setting(scripts)/$script.tcl
}

if {$setting(board_files) ne ""} {
    set_param board.repoPaths [list $setting(board_files)]
}
create_project -force overlay project -part $setting(part)
set boards [get_board_parts -quiet -latest_file_version $setting(board_part)]
if {[llength $boards] == 0} {
    fail "no board files match $setting(board_part); download them from the board's maker and set $setting(board_files_setting)"
}
set_property board_part [lindex $boards end] [current_project]
set_property ip_repo_paths [list $setting(ip)] [current_project]
update_ip_catalog

create_design system $setting(vendor):$setting(library):$setting(top) $setting(mhz) $setting(core_mhz)
foreach {fact name} {clock_mhz ACT_FREQMHZ divisor0 DIVISOR0 divisor1 DIVISOR1} {
    lappend clock_facts $fact [get_property CONFIG.PSU__CRL_APB__PL0_REF_CTRL__$name [get_bd_cells ps]]
}
if {$setting(core_mhz) ne ""} {
    lappend clock_facts core_clock_mhz [get_property CONFIG.PSU__CRL_APB__PL1_REF_CTRL__ACT_FREQMHZ [get_bd_cells ps]]
}

# One synthesis run for everything, so that its options and the real clock reach the core.
set design [get_files system.bd]
set_property synth_checkpoint_mode None $design
generate_target all $design
add_files -norecurse [make_wrapper -files $design -top]
set_property top system_wrapper [current_fileset]
update_compile_order -fileset sources_1

if {$setting(masked)} {
    set_property STEPS.SYNTH_DESIGN.ARGS.KEEP_EQUIVALENT_REGISTERS true [get_runs synth_1]
    set_property STEPS.SYNTH_DESIGN.ARGS.NO_LC true [get_runs synth_1]
    set_property STEPS.SYNTH_DESIGN.ARGS.RESOURCE_SHARING off [get_runs synth_1]
}
launch_runs impl_1 -to_step write_bitstream
wait_on_run impl_1
if {[get_property PROGRESS [get_runs impl_1]] ne "100%"} {
    fail "the run stopped: [get_property STATUS [get_runs impl_1]]"
}

open_run impl_1
file copy -force project/overlay.runs/impl_1/system_wrapper.bit ascon.bit
# SmartConnect writes .hwh files of its own, so this one is taken by its full name.
file copy -force project/overlay.gen/sources_1/bd/system/hw_handoff/system.hwh ascon.hwh
finish [concat $clock_facts [write_reports]]
