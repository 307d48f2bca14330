"""`ascon-hls choose`: the smallest measured core that does what a designer asks.

It needs nothing of the flow extra, so it reads stored points as plain JSON values.
"""
