"""Overview: what the tool answers, the world at a glance, and where to go next."""

import streamlit as st

from dashboard.views.benchmarks import headline
from dashboard.views.overview import world

if {"data", "spec", "saved"} & set(st.query_params):
    st.switch_page("views/explore/explore.py")

st.title("Where has the weather changed the best choice?", anchor=False)
st.markdown(
    "Pick a decision, such as which crops to plant or what power to build, and two periods. This "
    "tool shows where the change in weather between them changed the best choice, what keeping the "
    "old choice costs, and how sure that is. It measures the cost of not adapting, which is only "
    "a part of the damage from climate change."
)
with st.container(horizontal=True, vertical_alignment="bottom"):
    country = world.choose_country()
    world.sample_button()
    world.download_button("Download worldwide data")
if country:
    world.go_to_report(country)

maps = st.grid(2, min_column_width=480, gap="large")
for key in world.WORLD_MAPS:
    with maps.cell():
        world.show_world(key)

st.markdown("#### Can the test behind the maps be trusted?")
headline.show_chart()
st.page_link(
    "views/benchmarks/benchmarks.py", label="See all the benchmarks", icon=":material/speed:"
)
