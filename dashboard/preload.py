"""Making the first screen while the browser is still opening."""

import threading
import time

from streamlit import runtime


def start() -> None:
    threading.Thread(target=_preload, name="preload", daemon=True).start()


def _preload() -> None:
    while not runtime.exists():  # the server first, since the browser waits for it
        time.sleep(0.05)
    from dashboard.figures.atlas_map import atlas_map
    from dashboard.text.atlas import FIRST_LAYER

    atlas_map(FIRST_LAYER)
