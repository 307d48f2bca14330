# The overlay of the frames core, from the parts in block_design.tcl: the processor, an AXI DMA and the core.
#
#   ps/M_AXI_HPM0_FPD -> control -> ascon/dma <-> ascon/core
#   ps/S_AXI_HP0_FPD  <- memory  <- ascon/dma
#
# All run on pl_clk0, unless the core has pl_clk1 to itself:
#
#   ascon/dma -> ascon/to_core -> ascon/core -> ascon/from_core -> ascon/dma

# This and the next return the cells that they add to the core's hierarchy.
proc connect_core_directly {} {
    join_buses {
        dma/M_AXIS_MM2S core/s_axis
        core/m_axis dma/S_AXIS_S2MM
    }
    drive ps/pl_clk0 { core/ap_clk }
    drive reset/peripheral_aresetn { core/ap_rst_n }
    return {}
}

proc connect_core_through_fifos {mhz} {
    enable_clock 1 $mhz
    add_cell core_reset xilinx.com:ip:proc_sys_reset
    add_fifo to_core 16 1 1
    add_fifo from_core 16 1 1
    join_buses {
        dma/M_AXIS_MM2S to_core/S_AXIS
        to_core/M_AXIS core/s_axis
        core/m_axis from_core/S_AXIS
        from_core/M_AXIS dma/S_AXIS_S2MM
    }
    drive ps/pl_clk0 {to_core/s_axis_aclk from_core/m_axis_aclk}
    drive ps/pl_clk1 {to_core/m_axis_aclk from_core/s_axis_aclk core_reset/slowest_sync_clk core/ap_clk}
    drive ps/pl_resetn0 {core_reset/ext_reset_in}
    # A FIFO has one reset, on the clock of its input.
    drive reset/peripheral_aresetn {to_core/s_axis_aresetn}
    drive core_reset/peripheral_aresetn {from_core/s_axis_aresetn core/ap_rst_n}
    return {to_core from_core}
}

proc create_design {name core_ip mhz {core_mhz ""}} {
    create_bd_design $name
    add_processor $mhz
    add_cell reset xilinx.com:ip:proc_sys_reset
    add_cell control xilinx.com:ip:smartconnect {NUM_SI 1 NUM_MI 1}
    add_cell memory xilinx.com:ip:smartconnect {NUM_SI 2 NUM_MI 1}
    add_cell core $core_ip
    add_dma dma 128 {mm2s s2mm}

    join_buses {
        ps/M_AXI_HPM0_FPD control/S00_AXI
        control/M00_AXI dma/S_AXI_LITE
        dma/M_AXI_MM2S memory/S00_AXI
        dma/M_AXI_S2MM memory/S01_AXI
        memory/M00_AXI ps/S_AXI_HP0_FPD
    }
    drive ps/pl_clk0 {
        ps/maxihpm0_fpd_aclk ps/saxihp0_fpd_aclk reset/slowest_sync_clk control/aclk memory/aclk
        dma/s_axi_lite_aclk dma/m_axi_mm2s_aclk dma/m_axi_s2mm_aclk
    }
    drive ps/pl_resetn0 {reset/ext_reset_in}
    drive reset/peripheral_aresetn {control/aresetn memory/aresetn dma/axi_resetn}
    set added [expr {$core_mhz eq "" ? [connect_core_directly] : [connect_core_through_fifos $core_mhz]}]
    finish_design [concat {dma core} $added]
}
