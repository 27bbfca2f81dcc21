"""The sidebar: dataset, decision, periods and settings, which together make the spec."""

from typing import Any

import streamlit as st

from dashboard import session
from dashboard.text.markup import plain
from dashboard.widgets.downloads import offer_file
from dashboard.widgets.editors import EDITORS, FIRST_FIELDS
from dashboard.widgets.messages import show_error
from dashboard.widgets.parameters import show_parameters
from dashboard.widgets.saved import choose_saved, show_saved_controls
from dashboard.widgets.scaling import choose_scaling
from data_pipelines.climate.what_if import SHIFT_LIMITS
from data_pipelines.decisions import DECISIONS
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.limits import MAX_PERMUTATIONS, MAX_SPEC_BYTES, MB
from data_pipelines.spec.spec import Spec, make_spec, parse_toml


def show_controls() -> Spec:
    """Draw the controls, and return the session's spec."""
    session.end_look_up()
    if saved := session.opened():
        with st.sidebar:
            show_saved_controls(saved)
        session.publish(saved.spec)
        return saved.spec
    with st.sidebar:
        choose_dataset()
        fields, input_data = session.choices(), session.input_data()
        kind = fields["decision"]["kind"]
        _choose_decision(kind)
        _choose_periods(fields, input_data)
        _choose_scenario(fields)
        scaling = st.container()
        if kind not in EDITORS:
            show_parameters(DECISIONS[kind], fields["decision"], input_data)
        with st.expander("Advanced"):
            _choose_test(fields)
        keeping = st.expander("Save or load")
        with st.expander("Saved results"):
            choose_saved()
    with keeping:
        _load_spec()
    if kind in EDITORS:
        EDITORS[kind](session.draft()["decision"], input_data)

    spec = session.current_spec()
    session.publish(spec)
    with scaling:
        choose_scaling(spec, input_data)
    with keeping:
        offer_file("Download these settings", spec.to_toml(), "hdiv-spec.toml")
        st.caption("The page's address holds them too: copy it to come back to this analysis.")
    return spec


def choose_dataset() -> None:
    on_hand = session.datasets()
    st.selectbox(
        "Weather data",
        list(on_hand),
        list(on_hand).index(session.dataset_identity()),
        lambda identity: on_hand[identity].title,
        **session.control(session.use_dataset, "dataset"),
    )


def _switch_decision(kind: str) -> None:
    """A decision's settings are kept while the user looks at another."""
    draft, set_aside = session.draft(), session.visit().set_aside
    set_aside[draft["decision"]["kind"]] = draft["decision"]
    first = FIRST_FIELDS[kind](session.input_data().dataset) if kind in FIRST_FIELDS else {}
    draft["decision"] = set_aside.get(kind, {"kind": kind, **first})


def _choose_decision(current: str) -> None:
    reasons = session.refusals()
    kinds = [kind for kind, reason in reasons.items() if not reason or kind == current]
    st.selectbox(
        "Decision",
        kinds,
        kinds.index(current),
        lambda kind: DECISIONS[kind].title,
        help="\n\n".join(
            f"**{DECISIONS[kind].title}** is not on offer: {plain(reason)}"
            for kind, reason in reasons.items()
            if reason
        )
        or None,
        **session.control(_switch_decision, "kind"),
    )
    st.caption(DECISIONS[current].summary)


def _choose_periods(fields: dict[str, Any], input_data: InputData) -> None:
    years = input_data.dataset["year"].to_numpy()
    hint = (
        f"Years from {years[0]} to {years[-1]}: a range such as 1981-1999, or a list such as "
        "1981,1983,1990-1995. About 20 years each is enough to see past the weather's swings. "
        "Crops are judged over a growing season, and other decisions over whole years."
    )
    periods = {"before": "First period", "after": "Second period"}
    for column, (name, label) in zip(st.columns(2), periods.items(), strict=True):
        column.text_input(label, fields[name], help=hint, **session.bound(name))


def _choose_scenario(fields: dict[str, Any]) -> None:
    st.toggle(
        "What if?",
        "scenario" in fields,
        help="Replace the second period with a scenario: the same years made warmer, wetter or "
        "windier, or the years of another dataset, such as a climate model's.",
        **session.control(lambda on: session.choose(("scenario",), {} if on else None), "what-if"),
    )
    if (scenario := fields.get("scenario")) is None:
        return
    with st.container(border=True):
        for name, label, step in (
            ("warming", "Warmer by (°C)", 0.5),
            ("rain_percent", "Wetter by (%)", 5.0),
            ("wind_percent", "Windier by (%)", 5.0),
        ):
            low, high = map(float, SHIFT_LIMITS[name])
            value = float(scenario.get(name, 0))
            st.number_input(label, low, high, value, step, "%g", **session.bound("scenario", name))
        titles = {identity: entry.title for identity, entry in session.datasets().items()}
        del titles[session.dataset_identity()]
        if chosen := scenario.get("dataset"):
            entry = session.find_dataset(chosen)
            titles.setdefault(chosen, entry.title if entry else "A dataset that is not on hand")
        st.selectbox(
            "Take the years from",
            list(titles),
            list(titles).index(chosen) if chosen else None,
            titles.__getitem__,
            placeholder="The same dataset",
            help="Add model output for the same stations on the Data page.",
            **session.bound("scenario", "dataset"),
        )


def _choose_test(fields: dict[str, Any]) -> None:
    def whole_number(name: str, label: str, low: int, high: int, hint: str) -> None:
        value = fields.get(name, Spec.model_fields[name].default)
        high = max(high, value or 0)
        st.number_input(
            label, low, high, value, help=hint, placeholder="Automatic", **session.bound(name)
        )

    def allow(adjust: bool) -> None:
        session.choose(("serial_correlation",), "adjust" if adjust else "ignore")

    st.toggle(
        "Leave out stations with a suspected break",
        fields.get("exclude_breaks", True),
        help="A sudden step that the neighbours do not share is usually a new instrument, a moved "
        "station or a change in reporting, not climate.",
        **session.bound("exclude_breaks"),
    )
    st.toggle(
        "Allow for one year resembling the next",
        fields.get("serial_correlation", "adjust") == "adjust",
        help="Runs of windy or wet years can look like a lasting change. Without this allowance, "
        "more changes are detected, and more of them are false.",
        **session.control(allow, "serial_correlation"),
    )
    whole_number(
        "min_years", "Fewest years in each period", 1, 200, "By default three quarters of it."
    )
    whole_number(
        "permutations",
        "Shuffles of the years",
        1,
        MAX_PERMUTATIONS,
        "By default 999, and 9,999 at stations where the verdict needs more.",
    )
    whole_number("seed", "Random seed", 0, 999_999, "The same seed gives the same shuffles.")
    _choose_statistic(fields)


def _choose_statistic(fields: dict[str, Any]) -> None:
    """The paper's φ and estimator."""

    def use_form(form: str) -> None:
        session.choose(("phi",), 2.0 if form == "power" else form)

    forms = {"js": "Jensen-Shannon", "min": "Min", "power": "Power mean"}
    phi = fields.get("phi", "js")
    st.selectbox(
        "Form of the divergence (φ)",
        list(forms),
        list(forms).index(phi if phi in forms else "power"),
        forms.__getitem__,
        help="From Zhao et al. (2022). Only Jensen-Shannon reads as a cost of not adapting: the "
        "others also grow when the loss changes and the best choice does not.",
        **session.control(use_form, "form"),
    )
    if phi not in forms:
        st.number_input("Power", 1.0, 1000.0, float(phi), 1.0, **session.bound("phi"))
    estimators = {"exact": "Exact", "coin-flip": "Coin-flip mixture"}
    st.selectbox(
        "Estimator",
        list(estimators),
        list(estimators).index(fields.get("estimator", "exact")),
        estimators.__getitem__,
        help="Exact uses every year. The coin flip mixes the periods at random, which removes the "
        "upward bias and adds noise.",
        **session.bound("estimator"),
    )


def _load_spec() -> None:
    file = st.file_uploader(
        "Load settings", type="toml", key=session.key("spec"), max_upload_size=MAX_SPEC_BYTES // MB
    )
    with st.form(session.key("paste"), border=False):
        text = st.text_area("Or paste them", placeholder="From a report's appendix")
        pasted = st.form_submit_button("Use these settings") and text.strip()
    if not (pasted or file):
        return
    try:
        fields = (
            parse_toml(text, "The text")
            if pasted or not file
            else parse_toml(file.getvalue(), file.name)
        )
        session.load(make_spec(fields))
    except UserError as error:
        show_error(error)
    else:
        st.rerun()
