"""How to reproduce a report: its settings, and what to do with them on a page or in a terminal."""

import re
import shlex
import textwrap
from contextlib import suppress
from functools import cache

from dashboard.reports.document import Block, Paragraph
from dashboard.reports.subject import Subject
from dashboard.text import words
from data_pipelines import bundled
from data_pipelines.crops.model import bundled_models
from data_pipelines.errors import UserError
from data_pipelines.files import storage
from data_pipelines.places.boundaries import LAYER, NAME_COLUMN, SELECTION
from data_pipelines.places.search import find_region
from data_pipelines.places.weights import weightings_of
from data_pipelines.results.result import Result
from data_pipelines.results.world_results import WORLD_RESULTS, bundled_path
from data_pipelines.weather.dataset import has_identity

#: Characters that fit on a printed line. A line that the page breaks cannot be copied back.
_WIDTH = 76
_PLACEHOLDERS = ("DATASET", "SCENARIO", "MODEL", "BOUNDARIES", "COLUMN")


def recipe(subjects: list[Subject]) -> list[Block]:
    several = len(subjects) > 1
    stems = [
        subject.result.spec.decision.kind + (f"-{number}" if several else "")
        for number, subject in enumerate(subjects, 1)
    ]
    blocks: list[Block] = []
    for stem, subject in zip(stems, subjects, strict=True):
        origin = f"{_origin(subject.result)} These are its settings, {stem}.toml:"
        blocks += [
            Paragraph(origin, label=f"{subject.name}." if several else ""),
            Paragraph(copyable(str(subject.result.about["spec"])), "code"),
        ]
    return [
        *blocks,
        Paragraph(_on_the_pages(subjects), label="In the dashboard:"),
        Paragraph(_in_a_terminal(subjects, stems), label="On the command line:"),
        Paragraph(_commands(subjects, stems), "code"),
    ]


@cache
def _bundled_results() -> set[tuple[str, str]]:
    about = (storage.stored_attributes(bundled_path(key)) for key in WORLD_RESULTS)
    return {(each["dataset_identity"], each["spec"]) for each in about}


def _comes_with_hdiv(result: Result) -> bool:
    return (result.about["dataset_identity"], result.about["spec"]) in _bundled_results()


def _needs_dataset(result: Result) -> bool:
    """Whether it was run on data that does not come with hdiv."""
    sample = storage.stored_attributes(bundled.SAMPLE)
    return not result.is_simulated and not has_identity(
        sample, str(result.about["dataset_identity"])
    )


def _is_computed(subject: Subject) -> bool:
    """Whether 'hdiv run' can make this result again, with the report's region in it."""
    drawn = subject.region.code == SELECTION
    untested = subject.region.level == "own" and subject.figures["status"] == "untested"
    return not (drawn or untested or _comes_with_hdiv(subject.result))


def _origin(result: Result) -> str:
    about = result.about
    text = (
        f"The analysis was run by {about.get('source', 'hdiv')} on the dataset "
        f"“{about['dataset_title']}” ({words.counted(len(result.table), 'station')}, identity "
        f"{str(about['dataset_identity'])[:16]})"
    )
    if "crop_model_identity" in about:
        text += f", with the crop model of identity {str(about['crop_model_identity'])[:16]}"
    if _comes_with_hdiv(result):
        text += (
            ". Its result comes with hdiv, but that dataset does not, and a new download would "
            "differ from it, so the result cannot be computed again"
        )
    elif _needs_dataset(result):
        text += ". A result file does not hold its dataset, and cannot be computed again without it"
    return f"{text}."


def copyable(toml: str) -> str:
    """The same settings in few lines that are short enough to print."""

    def numbers(match: re.Match[str]) -> str:
        items = textwrap.fill(" ".join(match[1].split()), _WIDTH - 4, break_on_hyphens=False)
        return f"[\n{textwrap.indent(items, '    ')}\n]"

    def text(match: re.Match[str]) -> str:
        # TOML drops the spaces at the start of a continued line, so each part keeps those after it.
        parts = re.findall(rf"(?:\\u....|\\?.){{1,{_WIDTH - 16}}} *", match[2])
        joined = "\\\n    ".join(parts)
        return f'{match[1]} = """{joined}"""' if len(match[0]) > _WIDTH else match[0]

    toml = re.sub(r"\[\n((?: +[-+.\de]+,\n)+)\]", numbers, toml.strip())
    return re.sub(r'^(\w+) = "(.*)"$', text, toml, flags=re.MULTILINE)


def _on_the_pages(subjects: list[Subject]) -> str:
    region, weightings = subjects[0].region, {subject.weighting for subject in subjects}
    live = [subject.result for subject in subjects if not _comes_with_hdiv(subject.result)]
    steps = []
    if live:
        steps.append(
            "on Explore, choose the dataset and paste the settings under “Save or load”. The Data "
            "page shows each dataset's identity."
        )
    if region.code == SELECTION:
        steps.append("The address of the Reports page holds the shape that was drawn.")
    elif region.level == "own":
        column = subjects[0].result.about.get(NAME_COLUMN)
        steps.append("Add the same boundaries" + (f", named by “{column}”." if column else "."))
    saved = "" if len(live) == len(subjects) else "the saved world results and "
    said = weightings_of(subjects[0].result)
    weights = f", with {said[weightings.pop()]}" if len(weightings) == 1 else ""
    also = ", and add the sensitivity test" if any(result.sensitivity for result in live) else ""
    last = f"on Reports, choose {saved}{region.full_name}{weights}{also}."
    return " ".join([*steps, f"Then {last}" if steps else last])


def _in_a_terminal(subjects: list[Subject], stems: list[str]) -> str:
    computed = [subject for subject in subjects if _is_computed(subject)]
    steps = ["save the settings under that name"] * bool(computed)
    if files := [
        f"{s}.nc" for s, one in zip(stems, subjects, strict=True) if not _is_computed(one)
    ]:
        steps.append(
            f"save {words.listed(files)} from the Reports page (“Data files”, NetCDF), since "
            "'hdiv run' cannot make the same result"
        )
    text = f"{', '.join(steps)}, and run the commands below."
    values = [value for subject in computed for value in _run_options(subject).values()]
    if names := [name for name in _PLACEHOLDERS if name in values]:
        text += f" Put your own names in place of {words.listed(names)}."
    return text


def _run_options(subject: Subject) -> dict[str, str | None]:
    """The options of 'hdiv run' with their values. None marks a switch."""
    result, about, options = subject.result, subject.result.about, dict[str, str | None]()
    if result.is_simulated or _needs_dataset(result):
        options["--data"] = "world" if result.is_simulated else "DATASET"
    if result.spec.scenario and result.spec.scenario.dataset:
        options["--scenario-data"] = "SCENARIO"
    ours = {model.arrays.attrs["identity"] for model in bundled_models().values()}
    if "crop_model_identity" in about and about["crop_model_identity"] not in ours:
        options["--model"] = "MODEL"
    if subject.region.level == "own" or result.borders is not None:
        options["--boundaries"] = "BOUNDARIES"
        # A result of hdiv 0.1 does not record its column.
        reading = {"--name-column": about.get(NAME_COLUMN, "COLUMN"), "--layer": about.get(LAYER)}
        options |= {option: str(value) for option, value in reading.items() if value}
    if result.borders is not None:
        options["--replace-borders"] = None
    if result.table["waiting_5"].notna().any():
        options["--waiting"] = None
    elif result.spec.projection or result.spec.decision.standard is not None:
        options["--no-waiting"] = None
    if result.sensitivity:
        options["--sensitivity"] = None
    return options


def _region_name(subject: Subject) -> str:
    """What ``--region`` takes: a zone's name, unless that would find another region."""
    region = subject.region
    with suppress(UserError):
        if region.level == "own" and find_region(subject.result, region.name) == region:
            return region.name
    return region.code


def _command(start: str, options: dict[str, str | None]) -> str:
    """A command in lines that are short enough to print."""
    lines = [start]
    for option, value in options.items():
        part = option if value is None else f"{option} {shlex.quote(value)}"
        if len(lines[-1]) + len(part) < _WIDTH - 2:
            lines[-1] += f" {part}"
        else:
            lines.append(f"    {part}")
    return " \\\n".join(lines)


def _commands(subjects: list[Subject], stems: list[str]) -> str:
    runs = [
        _command(f"hdiv run {stem}.toml", _run_options(subject) | {"-o": f"{stem}.nc"})
        for stem, subject in zip(stems, subjects, strict=True)
        if _is_computed(subject)
    ]
    options: dict[str, str | None] = {"--region": _region_name(subjects[0])}
    if len({subject.weighting for subject in subjects}) == 1:
        options["--weighting"] = subjects[0].weighting
    results = " ".join(f"{stem}.nc" for stem in stems)
    return "\n".join([*runs, _command(f"hdiv report {results}", options | {"-o": "report.pdf"})])
