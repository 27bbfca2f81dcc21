"""Keep, rename or remove the dataset in use."""

import streamlit as st

from dashboard import session
from dashboard.text.markup import plain
from dashboard.widgets.downloads import offer_file
from data_pipelines import bundled, library, limits


def offer_keeping() -> None:
    """Show the controls without opening the dataset, so that a damaged one can be removed."""
    entry = session.datasets().get(session.dataset_identity())
    if entry is None or (entry.path and (entry.path == bundled.SAMPLE or session.read_only())):
        return
    upload = session.visit().uploads.get(entry.identity)
    if upload is not None:
        st.info("This upload is yours alone, and lasts until you close or reload the page.")
    with st.container(horizontal=True):
        if upload is not None:
            if not session.read_only() and st.button(
                "Keep it on this computer", icon=":material/save:"
            ):
                library.store(upload)
                del session.visit().uploads[entry.identity]
                st.rerun()
            offer_file(
                "Download it as a dataset",
                lambda: upload.to_netcdf(engine="h5netcdf").tobytes(),
                "dataset.nc",
            )
        _offer_renaming(entry)
        _offer_removal(entry)


def _offer_renaming(entry: library.Entry) -> None:
    with (
        st.popover("Rename", icon=":material/edit:", key=session.key("rename")),
        st.form(session.key("new-name"), border=False),
    ):
        most = limits.MAX_LABEL_LENGTH
        title = st.text_input("New name", entry.title[:most], most).strip()
        if st.form_submit_button("Save the name") and title:
            session.rename_dataset(entry, title)
            st.rerun()


def _offer_removal(entry: library.Entry) -> None:
    with st.popover("Remove", icon=":material/delete:", key=session.key("remove")):
        if entry.path:
            names = ", ".join(path.name for path in library.files_of(entry.path))
            st.markdown(plain(f"This deletes {names} from this computer, and cannot be undone."))
        else:
            st.markdown("This forgets the upload. Your own files are not touched.")
        if st.button("Remove it", type="primary"):
            session.remove_dataset(entry)
            st.rerun()
