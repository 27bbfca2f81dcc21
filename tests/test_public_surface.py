"""The public interface can only grow.

released_surface.txt is the first release's interface, and is never edited. public_surface.txt is
today's: add a line for a new name, or run

python -m tests.test_public_surface > tests/public_surface.txt
"""

import ast
import hashlib
import inspect
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import data_pipelines
import hdiv_core
from dashboard.cli import app
from data_pipelines.climate.projection import Projection
from data_pipelines.climate.what_if import Scenario
from data_pipelines.decisions import DECISIONS
from data_pipelines.results.columns import COLUMNS, REGION_COLUMNS
from data_pipelines.spec.spec import Spec
from hdiv_core.inference import goodness_of_fit, independence, two_sample


def signature(function):
    """Names, kinds and defaults. Annotations may be reworded."""
    found = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in found.parameters.values() if p.name != "self"]
    return str(found.replace(parameters=bare, return_annotation=found.empty))


def python_lines():
    exported = [
        (package, name) for package in (hdiv_core, data_pipelines) for name in package.__all__
    ]
    for package, name in exported:
        thing, is_made = getattr(package, name), name not in ("Loss", "Analysis", "UserError")
        yield f"{package.__name__}.{name}{signature(thing) if is_made else ''}"
        if inspect.isclass(thing):
            for member, method in inspect.getmembers(thing, inspect.isfunction):
                if not member.startswith("_"):
                    yield f"{package.__name__}.{name}.{member}{signature(method)}"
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
    for owner, model in {"": Spec, "scenario.": Scenario, "projection.": Projection}.items():
        yield from (f"spec {owner}{name}" for name in model.model_fields)
    for kind, decision in DECISIONS.items():
        yield from (f"spec decision {kind} {name}" for name in decision.model_fields)
    yield from (f"result column {name}" for name in COLUMNS)
    yield from (f"result region column {name}" for name in REGION_COLUMNS)


def surface():
    return sorted([*python_lines(), *command_lines(), *file_lines()])


def listed(name):
    return Path(__file__).with_name(name).read_text("utf-8").splitlines()


def offers_and_demands(lines):
    """What a program may use, and what it must supply, as tuples that begin with the owner."""
    offers, demands = set(), set()
    for line in lines:
        if line.startswith("hdiv_core.") and "(" in line:
            owner, _, rest = line.partition("(")
            found = ast.parse(f"def f({rest.replace('<factory>', '...')}: ...").body[0].args
            padding = [None] * (len(found.args) - len(found.defaults))
            defaults = padding + found.defaults + found.kw_defaults
            offers |= {(owner,), *((owner, p.arg, i) for i, p in enumerate(found.args))}
            offers |= {(owner, "**")} if found.kwarg else set()
            for p, default in zip(found.args + found.kwonlyargs, defaults, strict=True):
                offers.add((owner, p.arg))
                offers |= {(owner, p.arg, ast.unparse(default))} if default else set()
                demands |= set() if default else {(owner, p.arg)}
        elif line.startswith("hdiv "):
            _, owner, *words = line.split()
            if words and words[0].startswith("-"):
                offers.add((owner, *words[:2]))
                demands |= {(owner, words[0])} if "(required)" in words else set()
                continue
            offers |= {(owner,), *((owner, i) for i in range(len(words)))}
            offers |= {(owner, i, "...") for i, word in enumerate(words) if "..." in word}
            demands |= {(owner, i) for i, word in enumerate(words) if "?" not in word}
        else:
            offers.add((line,))
    return offers, demands


def breaks(old, new):
    """What a program written against ``old`` would miss in ``new``, or would have to add."""
    (offered, demanded), (offers, demands) = offers_and_demands(old), offers_and_demands(new)
    return offered - offers | {d for d in demands - demanded if d[:1] in offered}


def test_the_public_surface_is_listed():
    assert set(surface()) == set(listed("public_surface.txt"))


def test_all_that_was_released_still_works():
    released = listed("released_surface.txt")
    assert (
        hashlib.sha256("\n".join([*released, ""]).encode()).hexdigest()[:16] == "1382df3e666fe874"
    )
    assert not breaks(released, surface())


@pytest.mark.parametrize(
    ("old", "new", "is_break"),
    [
        ("result column regret", "result column damage", True),
        ("hdiv_core.f(x, *, a=1)", "hdiv_core.f(x, *, a=1, b=None)", False),
        ("hdiv_core.f(x, *, a=1)", "hdiv_core.f(x, *, a=2)", True),
        ("hdiv_core.f(x, y)", "hdiv_core.f(y, x)", True),
        ("hdiv_core.f(x)", "hdiv_core.f(x, *, b)", True),
        ("hdiv run -o VALUE (required)", "hdiv run -o VALUE", False),
        ("hdiv run -o VALUE", "hdiv run -o VALUE (required)", True),
        ("hdiv run FILE?", "hdiv run FILE", True),
    ],
)
def test_a_break_is_told_from_an_addition(old, new, is_break):
    assert bool(breaks(["hdiv run", old], ["hdiv run", new])) == is_break


def test_help_loads_no_heavy_library():
    code = (
        "import sys, dashboard.cli as cli; cli.app(['--help'], standalone_mode=False); "
        "print({'numpy', 'pandas', 'streamlit', 'xarray', 'pydantic'} & set(sys.modules))"
    )
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert ended.stdout.splitlines()[-1] == "set()"


if __name__ == "__main__":
    print(*surface(), sep="\n")
