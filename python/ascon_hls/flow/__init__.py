"""The build flows. The tools that they need install with the `flow` extra."""
