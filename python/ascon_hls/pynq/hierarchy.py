"""The driver that `pynq.Overlay` binds to a hierarchy with the core. The `pynq.lib` entry point imports it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import Any

import pynq

from ascon_hls.errors import SetupError
from ascon_hls.pynq import build_files
from ascon_hls.pynq.design import cores, find_design, hierarchy_of
from ascon_hls.pynq.device import PynqDevice
from ascon_hls.pynq.lock import Claim


class AsconHierarchy(PynqDevice, pynq.DefaultHierarchy):
    """Ascon on the FPGA: `encrypt`, `decrypt`, `hash`, `mac` and `run`, as on `ascon_hls.open`.

    The first access to the hierarchy opens the device, and so does the first one after `close`.
    """

    def __init__(self, description: Mapping[str, Any]) -> None:
        pynq.DefaultHierarchy.__init__(self, description)
        overlay = description["overlay"]
        if build_files.has_stale_metadata(overlay):
            build_files.forget_metadata(overlay.device)
            raise SetupError(
                f"PYNQ loaded {overlay.bitfile_name} with the clocks and addresses of an earlier build, from its "
                "cache. The cache is cleared now: make the pynq.Overlay again"
            )
        design = find_design(overlay.parser, overlay.bitfile_name, description["fullpath"])
        claim = Claim(overlay.device, design.dma_address)
        try:
            PynqDevice.__init__(self, overlay, design, claim)
        except BaseException:
            claim.release()
            raise

    @staticmethod
    def checkhierarchy(description: Mapping[str, Any]) -> bool:
        parser = getattr(description.get("device"), "parser", None)
        return any(hierarchy_of(core) == description["fullpath"] for core in cores(parser))

    def close(self) -> None:
        # PYNQ keeps each driver as an attribute of its parent, and would go on handing out the closed one.
        *ancestors, name = self.description["fullpath"].split("/")
        root = self._overlay._ip_map
        parent = reduce(lambda owner, child: vars(owner).get(child, root), ancestors, root)
        for owner, key in ((root, self.description["fullpath"]), (parent, name)):
            if vars(owner).get(key) is self:
                delattr(owner, key)
        super().close()
