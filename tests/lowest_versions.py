"""Install the lowest version of each dependency that pyproject.toml allows, and use the product.

``make floors`` runs it, in a temporary environment. It takes several minutes, so .ci/run does not.
"""

import os
import subprocess
import sys
import tempfile
import threading
import tomllib
import venv
from pathlib import Path

from data_pipelines.decisions import DECISIONS
from tests.browser import PROJECT, serving
from tests.fresh_install import copy_build_context, visit_every_page
from tests.mirror import Mirror
from tests.pipelines.fetch import stock

COMMANDS = """
    run -o sample.nc
    report sample.nc --region KOR -o report.pdf
    report sample.nc --region KOR -o report.docx
    report sample.nc --region KOR -o report.xlsx
    run --data world --region Kenya -o world.gpkg
    run projection.toml --data world --region Kenya -o world.xlsx
    run projection.toml -o sample.geojson
    brief Kenya -o brief.pdf
    fetch power --country Rwanda -o power.nc
    run --data power.nc -o power.csv
    fetch gsod --years 2001-2004 -o gsod.csv
    fetch faostat --years 2001-2004 -o yields.csv
    ingest gsod.csv -o gsod.nc
    test gsod.csv gsod.csv --column temperature
"""
PROJECTION = '[projection]\npathway = "ssp245"\nperiod = "2041-2060"\n'


def floors():
    declared = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert all(">=" in requirement for requirement in declared)
    return [requirement.replace(">=", "==") for requirement in declared]


def install(scratch):
    """Indirect dependencies are the newest that these allow."""
    copy_build_context(scratch / "src")
    venv.create(scratch / "env", with_pip=True)
    pip = [scratch / "env" / "bin" / "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, "--only-binary", ":all:", scratch / "src", *floors()], check=True)


def use(hdiv, folder):
    commands = [line.split() for line in COMMANDS.strip().splitlines()]
    (folder / "projection.toml").write_text(PROJECTION)
    for kind, decision in DECISIONS.items():
        if not any(field.is_required() for field in decision.model_fields.values()):
            (folder / f"{kind}.toml").write_text(f'[decision]\nkind = "{kind}"\n')
            commands.append(["run", f"{kind}.toml", "--region", "Jeju", "-o", f"{kind}.csv"])
    with Mirror() as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        for fill in (stock.power, stock.gsod, stock.faostat):
            fill(mirror)
        env = mirror.environment | {"HDIV_HOME": str(folder / "data"), "PYTHONPATH": ""}
        failed = []
        for command in commands:
            print("hdiv", *command, flush=True)
            run = {"cwd": folder, "env": os.environ | env, "stdout": subprocess.DEVNULL}
            if subprocess.run([*hdiv, *command], stdin=subprocess.DEVNULL, **run).returncode:
                failed.append(" ".join(command))
        env["HDIV_READ_ONLY"] = "1"
        with serving(env["HDIV_HOME"], command=hdiv, cwd=folder, env=env) as address:
            visit_every_page(address)
        mirror.shutdown()
    if failed:
        sys.exit(f"These failed: {'; '.join(failed)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        install(Path(name))
        use([Path(name, "env", "bin", "hdiv")], Path(name))
    print("The lowest versions run the commands and serve the pages.")
