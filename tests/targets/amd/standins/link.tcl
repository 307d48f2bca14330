# v++ and platforminfo. The platform's file holds its part.
set platform_clocks {149.9985 299.997 74.99925 99.999 199.998}

command main_platforminfo {--platform=} {
    puts "FPGA Family:   zynquplus\nBoard Part:    [contents $option(--platform)]\n\n  Default Clock Index: 0"
    foreach mhz $::platform_clocks {
        puts "  Clock Index:         [expr {[incr index] - 1}]\n    Frequency:         $mhz"
    }
}

command main_v++ {--link --target= --platform= --config= --save-temps --temp_dir= --output=} {
    foreach index [lsearch -all $args --config] {
        append config [contents [lindex $args $index+1]]
    }
    set instances [lmap xo $operands {string cat [contents $xo] _1}]
    foreach {_ instance} [regexp -all -inline {[=:](\w+_1)\M} $config] {
        if {$instance ni $instances} {error "no compute unit $instance"}
    }
    foreach instance $instances {
        if {![regexp -line "^stream_connect=.*\\m$instance\\." $config]} {error "$instance has an open stream"}
    }
    if {[fault link]} {error "system_link failed"}

    lassign {0 0} clock bus_clock
    regexp -line {^id=(\d+):ascon_(?:core|packet)} $config -> clock
    regexp -line {^id=(\d+):ascon_mm2s} $config -> bus_clock
    if {$bus_clock != $clock} {set ::bus_mhz [lindex $::platform_clocks $bus_clock]}
    set ::routed_mhz [lindex $::platform_clocks $clock]
    set ::core_path design_i/ascon_core_1/inst
    regexp -line {^prop=run.impl_1.STEPS.ROUTE_DESIGN.TCL.POST=(.*)$} $config -> hook
    # Vivado runs a hook in the folder of its run.
    file mkdir $option(--temp_dir)/impl_1
    set folder [pwd]
    cd $option(--temp_dir)/impl_1
    run_script $hook
    cd $folder
    if {[setup_slack] < 0} {error "design did not meet timing"}
    if {[fault after_route]} {error "write_bitstream failed"}
    write_bit $option(--temp_dir)/link/int/system.bit
    put $option(--output) "xclbin2 $instances"
}
