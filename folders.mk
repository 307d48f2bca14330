# BUILD and VENV stand unquoted in rules and commands, `rm -rf` among them, so their names have to be plain.
MARKS := ' " ` & ( ) < > ! { } * ? [ ] ; : % | $$ \# \ =
is_odd = $(strip $(filter-out 1,$(words $1)) $(filter -%,$1) $(foreach mark,$(MARKS),$(findstring $(mark),$1)))
$(foreach name,BUILD VENV,$(if $(call is_odd,$(value $(name))),$(error $(name) must name a folder, with no space or $(MARKS) in its path)))
