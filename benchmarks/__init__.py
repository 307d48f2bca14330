"""The project's own targets, and the writer of its published figures. `make bench` and `make results` run it."""
