"""A place: how its climate changes, what that costs in each sector, and what to do."""

import streamlit as st

from dashboard import session
from dashboard.text import assessment as text
from dashboard.text.markup import plain
from dashboard.views.place import choices, climate, provinces, sectors
from dashboard.widgets.messages import show_error
from dashboard.widgets.place_search import search_place
from data_pipelines.errors import UserError

heading = st.container()
search, pathway, period = st.columns([1.2, 1.3, 1], vertical_alignment="bottom")
with search:
    if typed := search_place("Country, province or zone"):
        session.open_place(typed)
        st.rerun()
projection = choices.choose_projection(pathway, period)
if not (name := session.visit().place):
    heading.title("Your place", anchor=False)
    st.info("Name a place above. Every country and province is included, with no download.")
    st.stop()
try:
    area = session.place_area(name)
except UserError as error:
    heading.title("Your place", anchor=False)
    show_error(error)
    st.stop()

session.publish_place(area)
with heading, st.container(horizontal=True, vertical_alignment="center"):
    st.title(plain(area.region.full_name), anchor=False, width="stretch")
    downloads = st.container(horizontal=True, width="content")
found = session.assessment(area, projection)
with downloads:
    choices.offer_brief(found)
with st.container(key="finding"):
    st.subheader(plain(text.headline(found)), anchor=False)
if sea := text.sea_warning(found):
    st.warning(plain(sea), icon=":material/waves:")

sectors.show_sectors(found)
sectors.show_actions(found)
provinces.show_provinces(found)
climate.show_climate(found)

st.header("How far to trust this", anchor=False, divider="gray")
st.markdown(plain(f"{text.NOT_COVERED} {text.basis(found)}"))
climate.offer_stations(found)
with st.expander("Sources"):
    for source in dict.fromkeys(s for sector in found.sectors for s in sector.result.sources):
        st.caption(plain(source))
