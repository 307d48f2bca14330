# Vivado's projects, runs, netlist queries and IP packager. Objects are their names.
set core_path ""
command main_vivado {-mode= -source= -nojournal -notrace} {run_script $option(-source)}
command version {-short} {return $::release}

command set_property {-dict=} {
    set pairs [expr {[info exists option(-dict)] ? $option(-dict) : [lrange $operands 0 1]}]
    foreach {name value} $pairs {
        set ::property([lindex $operands end],$name) $value
    }
}

command get_property {} {
    lassign $operands name object
    switch -glob $name {
        VLNV - NAME {return $object}
        PROGRESS {return [expr {[fault route] ? "66.67%" : "100%"}]}
        STATUS {return "route_design ERROR"}
        LOC {return {SLICE_X1Y1 SLICE_X1Y1 SLICE_X2Y1}}
        BEL {return [list SLICEL.A6LUT [expr {[fault shared_luts] ? "SLICEL.A5LUT" : "SLICEL.B6LUT"}] SLICEM.A6LUT]}
        *__DIVISOR0 {return [clock_divisor]}
        *__DIVISOR1 {return 1}
        *PL1_REF_CTRL__ACT_FREQMHZ {return [actual_mhz 1]}
        *__ACT_FREQMHZ {return [actual_mhz]}
        default {return $::property($object,$name)}
    }
}

command get_cells {-quiet -hierarchical -filter=} {
    if {[string match *LUT* $option(-filter)]} {return {lut0 lut1 lut2}}
    return $::core_path
}

foreach name {current_project current_fileset ipx::current_core} {
    namespace eval ipx {}
    command $name {} [list return $name]
}
foreach name {get_runs get_files} {
    command $name {} {return $operands}
}
foreach name {set_param generate_target wait_on_run open_run opt_design place_design phys_opt_design route_design} {
    command $name {}
}
command update_compile_order {-fileset=}
command create_project {-force -part=} {
    lassign $operands ::project(name) ::project(folder)
    set ::project(part) $option(-part)
}
command add_files {-norecurse -fileset=} {
    foreach path [lindex $operands 0] {require_file $path}
}
command get_board_parts {-quiet -latest_file_version} {
    set known {
        xilinx.com:kv260_som:part0:1.4 xilinx.com:zcu104:part0:1.1 avnet.com:ultra96v2:part0:1.2
        xilinx.com:kr260_som:part0:1.1 xilinx.com:zcu102:part0:3.4 xilinx.com:zcu111:part0:1.4
        realdigital.org:rfsoc4x2:part0:1.0 realdigital.org:aup-zu3-4gb:part0:1.0 realdigital.org:aup-zu3-8gb:part0:1.0
        tul.com.tw:pynqzu:part0:1.1 xilinx.com:zcu106:part0:2.6
    }
    lsearch -all -inline [expr {[fault board_files] ? {} : $known}] [lindex $operands 0]
}
command launch_runs {-to_step=} {
    set ::core_path system_i/ascon/core/inst
    set ::routed_mhz [actual_mhz]
    if {$::connected(core/ap_clk) eq "ps/pl_clk1"} {lassign [list [actual_mhz] [actual_mhz 1]] ::bus_mhz ::routed_mhz}
    write_bit $::project(folder)/$::project(name).runs/impl_1/$::property(current_fileset,top).bit
}

command read_verilog {} {
    foreach path [lindex $operands 0] {append ::verilog [contents $path]}
}
command read_xdc {-mode=} {
    if {[regexp {create_clock .*-period (\S+) \[get_ports ap_clk\]} [contents $operands] -> period]} {
        set ::routed_mhz [expr {1000.0 / $period}]
    }
}
command synth_design {-mode= -top= -part= -keep_equivalent_registers -no_lc -resource_sharing=} {
    if {![regexp "module $option(-top)\\M" $::verilog]} {error "module '$option(-top)' not found"}
    if {[fault route]} {error "synth_design failed"}
}

command ipx::package_project {-root_dir= -vendor= -library= -taxonomy= -import_files -set_current=} {
    array set ::package [array get option]
    set ::interfaces [expr {[fault no_streams] ? {ap_rst_n} : {s_axis m_axis ap_rst_n}}]
}
command ipx::get_bus_interfaces {-of_objects=} {
    expr {$operands eq "" ? $::interfaces : [lsearch -all -inline $::interfaces $operands]}
}
command ipx::remove_bus_interface {} {set ::interfaces [lsearch -all -inline -not $::interfaces [lindex $operands 0]]}
command ipx::add_bus_interface {} {
    if {[lindex $operands 0] in $::interfaces} {error "[lindex $operands 0] exists already"}
    lappend ::interfaces [lindex $operands 0]
    return [lindex $operands 0]
}
command ipx::get_memory_maps {-of_objects=} {return guessed}
command ipx::remove_memory_map {}
command ipx::get_ports {-of_objects=} {return $operands}
foreach name {add_port_map add_memory_map add_address_block add_bus_parameter} {
    command ipx::$name {} {join [lreverse $operands] /}
}
command ipx::infer_bus_interface {} {lappend ::interfaces [lindex $operands 0]}
command ipx::associate_bus_interfaces {-busif= -clock= -reset=} {
    foreach {_ interface} [array get option] {
        if {$interface ni $::interfaces} {error "no interface $interface"}
    }
}
command ipx::create_xgui_files {}
command ipx::update_checksums {}
command ipx::save_core {} {
    set name $::property(ipx::current_core,name):$::property(ipx::current_core,version)
    put $::package(-root_dir)/component.xml $::package(-vendor):$::package(-library):$name
}
command package_xo {-force -xo_path= -kernel_name= -ctrl_protocol= -ip_directory=} {
    require_file $option(-ip_directory)/component.xml
    put $option(-xo_path) $option(-kernel_name)
}
