# The overlay: the processor, an AXI DMA and the core, on one clock.
#
#   ps/M_AXI_HPM0_FPD -> control -> ascon/dma <-> ascon/core
#   ps/S_AXI_HP0_FPD  <- memory  <- ascon/dma

# IP versions differ between Vivado releases, so none is named.
proc add_cell {name ip {properties {}}} {
    set definitions [get_ipdefs -quiet $ip:*]
    if {[llength $definitions] == 0} {
        fail "Vivado's catalogue has no $ip"
    }
    set cell [create_bd_cell -type ip -vlnv [get_property VLNV [lindex $definitions end]] $name]
    configure $cell $properties
    return $cell
}

proc configure {cell properties} {
    set prefixed {}
    foreach {name value} $properties {
        lappend prefixed CONFIG.$name $value
    }
    if {[llength $prefixed] > 0} {
        set_property -dict $prefixed $cell
    }
}

proc drive {source sinks} {
    foreach sink $sinks {
        connect_bd_net [get_bd_pins $source] [get_bd_pins $sink]
    }
}

proc add_processor {mhz} {
    set ps [add_cell ps xilinx.com:ip:zynq_ultra_ps_e]
    apply_bd_automation -rule xilinx.com:bd_rule:zynq_ultra_ps_e -config {apply_board_preset "1"} $ps
    # The presets enable a second master, whose open clock pin would fail validation.
    configure $ps {
        PSU__USE__M_AXI_GP0 1
        PSU__USE__M_AXI_GP1 0
        PSU__USE__M_AXI_GP2 0
        PSU__USE__S_AXI_GP2 1
        PSU__FPGA_PL0_ENABLE 1
        PSU__OVERRIDE__BASIC_CLOCK 0
    }
    # PYNQ applies the divisors to IOPLL, whichever source the design names.
    configure $ps [list \
        PSU__MAXIGP0__DATA_WIDTH 128 \
        PSU__SAXIGP2__DATA_WIDTH 128 \
        PSU__CRL_APB__PL0_REF_CTRL__SRCSEL IOPLL \
        PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ $mhz]
}

proc create_overlay_design {name core_ip mhz} {
    create_bd_design $name
    add_processor $mhz
    add_cell reset xilinx.com:ip:proc_sys_reset
    add_cell control xilinx.com:ip:smartconnect {NUM_SI 1 NUM_MI 1}
    add_cell memory xilinx.com:ip:smartconnect {NUM_SI 2 NUM_MI 1}
    add_cell core $core_ip
    add_cell dma xilinx.com:ip:axi_dma {
        c_include_sg 0
        c_sg_include_stscntrl_strm 0
        c_sg_length_width 26
        c_addr_width 32
        c_include_mm2s_dre 0
        c_include_s2mm_dre 0
        c_m_axi_mm2s_data_width 128
        c_m_axis_mm2s_tdata_width 128
        c_m_axi_s2mm_data_width 128
        c_s_axis_s2mm_tdata_width 128
        c_mm2s_burst_size 64
        c_s2mm_burst_size 64
    }

    foreach {master slave} {
        ps/M_AXI_HPM0_FPD control/S00_AXI
        control/M00_AXI dma/S_AXI_LITE
        dma/M_AXI_MM2S memory/S00_AXI
        dma/M_AXI_S2MM memory/S01_AXI
        memory/M00_AXI ps/S_AXI_HP0_FPD
        dma/M_AXIS_MM2S core/s_axis
        core/m_axis dma/S_AXIS_S2MM
    } {
        connect_bd_intf_net [get_bd_intf_pins $master] [get_bd_intf_pins $slave]
    }
    drive ps/pl_clk0 {
        ps/maxihpm0_fpd_aclk ps/saxihp0_fpd_aclk reset/slowest_sync_clk control/aclk memory/aclk
        dma/s_axi_lite_aclk dma/m_axi_mm2s_aclk dma/m_axi_s2mm_aclk core/ap_clk
    }
    drive ps/pl_resetn0 {reset/ext_reset_in}
    drive reset/peripheral_aresetn {control/aresetn memory/aresetn dma/axi_resetn core/ap_rst_n}

    # PYNQ binds the driver to this hierarchy.
    group_bd_cells ascon [get_bd_cells dma] [get_bd_cells core]
    assign_bd_address
    validate_bd_design
    save_bd_design
}
