"""Download from NASA, NOAA and FAO: say what it takes first, then do it with progress."""

from datetime import date

import streamlit as st

from dashboard import session
from dashboard.text.markup import plain
from dashboard.widgets.progress import cancellable
from data_pipelines import fetch
from data_pipelines.files import storage
from data_pipelines.places import geography


def show_download() -> None:
    if session.read_only():
        st.info("Downloads are turned off on this shared server. You can still upload your files.")
        return
    request = _choose_request()
    asked = st.button("See what it takes", icon=":material/search:")

    def make_plan() -> fetch.Plan:
        with cancellable("Finding the files", "cancel-plan") as progress:
            return fetch.plan(request, progress)

    plan = session.on_request(asked, make_plan, "download plan", request)
    if plan is None:
        return
    with st.container(border=True, key="plan"):
        for sentence in plan.summary:
            st.markdown(plain(sentence))
        for source in plan.terms:
            st.caption(plain(source))
        wanted = st.button("Accept the terms and download", type="primary")
    if wanted:
        st.caption("Stay on this tab. If it is interrupted, download again: it will carry on.")
        with cancellable("Starting", "cancel-download") as progress:
            outcome = fetch.run(plan, progress)
        session.use_dataset(storage.stored_attributes(outcome.path)["identity"])
        st.success(plain(" ".join(outcome.summary)))
        for warning in outcome.warnings:
            st.warning(plain(warning))
        st.page_link("views/explore/explore.py", label="Explore it", icon=":material/map:")


def _choose_request() -> fetch.Request:
    products = {name: product for name, product in fetch.PRODUCTS.items() if product.select}
    source = st.radio(
        "Which records",
        list(products),
        format_func=lambda name: "NOAA " * (name != "power") + products[name].source.title,
        captions=[product.about for product in products.values()],
    )
    codes = sorted(geography.country_centres().index, key=geography.country_name)
    by_place = source == "power"
    countries = st.multiselect(
        "Countries",
        codes,
        format_func=geography.country_name,
        placeholder="Choose one or more" if by_place else "The whole world",
        key="download-countries",
    )
    last = products[source].last_whole_year or date.today().year - 1
    with st.container(horizontal=True, vertical_alignment="bottom"):
        years = st.text_input("Years", f"{fetch.request.FIRST_YEAR}-{last}", width=160)
        every = not by_place and st.toggle("Also stations with short records")
    return fetch.Request(source, fetch.parse_years(years), tuple(countries), all_stations=every)
