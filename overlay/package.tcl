# Packages a folder of Verilog as Vivado IP and, for the XRT flow, as a free-running kernel.
source settings.tcl
source $setting(scripts)/common.tcl

# The smallest that Vivado's address editor assigns.
set register_bytes 4096

proc declare_bus {core name kind mode ports clock} {
    set bus [ipx::add_bus_interface $name $core]
    set library [expr {$kind eq "interrupt" ? "signal" : "interface"}]
    set_property abstraction_type_vlnv xilinx.com:$library:${kind}_rtl:1.0 $bus
    set_property bus_type_vlnv xilinx.com:$library:$kind:1.0 $bus
    set_property interface_mode $mode $bus
    foreach {signal port} $ports {
        set_property physical_name $port [ipx::add_port_map $signal $bus]
        if {$signal in {PSTRB WSTRB}} {
            # For a master without strobes, such as AMD's bridge in APB3 mode.
            set_property driver_value 15 [ipx::get_ports $port -of_objects $core]
        }
    }
    if {$kind eq "interrupt"} {
        set_property value LEVEL_HIGH [ipx::add_bus_parameter SENSITIVITY $bus]
        return
    }
    if {$kind ne "axis"} {
        set block [ipx::add_address_block registers [ipx::add_memory_map $name $core]]
        set_property range $::register_bytes $block
        set_property width 32 $block
        set_property usage register $block
        set_property slave_memory_map_ref $name $bus
    }
    ipx::associate_bus_interfaces -busif $name -clock $clock $core
}

proc forget_inferred_buses {core} {
    foreach bus [ipx::get_bus_interfaces -of_objects $core] {
        if {[set name [get_property NAME $bus]] ni $::setting(clocks)} {
            ipx::remove_bus_interface $name $core
        }
    }
    foreach map [ipx::get_memory_maps -of_objects $core] {
        ipx::remove_memory_map [get_property NAME $map] $core
    }
}

create_project -force packager project -part $setting(part)
add_files -norecurse [glob -directory $setting(verilog) *.{v,dat}]
foreach path $setting(constraints) {
    # Vivado scopes an IP's constraints to each of its instances.
    add_files -fileset constrs_1 -norecurse $path
}
set_property top $setting(top) [current_fileset]
update_compile_order -fileset sources_1

ipx::package_project -root_dir $setting(folder)/ip -vendor $setting(vendor) -library $setting(library) \
    -taxonomy /UserIP -import_files -set_current true
set core [ipx::current_core]
set_property name $setting(top) $core
set_property version $setting(version) $core
set_property display_name $setting(top) $core
set_property description $setting(description) $core
set_property supported_families {} $core
set_property auto_family_support_level level_2 $core

foreach {clock reset} $setting(clocks) {
    foreach {port kind} [list $clock clock $reset reset] {
        if {[llength [ipx::get_bus_interfaces $port -of_objects $core]] == 0} {
            ipx::infer_bus_interface $port xilinx.com:signal:${kind}_rtl:1.0 $core
        }
    }
}
foreach stream $setting(streams) {
    if {[llength [ipx::get_bus_interfaces $stream -of_objects $core]] == 0} {
        fail "Vivado found no AXI4-Stream interface $stream on $setting(top)"
    }
    ipx::associate_bus_interfaces -busif $stream -clock ap_clk $core
}
if {$setting(streams) eq ""} {
    # Plain ports. What Vivado has guessed from their names is replaced, not trusted.
    forget_inferred_buses $core
    foreach {name kind mode ports clock} $setting(buses) {
        declare_bus $core $name $kind $mode $ports $clock
    }
}
foreach {clock reset} $setting(clocks) {
    ipx::associate_bus_interfaces -clock $clock -reset $reset $core
}

if {$setting(export) eq "xo"} {
    set_property sdx_kernel true $core
    set_property sdx_kernel_type rtl $core
    set_property vitis_drc {ctrl_protocol ap_ctrl_none} $core
    set_property ipi_drc {ignore_freq_hz true} $core
}
ipx::create_xgui_files $core
ipx::update_checksums $core
ipx::save_core $core
if {$setting(export) eq "xo"} {
    package_xo -force -xo_path $setting(folder)/$setting(top).xo -kernel_name $setting(top) \
        -ctrl_protocol ap_ctrl_none -ip_directory $setting(folder)/ip
}
finish [list vivado [version -short]]
