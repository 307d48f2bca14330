"""The engines: ways to move bytes through a core. Each is a `Transport`, and knows nothing of jobs."""
