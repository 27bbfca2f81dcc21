"""``hdiv dashboard``: start the pages in a browser."""

import ipaddress
import os
from pathlib import Path
from typing import Annotated

import typer

from data_pipelines import limits
from data_pipelines.errors import UserError


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def dashboard(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default the first free from 8501.")
    ] = None,
    host: Annotated[
        str,
        typer.Option(
            help="The address to listen on. Any but this machine's own needs --read-only."
        ),
    ] = "localhost",
    read_only: Annotated[
        bool,
        typer.Option(
            "--read-only",
            envvar="HDIV_READ_ONLY",
            help="For a shared server: visitors cannot download or save there, and have limits.",
        ),
    ] = False,
) -> None:
    """Open the dashboard."""
    if not read_only and not _is_loopback(host):
        raise UserError(
            f"With --host {host}, anyone who reaches this machine could download and save files "
            "on it, and start work without limit. Add --read-only."
        )
    from streamlit.web import cli

    os.environ["HDIV_READ_ONLY"] = "1" if read_only else "0"
    # Streamlit reads the theme and the other settings from .streamlit beside the script.
    script = Path(__file__).parents[1] / "app.py"
    options = ["--server.address", host, "--browser.gatherUsageStats", "false"]
    # Unless it is told what address to print, Streamlit asks an outside service for one.
    options += ["--browser.serverAddress", "localhost" if host == "0.0.0.0" else host]
    options += ["--server.maxUploadSize", str(limits.MAX_UPLOAD_MB)]
    if port:
        options += ["--server.port", str(port)]
    cli.main(["run", str(script), *options], prog_name="streamlit")
