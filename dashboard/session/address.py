"""A visitor's analysis in the address bar: read on arrival, and written as it changes."""

import streamlit as st

from dashboard.session.choices import load, pin
from dashboard.session.data import dataset_identity, find_dataset, use_dataset
from dashboard.session.saved import open_saved
from dashboard.session.state import visit
from data_pipelines.errors import UserError
from data_pipelines.results.world_results import WORLD_RESULTS
from data_pipelines.spec.link import Link, read_link
from data_pipelines.spec.spec import Spec


def start() -> None:
    """On a visitor's first page, take the dataset and the spec from the link, if there is one."""
    if visit().started:
        return
    try:
        link = read_link(st.query_params)
        if link and not find_dataset(link.dataset_identity):
            st.button("Use its settings on another dataset", on_click=load, args=[link.spec])
            raise UserError(
                "It was made with a dataset that is not on this machine, or that has changed "
                f"since. That dataset's identity is {link.dataset_identity[:16]}."
            )
    except UserError as error:
        st.button("Start afresh", on_click=load)
        raise UserError(f"This link cannot be opened. {error}") from None
    load(link.spec if link else None)
    if st.query_params.get("saved") in WORLD_RESULTS:
        open_saved(st.query_params["saved"])
    if link:
        use_dataset(link.dataset_identity, keep_periods=True)
        if link.versus:
            pin(link.versus)


def publish(spec: Spec, versus: Spec | None = None) -> None:
    """Put the analysis in the address bar. An uploaded result has no address."""
    if saved := visit().saved:
        st.query_params.from_dict({"saved": saved} if saved in WORLD_RESULTS else {})
    else:
        st.query_params.from_dict(Link(dataset_identity(), spec, versus).query())
