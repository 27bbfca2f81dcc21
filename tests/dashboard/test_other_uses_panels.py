from streamlit.testing.v1 import AppTest

from dashboard.views.benchmarks.sample_quality import _steadiness


def test_both_panels_draw_and_mark_what_is_published():
    def script():
        from dashboard.views.benchmarks import feature_selection, sample_quality

        feature_selection.show()
        sample_quality.show()

    page = AppTest.from_function(script, default_timeout=120).run()
    assert not page.exception
    assert len(page.get("plotly_chart")) == 5
    assert page.table[0].value.columns[-1].startswith("Published")
    assert "not Inception" in page.caption[-1].value


def test_a_step_that_does_not_rise_is_named():
    curves = {"snow": {"fid": [[1, 3, 2], [1, 2, 3], [1, 1, 2]]}}
    assert _steadiness(curves, "fid") == (
        "**FID rose at 1 of 2 steps** (with snow it went from 3.0 to 2.0 at level 2), and at every "
        "step in 1 of 2 repeats of a curve."
    )
