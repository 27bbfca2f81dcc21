"""Making the first screen while the browser is still opening."""

import threading
import time

from streamlit import runtime


def start() -> None:
    threading.Thread(target=_preload, name="preload", daemon=True).start()


def _preload() -> None:
    while not runtime.exists():  # the server first, since the browser waits for it
        time.sleep(0.05)
    from dashboard.views.overview import provinces, stations

    provinces.province_map(provinces.FIRST_LAYER)
    for key in stations.WORLD_MAPS:
        stations.world_map(key)
