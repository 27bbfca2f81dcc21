"""One button that fetches real years for a country's provinces."""

import streamlit as st

from dashboard import session
from dashboard.text.markup import plain
from dashboard.widgets.messages import show_error
from dashboard.widgets.progress import cancellable
from data_pipelines import fetch
from data_pipelines.errors import UserError
from data_pipelines.fetch import power
from data_pipelines.files import storage
from data_pipelines.places import geography


def offer_real_years(country_code: str) -> None:
    """Download NASA POWER's series and open them in Explore. A shared server shows nothing."""
    if session.read_only():
        return
    wanted = st.button(
        plain(f"Get real years for {geography.country_name(country_code)}"),
        key=f"real-years-{country_code}",
        icon=":material/cloud_download:",
        help=f"Downloads each province's weather of {power.FIRST_YEAR}-{power.LAST_YEAR} from NASA "
        "POWER, and tests whether it has changed. It takes about a second for each province.",
    )
    if not wanted:
        return
    try:
        with cancellable("Asking NASA POWER", f"cancel-{country_code}") as progress:
            plan = fetch.plan(fetch.Request("power", countries=(country_code,)), progress)
            outcome = fetch.run(plan, progress)
    except UserError as error:
        show_error(error)
        return
    session.use_dataset(storage.stored_attributes(outcome.path)["identity"])
    for changed_climate in ("projection", "scenario"):
        session.visit().draft.pop(changed_climate, None)
    for warning in outcome.warnings:
        st.toast(plain(warning), icon=":material/warning:", duration="infinite")
    st.switch_page("views/explore/explore.py")
