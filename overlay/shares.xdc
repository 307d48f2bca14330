# For masked cores: no two LUTs share a site, where their inputs would meet.
# Scope this file to the core with `read_xdc -ref MODULE`. Without that, it holds for the whole design.
# The registers carry DONT_TOUCH in the Verilog, since a constraint file comes too late for them.
set_property -quiet SOFT_HLUTNM "" [get_cells -quiet -hierarchical -filter {REF_NAME =~ LUT*}]
set_property -quiet LUTNM DISABLED [get_cells -quiet -hierarchical -filter {REF_NAME =~ LUT*}]
