"""How to reproduce a report: its settings, and what to do with them on a page or in a terminal."""

import re
import shlex
import textwrap
from functools import cache

from dashboard.reports.document import Block, Paragraph
from dashboard.reports.subject import Subject
from dashboard.text import words
from data_pipelines import bundled
from data_pipelines.files import storage
from data_pipelines.places.weights import WEIGHTINGS
from data_pipelines.results.result import Result
from data_pipelines.results.world_results import WORLD_RESULTS, bundled_path
from data_pipelines.weather.dataset import has_identity

#: Characters that fit on a printed line. A line that the page breaks cannot be copied back.
_WIDTH = 76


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
    commands = _commands(subjects, stems)
    terminal = "save the settings under that name, and run the commands below."
    if names := list(dict.fromkeys(re.findall("DATASET|SCENARIO|BOUNDARIES", commands))):
        terminal += f" Put the file's name in place of {words.listed(names)}."
    return [
        *blocks,
        Paragraph(_on_the_pages(subjects), label="In the dashboard:"),
        Paragraph(terminal, label="On the command line:"),
        Paragraph(commands, "code"),
    ]


@cache
def _comes_with_hdiv() -> set[tuple[str, str]]:
    about = (storage.stored_attributes(bundled_path(key)) for key in WORLD_RESULTS)
    return {(each["dataset_identity"], each["spec"]) for each in about}


def _origin(result: Result) -> str:
    about = result.about
    text = (
        f"The analysis was run by {about.get('source', 'hdiv')} on the dataset "
        f"“{about['dataset_title']}” ({words.counted(len(result.table), 'station')}, identity "
        f"{str(about['dataset_identity'])[:16]})"
    )
    if "crop_model_identity" in about:
        text += f", with the crop model of identity {str(about['crop_model_identity'])[:16]}"
    if (about["dataset_identity"], about["spec"]) in _comes_with_hdiv():
        text += ". Its result comes with hdiv, so the Reports page offers it without the dataset"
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
    steps = [
        "on Explore, choose the dataset and paste the settings under “Save or load”. The Data page "
        "shows each dataset's identity."
    ]
    if region.level == "own":
        steps.append("Add the same boundaries.")
    weights = f", with {WEIGHTINGS[weightings.pop()]}" if len(weightings) == 1 else ""
    reruns = any(subject.result.sensitivity for subject in subjects)
    also = ", and add the sensitivity test" if reruns else ""
    return " ".join([*steps, f"Then on Reports, choose {region.full_name}{weights}{also}."])


def _commands(subjects: list[Subject], stems: list[str]) -> str:
    region, weightings = subjects[0].region, {subject.weighting for subject in subjects}
    sample, lines = storage.stored_attributes(bundled.SAMPLE), []
    for stem, subject in zip(stems, subjects, strict=True):
        result, scenario = subject.result, subject.result.spec.scenario
        options = {
            "--data DATASET": not has_identity(sample, result.about["dataset_identity"]),
            "--scenario-data SCENARIO": scenario and scenario.dataset,
            "--boundaries BOUNDARIES": region.level == "own",
            "--sensitivity": result.sensitivity,
        }
        wanted = [option for option, needed in options.items() if needed]
        lines.append(" ".join([f"hdiv run {stem}.toml", *wanted, f"-o {stem}.nc"]))
    weighting = f" --weighting {weightings.pop()}" if len(weightings) == 1 else ""
    results = " ".join(f"{stem}.nc" for stem in stems)
    report = f"hdiv report {results} --region {shlex.quote(region.code)}{weighting} -o report.pdf"
    return "\n".join([*lines, report])
