"""The sidebar: dataset, decision, periods and settings, which together make the spec."""

from contextlib import suppress
from typing import Any

import streamlit as st

from dashboard import session
from dashboard.text.markup import plain
from dashboard.widgets.climates import choose_climates, choose_region
from dashboard.widgets.downloads import offer_file
from dashboard.widgets.editors import EDITORS, FIRST_FIELDS
from dashboard.widgets.messages import show_error
from dashboard.widgets.parameters import show_parameters
from dashboard.widgets.saved import choose_saved, show_saved_controls
from dashboard.widgets.scaling import choose_scaling
from dashboard.widgets.standard import choose_standard
from data_pipelines import library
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
        fields, input_data = session.choices(), session.on_offer()
        kind = fields["decision"]["kind"]
        choose_region(fields, input_data.dataset)
        _choose_decision(kind)
        choose_climates(fields, input_data.dataset)
        scaling, standard = st.container(), st.container()
        if kind not in EDITORS:
            show_parameters(DECISIONS[kind], fields["decision"], input_data)
        with st.expander("Advanced"):
            if not session.uses_world():
                _choose_records(fields)
                if session.compared(fields) == "past":  # nothing else is tested
                    _choose_test(fields)
            _choose_statistic(fields)
        keeping = st.expander("Save or load")
        with st.expander("Saved results"):
            choose_saved()
    with keeping:
        _load_spec()
    if kind in EDITORS:
        EDITORS[kind](session.draft()["decision"], _examples())
    with standard:
        choose_standard(session.draft()["decision"] if kind in EDITORS else fields["decision"])

    spec = session.current_spec()
    session.publish(spec)
    with scaling:
        choose_scaling(spec, input_data)
    with keeping:
        offer_file("Download these settings", spec.to_toml(), "hdiv-spec.toml")
        st.caption("The page's address holds them too: copy it to come back to this analysis.")
    return spec


def choose_dataset() -> None:
    world = library.world_entry()
    on_hand = session.datasets() | {world.identity: world}
    st.selectbox(
        "Weather data",
        list(on_hand),
        list(on_hand).index(session.dataset_identity()),
        lambda identity: on_hand[identity].title,
        **session.control(_switch_dataset, "dataset"),
    )


def _switch_dataset(identity: str) -> None:
    """Change the dataset. The world model opens on a projection for the current place."""
    draft, place = session.visit().draft, None
    if identity == library.world_entry().identity:
        with suppress(UserError):  # a dataset that cannot be opened must not hold the user
            countries = set(session.on_offer().dataset["country"].to_numpy().tolist()) - {""}
            place = draft.get("region") or (countries.pop() if len(countries) == 1 else None)
        if session.compared(draft) == "past":
            draft["projection"] = {}
    session.use_dataset(identity)
    if place:
        draft["region"] = place


def _examples() -> InputData:
    """The weather from which an editor takes its example and its preview."""
    return session.input_data() if "region" in session.visit().draft else session.on_offer()


def _switch_decision(kind: str) -> None:
    """Change the decision, and keep the previous one's settings for a later return."""
    draft, set_aside = session.draft(), session.visit().set_aside
    set_aside[draft["decision"]["kind"]] = draft["decision"]
    first = FIRST_FIELDS[kind](_examples().dataset) if kind in FIRST_FIELDS else {}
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


def _whole_number(
    fields: dict[str, Any], name: str, label: str, low: int, high: int, hint: str
) -> None:
    value = fields.get(name, Spec.model_fields[name].default)
    high = max(high, value or 0)
    st.number_input(
        label, low, high, value, help=hint, placeholder="Automatic", **session.bound(name)
    )


def _choose_records(fields: dict[str, Any]) -> None:
    st.toggle(
        "Leave out stations with a suspected break",
        fields.get("exclude_breaks", True),
        help="A sudden step that the neighbours do not share is usually a new instrument, a moved "
        "station or a change in reporting, not climate.",
        **session.bound("exclude_breaks"),
    )
    hint = "By default three quarters of it."
    _whole_number(fields, "min_years", "Fewest years in each period", 1, 200, hint)


def _choose_test(fields: dict[str, Any]) -> None:
    def allow(adjust: bool) -> None:
        session.choose(("serial_correlation",), "adjust" if adjust else "ignore")

    st.toggle(
        "Allow for one year resembling the next",
        fields.get("serial_correlation", "adjust") == "adjust",
        help="Runs of windy or wet years can look like a lasting change. Without this allowance, "
        "more changes are detected, and more of them are false.",
        **session.control(allow, "serial_correlation"),
    )
    _whole_number(
        fields,
        "permutations",
        "Shuffles of the years",
        1,
        MAX_PERMUTATIONS,
        "By default 999, and 9,999 at stations where the verdict needs more.",
    )
    _whole_number(
        fields, "seed", "Random seed", 0, 999_999, "The same seed gives the same shuffles."
    )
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


def _choose_statistic(fields: dict[str, Any]) -> None:
    """The paper's φ."""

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
        session.load(make_spec(fields, session.on_offer().dataset))
    except UserError as error:
        show_error(error)
    else:
        st.rerun()
