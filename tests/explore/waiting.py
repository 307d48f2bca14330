import time


def wait_for(condition):
    """What `condition` returns, once that is true."""
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found
