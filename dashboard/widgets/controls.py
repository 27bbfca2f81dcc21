"""The sidebar: dataset, decision, periods and settings, which together make the spec."""

from typing import Any

import streamlit as st

from dashboard import session
from dashboard.text.markup import plain
from dashboard.widgets.downloads import offer_file
from dashboard.widgets.editors import EDITORS
from dashboard.widgets.messages import show_error
from dashboard.widgets.parameters import show_parameters
from dashboard.widgets.saved import choose_saved, show_saved_controls
from data_pipelines.climate.shifts import SHIFT_LIMITS
from data_pipelines.decisions import DECISIONS
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError
from data_pipelines.limits import MAX_PERMUTATIONS, MAX_SPEC_BYTES, MB
from data_pipelines.spec.spec import Spec, make_spec, parse_toml
from data_pipelines.weather.periods import suggested_periods


def show_controls() -> Spec:
    """Draw the controls and return the spec that they describe, or that of an open saved result."""
    if saved := session.opened():
        with st.sidebar:
            show_saved_controls(saved)
        session.publish(saved.spec)
        return saved.spec
    draft = session.draft()
    with st.sidebar:
        choose_dataset()
        input_data = session.input_data()
        fields = _choose_decision(draft, input_data)
        _choose_periods(draft, input_data)
        _choose_scenario(draft)
        if fields["kind"] not in EDITORS:
            show_parameters(DECISIONS[fields["kind"]], fields, input_data)
        with st.expander("Advanced"):
            _choose_test(draft)
        keeping = st.expander("Save or load")
        with st.expander("Saved results"):
            choose_saved()
    with keeping:
        _load_spec()
    if fields["kind"] in EDITORS:
        EDITORS[fields["kind"]](fields, input_data)

    spec = make_spec(draft)
    session.publish(spec)
    with keeping:
        offer_file("Download these settings", spec.to_toml(), "hdiv-spec.toml")
        st.caption("The page's address holds them too: copy it to come back to this analysis.")
    return spec


def choose_dataset() -> None:
    on_hand, key = session.datasets(), session.key("dataset")
    st.selectbox(
        "Weather data",
        list(on_hand),
        list(on_hand).index(session.dataset_identity()),
        lambda identity: on_hand[identity].title,
        key=key,
        on_change=lambda: session.use_dataset(st.session_state[key]),
    )


def runnable_decisions(input_data: InputData) -> dict[str, str]:
    """Each decision with "" if the dataset has its inputs, and otherwise with the reason."""
    return _refusals(input_data.fingerprint, input_data)


@st.cache_resource(max_entries=16, show_spinner=False)
def _refusals(fingerprint: list[str], _input_data: InputData) -> dict[str, str]:
    reasons = dict.fromkeys(DECISIONS, "")
    for kind in DECISIONS.keys() - EDITORS.keys():
        try:
            DECISIONS[kind].model_validate({}).setup(_input_data)
        except UserError as error:
            reasons[kind] = str(error)
    return reasons


def _choose_decision(draft: dict[str, Any], input_data: InputData) -> dict[str, Any]:
    reasons = runnable_decisions(input_data)
    current = draft.get("decision", {}).get("kind")
    # What a link or a file asks for stays, to be refused with the reason. After a change of
    # dataset, which clears the periods, a decision that cannot run gives way instead.
    asked = current if "before" in draft else None
    kinds = [kind for kind, reason in reasons.items() if not reason or kind == asked]
    kind = st.selectbox(
        "Decision",
        kinds,
        kinds.index(current) if current in kinds else 0,
        lambda kind: DECISIONS[kind].title,
        key=session.key("kind"),
        help="\n\n".join(
            f"**{DECISIONS[kind].title}** is not on offer: {plain(reason)}"
            for kind, reason in reasons.items()
            if reason
        )
        or None,
    )
    st.caption(DECISIONS[kind].summary)
    # A decision's settings wait for her while she looks at another.
    kept = st.session_state.setdefault("decisions", {})
    if current:
        kept[current] = draft["decision"]
    draft["decision"] = kept.get(kind, {"kind": kind})
    return draft["decision"]


def _choose_periods(draft: dict[str, Any], input_data: InputData) -> None:
    if "before" not in draft:
        draft["before"], draft["after"] = suggested_periods(input_data.dataset)
    years = input_data.dataset["year"].to_numpy()
    hint = (
        f"Years from {years[0]} to {years[-1]}: a range such as 1981-1999, or a list such as "
        "1981,1983,1990-1995. About 20 years each is enough to see past the weather's swings. "
        "Crops are judged over a growing season, and other decisions over whole years."
    )
    periods = {"before": "First period", "after": "Second period"}
    for column, (name, label) in zip(st.columns(2), periods.items(), strict=True):
        draft[name] = column.text_input(label, draft[name], key=session.key(name), help=hint)


def _choose_scenario(draft: dict[str, Any]) -> None:
    wanted = st.toggle(
        "What if?",
        "scenario" in draft,
        key=session.key("what-if"),
        help="Replace the second period with a scenario: the same years made warmer, wetter or "
        "windier, or the years of another dataset, such as a climate model's.",
    )
    if not wanted:
        draft.pop("scenario", None)
        return
    scenario = draft.setdefault("scenario", {})
    with st.container(border=True):
        for name, label, step in (
            ("warming", "Warmer by (°C)", 0.5),
            ("rain_percent", "Wetter by (%)", 5.0),
            ("wind_percent", "Windier by (%)", 5.0),
        ):
            low, high = map(float, SHIFT_LIMITS[name])
            value, key = float(scenario.get(name, 0)), session.key(name)
            scenario[name] = st.number_input(label, low, high, value, step, "%g", key=key)
        titles = {identity: entry.title for identity, entry in session.datasets().items()}
        del titles[session.dataset_identity()]
        if chosen := scenario.get("dataset"):
            entry = session.find_dataset(chosen)
            titles.setdefault(chosen, entry.title if entry else "A dataset that is not on hand")
        scenario["dataset"] = st.selectbox(
            "Take the years from",
            list(titles),
            list(titles).index(chosen) if chosen else None,
            titles.__getitem__,
            key=session.key("second-dataset"),
            placeholder="The same dataset",
            help="Add model output for the same stations on the Data page.",
        )


def _choose_test(draft: dict[str, Any]) -> None:
    def whole_number(name: str, label: str, low: int, high: int, hint: str) -> None:
        value = draft.get(name, Spec.model_fields[name].default)
        high, key = max(high, value or 0), session.key(name)
        draft[name] = st.number_input(
            label, low, high, value, key=key, help=hint, placeholder="Automatic"
        )

    draft["exclude_breaks"] = st.toggle(
        "Leave out stations with a suspected break",
        draft.get("exclude_breaks", True),
        key=session.key("exclude_breaks"),
        help="A sudden step that the neighbours do not share is usually a new instrument, a moved "
        "station or a change in reporting, not climate.",
    )
    adjust = st.toggle(
        "Allow for one year resembling the next",
        draft.get("serial_correlation", "adjust") == "adjust",
        key=session.key("serial_correlation"),
        help="Runs of windy or wet years can look like a lasting change. Without this allowance, "
        "more changes are detected, and more of them are false.",
    )
    draft["serial_correlation"] = "adjust" if adjust else "ignore"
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
    _choose_statistic(draft)


def _choose_statistic(draft: dict[str, Any]) -> None:
    """The paper's φ and estimator."""
    forms = {"js": "Jensen-Shannon", "min": "Min", "power": "Power mean"}
    phi = draft.get("phi", "js")
    form = st.selectbox(
        "Form of the divergence (φ)",
        list(forms),
        list(forms).index(phi if phi in forms else "power"),
        forms.__getitem__,
        key=session.key("phi"),
        help="From Zhao et al. (2022). Only Jensen-Shannon reads as a cost of not adapting: the "
        "others also grow when the loss changes and the best choice does not.",
    )
    if form == "power":
        start = 2.0 if phi in forms else float(phi)
        draft["phi"] = st.number_input("Power", 1.0, 1000.0, start, 1.0, key=session.key("power"))
    else:
        draft["phi"] = form
    estimators = {"exact": "Exact", "coin-flip": "Coin-flip mixture"}
    draft["estimator"] = st.selectbox(
        "Estimator",
        list(estimators),
        list(estimators).index(draft.get("estimator", "exact")),
        estimators.__getitem__,
        key=session.key("estimator"),
        help="Exact uses every year. The coin flip mixes the periods at random, which removes the "
        "upward bias and adds noise.",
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
