"""The public interface is kept for ever. public_surface.txt may gain lines, and never lose one.

python -m tests.test_public_surface > tests/public_surface.txt
"""

import inspect
import subprocess
import sys
from pathlib import Path

import typer

import hdiv_core
from dashboard.cli import app
from data_pipelines.climate.shifts import Scenario
from data_pipelines.decisions import DECISIONS
from data_pipelines.results.result import COLUMNS, REGION_COLUMNS
from data_pipelines.spec.spec import Spec
from hdiv_core.inference import goodness_of_fit, independence, two_sample


def signature(function):
    """Names, kinds and defaults. Annotations may be reworded."""
    found = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in found.parameters.values() if p.name != "self"]
    return str(found.replace(parameters=bare, return_annotation=found.empty))


def python_lines():
    for name in hdiv_core.__all__:
        thing = getattr(hdiv_core, name)
        yield f"hdiv_core.{name}{'' if name == 'Loss' else signature(thing)}"
        if inspect.isclass(thing):
            for member, method in inspect.getmembers(thing, inspect.isfunction):
                if not member.startswith("_"):
                    yield f"hdiv_core.{name}.{member}{signature(method)}"
    for module in (two_sample, independence, goodness_of_fit):
        test = module.__name__.rpartition(".")[2]
        yield from (f"hdiv_core.{test}_test method {name}" for name in module.METHODS)


def command_lines():
    for name, command in typer.main.get_command(app).commands.items():
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        shown = [p.name.upper() + "..." * (p.nargs < 0) + "?" * (not p.required) for p in arguments]
        yield " ".join(["hdiv", name, *shown])
        for option in (p for p in command.params if p.param_type_name == "option"):
            kind = "" if option.is_flag else " VALUE" + " (required)" * option.required
            yield from (f"hdiv {name} {flag}{kind}" for flag in option.opts + option.secondary_opts)


def file_lines():
    for owner, model in {"": Spec, "scenario.": Scenario}.items():
        yield from (f"spec {owner}{name}" for name in model.model_fields)
    for kind, decision in DECISIONS.items():
        yield from (f"spec decision {kind} {name}" for name in decision.model_fields)
    yield from (f"result column {name}" for name in COLUMNS)
    yield from (f"result region column {name}" for name in REGION_COLUMNS)


def surface():
    return sorted([*python_lines(), *command_lines(), *file_lines()])


def test_the_public_surface_is_as_promised():
    promised = Path(__file__).with_name("public_surface.txt").read_text("utf-8").splitlines()
    assert surface() == promised


def test_help_loads_no_heavy_library():
    code = (
        "import sys, dashboard.cli as cli; cli.app(['--help'], standalone_mode=False); "
        "print({'numpy', 'pandas', 'streamlit', 'xarray', 'pydantic'} & set(sys.modules))"
    )
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert ended.stdout.splitlines()[-1] == "set()"


if __name__ == "__main__":
    print(*surface(), sep="\n")
