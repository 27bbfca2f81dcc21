"""``help`` is enough to use each public name of the library."""

import doctest
import inspect
import re

import pytest

import hdiv_core
from hdiv_core.inference import goodness_of_fit, independence, two_sample


@pytest.mark.parametrize("name", hdiv_core.__all__)
def test_the_docstring_is_whole_and_its_example_runs(name):
    thing = getattr(hdiv_core, name)
    text = inspect.getdoc(thing)
    sections = set(re.findall(r"^(\w+)\n-+$", text, re.MULTILINE))
    assert {"References", "Examples"} <= sections
    assert "Returns" in sections or inspect.isclass(thing)
    entries = re.findall(r"^[*\w, ]+$(?=\n    )", text, re.MULTILINE)
    parameters = [] if name == "Loss" else inspect.signature(thing).parameters
    assert set(parameters) <= set(re.findall(r"\w+", " ".join(entries)))
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted
    assert not failed


@pytest.mark.parametrize("module", [two_sample, independence, goodness_of_fit])
def test_the_docstring_names_every_method(module):
    text = getattr(hdiv_core, f"{module.__name__.rpartition('.')[2]}_test").__doc__
    assert [name for name in module.METHODS if f'``"{name}"``' not in text] == []
