# The overlay of the packet core, from the parts in block_design.tcl. The driver finds the cells by these names.
#
#   HP1 <-  ascon/key_dma     -> s_key
#   HP1 <-> ascon/record_dma  -> s_descriptor, <- m_result
#   HP0 <-> ascon/dma         -> s_axis,       <- m_axis
#           ascon/reset_gpio  -> ap_rst_n
#
# Records have a memory port of their own, because with short packets they are a third of the traffic.
# The core has no abort. The driver empties it by holding it in reset while it resets the DMAs.

# Each stream: its FIFO if the core has a clock of its own, its two ends, its bytes, and whether it has TKEEP and TLAST.
set packet_streams {
    key_fifo        key_dma/M_AXIS_MM2S    core/s_key             32 0 0
    descriptor_fifo record_dma/M_AXIS_MM2S core/s_descriptor      32 0 0
    to_core         dma/M_AXIS_MM2S        core/s_axis            16 1 1
    from_core       core/m_axis            dma/S_AXIS_S2MM        16 1 1
    result_fifo     core/m_result          record_dma/S_AXIS_S2MM 32 0 1
}

# A reset on one clock that follows both the processor's and the driver's.
proc add_driven_reset {name clock} {
    add_cell $name xilinx.com:ip:proc_sys_reset {C_AUX_RESET_HIGH 0}
    drive $clock $name/slowest_sync_clk
    drive ps/pl_resetn0 $name/ext_reset_in
    drive reset_gpio/gpio_io_o $name/aux_reset_in
}

# This and the next return the cells that they add to the core's hierarchy.
proc connect_streams_directly {} {
    foreach {fifo master slave bytes has_keep has_last} $::packet_streams {
        join_buses [list $master $slave]
    }
    return {}
}

proc connect_streams_through_fifos {} {
    add_driven_reset stream_reset ps/pl_clk0
    foreach {fifo master slave bytes has_keep has_last} $::packet_streams {
        add_fifo $fifo $bytes $has_keep $has_last
        join_buses [list $master $fifo/S_AXIS $fifo/M_AXIS $slave]
        set inbound [string match core/* $slave]
        drive ps/pl_clk[expr {$inbound ? 0 : 1}] $fifo/s_axis_aclk
        drive ps/pl_clk[expr {$inbound ? 1 : 0}] $fifo/m_axis_aclk
        drive [expr {$inbound ? "stream_reset" : "core_reset"}]/peripheral_aresetn $fifo/s_axis_aresetn
        lappend fifos $fifo
    }
    return $fifos
}

proc create_design {name core_ip mhz {core_mhz ""}} {
    create_bd_design $name
    add_processor $mhz
    configure [get_bd_cells ps] {PSU__USE__S_AXI_GP3 1}
    configure [get_bd_cells ps] {PSU__SAXIGP3__DATA_WIDTH 128}
    add_cell reset xilinx.com:ip:proc_sys_reset
    add_cell control xilinx.com:ip:smartconnect {NUM_SI 1 NUM_MI 4}
    add_cell memory xilinx.com:ip:smartconnect {NUM_SI 2 NUM_MI 1}
    add_cell record_memory xilinx.com:ip:smartconnect {NUM_SI 3 NUM_MI 1}
    add_cell core $core_ip
    add_dma dma 128 {mm2s s2mm}
    add_dma record_dma 256 {mm2s s2mm}
    add_dma key_dma 256 {mm2s}
    add_cell reset_gpio xilinx.com:ip:axi_gpio {C_GPIO_WIDTH 1 C_ALL_OUTPUTS 1 C_DOUT_DEFAULT 0x00000001}

    join_buses {
        ps/M_AXI_HPM0_FPD control/S00_AXI
        control/M00_AXI dma/S_AXI_LITE
        control/M01_AXI record_dma/S_AXI_LITE
        control/M02_AXI key_dma/S_AXI_LITE
        control/M03_AXI reset_gpio/S_AXI
        dma/M_AXI_MM2S memory/S00_AXI
        dma/M_AXI_S2MM memory/S01_AXI
        memory/M00_AXI ps/S_AXI_HP0_FPD
        record_dma/M_AXI_MM2S record_memory/S00_AXI
        record_dma/M_AXI_S2MM record_memory/S01_AXI
        key_dma/M_AXI_MM2S record_memory/S02_AXI
        record_memory/M00_AXI ps/S_AXI_HP1_FPD
    }
    drive ps/pl_clk0 {
        ps/maxihpm0_fpd_aclk ps/saxihp0_fpd_aclk ps/saxihp1_fpd_aclk reset/slowest_sync_clk
        control/aclk memory/aclk record_memory/aclk reset_gpio/s_axi_aclk
        dma/s_axi_lite_aclk dma/m_axi_mm2s_aclk dma/m_axi_s2mm_aclk
        record_dma/s_axi_lite_aclk record_dma/m_axi_mm2s_aclk record_dma/m_axi_s2mm_aclk
        key_dma/s_axi_lite_aclk key_dma/m_axi_mm2s_aclk
    }
    drive ps/pl_resetn0 {reset/ext_reset_in}
    drive reset/peripheral_aresetn {
        control/aresetn memory/aresetn record_memory/aresetn reset_gpio/s_axi_aresetn
        dma/axi_resetn record_dma/axi_resetn key_dma/axi_resetn
    }

    set core_clock ps/pl_clk0
    if {$core_mhz ne ""} {
        enable_clock 1 $core_mhz
        set core_clock ps/pl_clk1
    }
    add_driven_reset core_reset $core_clock
    drive $core_clock core/ap_clk
    drive core_reset/peripheral_aresetn core/ap_rst_n
    set added [expr {$core_mhz eq "" ? [connect_streams_directly] : [connect_streams_through_fifos]}]
    finish_design [concat {dma record_dma key_dma reset_gpio core} $added]
}
