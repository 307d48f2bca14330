# For masked cores: no two LUTs share a site, where their inputs would meet.
# The registers carry DONT_TOUCH in the Verilog, since a constraint file comes too late for them.
set_property -quiet SOFT_HLUTNM "" [get_cells -quiet -hierarchical -filter {REF_NAME =~ LUT*}]
set_property -quiet LUTNM DISABLED [get_cells -quiet -hierarchical -filter {REF_NAME =~ LUT*}]
