"""The notebooks that `pynq get-notebooks ascon-hls` delivers."""
