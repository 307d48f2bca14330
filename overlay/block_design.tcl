# The parts of a block design. <front end>_design.tcl puts them together, in its procedure `create_design`.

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

proc join_buses {pairs} {
    foreach {master slave} $pairs {
        connect_bd_intf_net [get_bd_intf_pins $master] [get_bd_intf_pins $slave]
    }
}

# PYNQ applies the divisors to IOPLL, whichever source the design names.
proc enable_clock {index mhz} {
    set ps [get_bd_cells ps]
    configure $ps [list PSU__FPGA_PL${index}_ENABLE 1]
    configure $ps [list \
        PSU__CRL_APB__PL${index}_REF_CTRL__SRCSEL IOPLL \
        PSU__CRL_APB__PL${index}_REF_CTRL__FREQMHZ $mhz]
}

proc add_processor {mhz} {
    set ps [add_cell ps xilinx.com:ip:zynq_ultra_ps_e]
    apply_bd_automation -rule xilinx.com:bd_rule:zynq_ultra_ps_e -config {apply_board_preset "1"} $ps
    # A preset may enable other ports, whose open clock pins would fail validation.
    foreach port {GP0 GP1 GP3 GP4 GP5 GP6 ACP ACE} {
        configure $ps [list PSU__USE__S_AXI_$port 0]
    }
    configure $ps {
        PSU__USE__M_AXI_GP0 1
        PSU__USE__M_AXI_GP1 0
        PSU__USE__M_AXI_GP2 0
        PSU__USE__S_AXI_GP2 1
        PSU__OVERRIDE__BASIC_CLOCK 0
    }
    configure $ps {PSU__MAXIGP0__DATA_WIDTH 128 PSU__SAXIGP2__DATA_WIDTH 128}
    enable_clock 0 $mhz
}

# In simple mode, with streams as wide as its memory ports.
proc add_dma {name bits channels} {
    set properties {c_include_sg 0 c_sg_include_stscntrl_strm 0 c_sg_length_width 26 c_addr_width 32}
    foreach {channel stream} {mm2s m_axis s2mm s_axis} {
        lappend properties c_include_$channel [expr {$channel in $channels}]
        if {$channel in $channels} {
            lappend properties c_include_${channel}_dre 0 c_m_axi_${channel}_data_width $bits \
                c_${stream}_${channel}_tdata_width $bits c_${channel}_burst_size 64
        }
    }
    add_cell $name xilinx.com:ip:axi_dma $properties
}

# The FIFOs bring their own constraints, which bound the delay and skew of each crossing. Declaring the two clocks
# asynchronous would override those, so nothing here does.
proc add_fifo {name bytes has_keep has_last} {
    add_cell $name xilinx.com:ip:axis_data_fifo [list IS_ACLK_ASYNC 1 FIFO_DEPTH 32 FIFO_MEMORY_TYPE distributed \
        TDATA_NUM_BYTES $bytes HAS_TKEEP $has_keep HAS_TLAST $has_last]
}

# PYNQ binds the driver to the hierarchy of these cells.
proc finish_design {cells} {
    foreach cell $cells {
        lappend members [get_bd_cells $cell]
    }
    group_bd_cells ascon {*}$members
    assign_bd_address
    validate_bd_design
    save_bd_design
}
