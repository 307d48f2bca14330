# IP integrator. It knows the pins of each IP, and validation fails if a required one is open.
set required_pins {
    proc_sys_reset {slowest_sync_clk ext_reset_in peripheral_aresetn}
    smartconnect {aclk aresetn S00_AXI M00_AXI}
    axi_dma {s_axi_lite_aclk m_axi_mm2s_aclk axi_resetn S_AXI_LITE M_AXI_MM2S M_AXIS_MM2S}
    axi_gpio {s_axi_aclk s_axi_aresetn S_AXI gpio_io_o}
    axis_data_fifo {s_axis_aclk s_axis_aresetn S_AXIS M_AXIS}
    zynq_ultra_ps_e {pl_clk0 pl_resetn0}
    ascon_core {ap_clk ap_rst_n s_axis m_axis}
    ascon_packet {ap_clk ap_rst_n s_key s_descriptor s_axis m_axis m_result}
}
set optional_pins {
    CONFIG.NUM_SI {2 S01_AXI 3 {S01_AXI S02_AXI}}
    CONFIG.NUM_MI {4 {M01_AXI M02_AXI M03_AXI}}
    CONFIG.C_AUX_RESET_HIGH {0 aux_reset_in}
    CONFIG.c_include_s2mm {1 {m_axi_s2mm_aclk M_AXI_S2MM S_AXIS_S2MM}}
    CONFIG.IS_ACLK_ASYNC {1 m_axis_aclk}
    CONFIG.PSU__FPGA_PL1_ENABLE {1 pl_clk1}
    CONFIG.PSU__USE__M_AXI_GP0 {1 {M_AXI_HPM0_FPD maxihpm0_fpd_aclk}}
    CONFIG.PSU__USE__M_AXI_GP1 {1 {M_AXI_HPM1_FPD maxihpm1_fpd_aclk}}
    CONFIG.PSU__USE__M_AXI_GP2 {1 {M_AXI_HPM0_LPD maxihpm0_lpd_aclk}}
    CONFIG.PSU__USE__S_AXI_GP2 {1 {S_AXI_HP0_FPD saxihp0_fpd_aclk}}
    CONFIG.PSU__USE__S_AXI_GP3 {1 {S_AXI_HP1_FPD saxihp1_fpd_aclk}}
}
set catalogue {
    xilinx.com:ip:zynq_ultra_ps_e:3.5 xilinx.com:ip:proc_sys_reset:5.0
    xilinx.com:ip:smartconnect:1.0 xilinx.com:ip:axi_dma:7.1 xilinx.com:ip:axis_data_fifo:2.0
    xilinx.com:ip:axi_gpio:2.0
}

proc pins_of {cell} {
    set pins [dict get $::required_pins $::ip_of($cell)]
    dict for {name rule} $::optional_pins {
        if {[info exists ::property($cell,$name)] && [dict exists $rule $::property($cell,$name)]} {
            lappend pins {*}[dict get $rule $::property($cell,$name)]
        }
    }
    return $pins
}

proc pll_mhz {} {
    expr {[string match xck26* $::project(part)] ? 999.99 : 1499.985}
}

proc clock_divisor {{index 0}} {
    expr {int(ceil([pll_mhz] / $::property(ps,CONFIG.PSU__CRL_APB__PL${index}_REF_CTRL__FREQMHZ)))}
}

proc actual_mhz {{index 0}} {
    format %.6f [expr {[pll_mhz] / [clock_divisor $index]}]
}

command update_ip_catalog {} {
    foreach folder $::property(current_project,ip_repo_paths) {
        lappend ::catalogue [contents $folder/component.xml]
    }
}
command get_ipdefs {-quiet} {lsearch -all -inline $::catalogue [lindex $operands 0]}
command create_bd_design {} {set ::design_name $operands}
command create_bd_cell {-type= -vlnv=} {
    set ::ip_of($operands) [lindex [split $option(-vlnv) :] 2]
    return $operands
}
command apply_bd_automation {-rule= -config=} {
    if {![info exists ::property(current_project,board_part)]} {error "there is no board to take a preset from"}
    foreach port {M_AXI_GP0 M_AXI_GP1 S_AXI_GP3} {set ::property($operands,CONFIG.PSU__USE__$port) 1}
}
command get_bd_cells {} {
    if {![info exists ::ip_of($operands)]} {error "no cell $operands"}
    return $operands
}
foreach name {get_bd_pins get_bd_intf_pins} {
    command $name {} {
        if {[file tail $operands] ni [pins_of [file dirname $operands]]} {error "no pin $operands"}
        return $operands
    }
}
foreach name {connect_bd_net connect_bd_intf_net} {
    command $name {} {
        if {[info exists ::connected([lindex $operands 1])]} {error "[lindex $operands 1] is driven twice"}
        foreach pin $operands {set ::connected($pin) [lindex $operands 0]}
    }
}
# The clock pin that a stream or a reset belongs to.
proc clock_of {pin} {
    set clocks {
        M_AXIS_MM2S m_axi_mm2s_aclk S_AXIS_S2MM m_axi_s2mm_aclk axi_resetn s_axi_lite_aclk aresetn aclk
        S_AXIS s_axis_aclk M_AXIS m_axis_aclk s_axis_aresetn s_axis_aclk
        s_axis ap_clk m_axis ap_clk ap_rst_n ap_clk peripheral_aresetn slowest_sync_clk
        s_key ap_clk s_descriptor ap_clk m_result ap_clk s_axi_aresetn s_axi_aclk
    }
    if {![dict exists $clocks [file tail $pin]]} {return ""}
    return $::connected([file dirname $pin]/[dict get $clocks [file tail $pin]])
}
command validate_bd_design {} {
    foreach cell [array names ::ip_of] {
        foreach pin [pins_of $cell] {
            if {![info exists ::connected($cell/$pin)]} {error "$cell/$pin is not connected"}
        }
    }
    foreach {pin source} [array get ::connected] {
        if {[clock_of $pin] ne [clock_of $source]} {error "CLK_DOMAIN does not match between $pin and $source"}
    }
}
foreach name {group_bd_cells assign_bd_address save_bd_design} {
    command $name {}
}
command make_wrapper {-files= -top} {
    set generated $::project(folder)/$::project(name).gen/sources_1/bd/$::design_name
    put $generated/ip/control/bd_0/hw_handoff/control.hwh "of a SmartConnect"
    put $generated/hw_handoff/$::design_name.hwh "of the design"
    put $generated/hdl/${::design_name}_wrapper.v ""
    return $generated/hdl/${::design_name}_wrapper.v
}
