# Co-simulates the solution that hls.tcl made. It runs apart so that it can be stopped:
# with a non-blocking read, AMD does not promise that it ends.
source settings.tcl
source $::setting(scripts)/common.tcl

open_project project
open_solution solution
cosim_design -rtl verilog
finish {}
exit
