# Vitis HLS.
command main_vitis_hls {-f=} {run_script $option(-f)}
command main_vitis-run {--mode= --tcl=} {
    if {$option(--mode) ne "hls"} {error "unknown mode"}
    run_script $option(--tcl)
}

command open_project {-reset} {set ::hls(project) $operands}
command open_solution {-reset -flow_target=} {set ::hls(solution) $::hls(project)/$operands}
command set_top {} {set ::hls(top) $operands}
command set_part {}
command create_clock {-period= -name=}
command config_array_partition {-complete_threshold=}
command config_interface {-m_axi_alignment_byte_size=}
command config_rtl {-reset_level=}
command config_export {-ip_xdc_ooc_file=} {
    if {[fault no_ooc_option]} {error "unknown option"}
    require_file $option(-ip_xdc_ooc_file)
}
command add_files {-tb -cflags=} {
    require_file $operands
    lappend ::hls(files) $operands
    set ::hls(cflags) $option(-cflags)
}

command csim_design {} {
    if {[fault csim]} {error "CSim failed with errors"}
    if {[knob HEADERS ""] ne ""} {
        exec c++ {*}$::hls(cflags) -I[knob HEADERS ""] {*}$::hls(files) -o csim 2>@1
        puts [exec ./csim]
    }
}

command csynth_design {} {
    if {[fault csynth]} {error "Pre-synthesis failed"}
    if {[fault no_report]} return
    set top $::hls(top)
    set verilog "module $top (input ap_clk);\nreg state;\nreg idle;\n${top}_regslice_both slice (ap_clk);\n"
    append verilog "always @ (posedge ap_clk) state <= idle;\nalways @ (*) idle = !state;\nendmodule\n"
    if {[knob VERILOG ""] ne ""} {set verilog [contents [knob VERILOG ""]]}
    put $::hls(solution)/syn/verilog/$top.v $verilog
    if {[knob VERILOG ""] eq ""} {
        put $::hls(solution)/syn/verilog/${top}_regslice_both.v "module ${top}_regslice_both (input ap_clk);\nendmodule\n"
    }

    set interval [expr {[fault ii] ? 2 : [fault undef_ii] ? "undef" : 1}]
    set has_rams [string match ascon_packet* $top]
    set loops ""
    if {[regexp {_(mm2s|s2mm|keys|descriptors|results)$} $top]} {
        set interval undef
        set loops "<beats><PipelineII>[expr {[fault mover_ii] ? 2 : 1}]</PipelineII></beats>"
    }
    put $::hls(solution)/syn/report/csynth.xml "<profile>
        <ReportVersion><Version>$::release</Version></ReportVersion>
        <UserAssignments><TopModelName>$top</TopModelName></UserAssignments>
        <PerformanceEstimates>
            <SummaryOfTimingAnalysis><EstimatedClockPeriod>4.2</EstimatedClockPeriod></SummaryOfTimingAnalysis>
            <SummaryOfOverallLatency>
                <Worst-caseLatency>[expr {[fault latency] || $has_rams}]</Worst-caseLatency><Interval-max>$interval</Interval-max>
            </SummaryOfOverallLatency>
            <SummaryOfLoopLatency>$loops</SummaryOfLoopLatency>
        </PerformanceEstimates>
        <AreaEstimates><Resources>
            <BRAM_18K>[expr {$has_rams && ![fault no_ram] ? 24 : 0}]</BRAM_18K><DSP>0</DSP><FF>2000</FF><LUT>9000</LUT>
        </Resources></AreaEstimates></profile>"
}

command cosim_design {-rtl=} {
    require_file $::hls(solution)/syn
    if {[fault cosim_hang]} {after 600000}
    if {[fault cosim]} {error "C/RTL co-simulation finished: FAIL"}
}

command export_design {-rtl= -format= -output= -vendor= -library= -version=} {
    if {[fault export]} {error "Failed to generate IP"}
    if {[fault empty_export]} return
    if {$option(-format) eq "xo"} {
        put $option(-output) $::hls(top)
    } else {
        put $::hls(solution)/impl/ip/component.xml $option(-vendor):$option(-library):$::hls(top):$option(-version)
    }
}
