"""The project's own targets, judged on a sweep's results, and the page of figures in docs/."""
