"""Making the first screen while the browser is still opening."""

import gc
import threading
import time

from streamlit import runtime


def start() -> None:
    threading.Thread(target=_preload, name="preload", daemon=True).start()


def _preload() -> None:
    while not runtime.exists():  # the server first, since the browser waits for it
        time.sleep(0.05)
    # Imports make many lasting objects and no garbage. Unless they are set aside, the collector
    # goes through them over and over now, and again after every run of a page.
    gc.disable()
    try:
        from dashboard.views.overview import world

        for key in world.WORLD_MAPS:
            world.world_map(key)
    finally:
        gc.freeze()
        gc.enable()
