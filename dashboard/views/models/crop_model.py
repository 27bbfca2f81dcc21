"""What the crop decisions assume about yields, and how well that predicts."""

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.figures import crop_response
from dashboard.figures import models as figures
from dashboard.text import crop_models as text
from dashboard.text import phrases
from dashboard.text.harvests import coverage_of
from dashboard.text.markup import plain
from dashboard.widgets.charts import show
from data_pipelines.crops import calories
from data_pipelines.crops.base import CropModel
from data_pipelines.crops.mean_model import MeanWeatherModel
from data_pipelines.crops.season import name_season
from data_pipelines.crops.stress import warming
from data_pipelines.crops.stress.model import StressModel
from data_pipelines.decisions.base import InputData
from data_pipelines.decisions.crops.settings import usable_models
from data_pipelines.decisions.crops.shares import CropShares
from data_pipelines.places import geography
from data_pipelines.weather.dataset import sources_of, station_table

SKILL_HELP = {
    "Score here": "Ups and downs explained in this country's years left out. Blank if not fitted.",
    "Needed here": "What the score here must exceed.",
    "World score": "Ups and downs explained over all countries, as in the chart above.",
    "Needed in the world": "What the world score must exceed.",
    "Share of the area": "Of the area that this country gives to the crops in the table.",
}


def show_crop_model(input_data: InputData) -> None:
    model, country = _choose(input_data)
    _show_skill(model)
    if isinstance(model, StressModel):
        _show_warming(model)
    verdicts = _show_country(model, country)
    _show_curves(model, country, verdicts)
    _show_checks(model)
    _show_values(model, country)


def _choose(input_data: InputData) -> tuple[CropModel, str]:
    models, usable = input_data.crop_models, usable_models(input_data)
    default = CropShares().choose_model(input_data) if usable else next(iter(models.values()))

    left, right = st.columns(2)
    name = left.selectbox(
        "Crop model",
        list(models),
        [model is default for model in models.values()].index(True),
        lambda key: models[key].title,
    )
    model = models[name]
    countries = sorted(model.arrays.indexes["country"], key=geography.country_name)
    placed = station_table(input_data.dataset)["country"].value_counts().index
    home = next((code for code in placed if code in countries), countries[0])
    country = right.selectbox("Country", countries, countries.index(home), geography.country_name)
    if name not in usable:
        st.info("The dataset in use lacks the weather that this model needs.")
    return model, country


def _show_skill(model: CropModel) -> None:
    score, seasonal = model.world_skill[0], isinstance(model, StressModel)
    st.subheader(
        f"Weather, as this model sees it, explains {score.mean():.0%} of the ups and downs of a "
        f"typical crop's harvest, and {score.max():.0%} at best.",
        anchor=False,
    )
    hidden = "five years at a time" if seasonal else "some countries"
    st.markdown(
        "The rest is pests, prices, policy, errors in the statistics and weather that averages "
        "miss, such as a hot week at flowering. Read a crop result as a direction and a rough "
        "size, not as a forecast.\n\n"
        f"To test the model, we hid {hidden} from it and asked it to predict those harvests. "
        "**0%** is as good as a guess without weather, **100%** is perfect, and below 0% is worse "
        "than that guess." + " Countries count by their production." * seasonal
    )
    show(figures.skill_chart(model), "Skill of the model for each crop")


def _show_warming(model: StressModel) -> None:
    st.subheader("What a degree of warming does, beside published figures", anchor=False)
    table = crop_response.per_degree_table(model)
    st.markdown(plain(text.against_published(table)))
    show(crop_response.per_degree_chart(table), "Change in world production per degree")
    st.caption(
        f"Rain, carbon dioxide and farming are held fixed, and farmland warms "
        f"{warming.LOCAL_PER_GLOBAL} times as fast as the globe. The effect of heat was fitted on "
        "US states for five crops, and is borrowed for the others. No harvest on record shows a "
        "climate 3 or 4 °C warmer, so figures that far out are extrapolations."
    )


def _show_checks(model: CropModel) -> None:
    st.subheader("Do yields depend on the weather at all?", anchor=False)
    checks = model.checks
    if checks is None:
        st.info("This model was saved without these checks. Fit it again to get them.")
        return
    for claim, meaning in text.check_findings(checks):
        st.markdown(f"**{plain(claim)}** {plain(meaning)}")
    show(figures.checks_chart(checks), "Evidence that each crop depends on the weather")
    st.caption(
        "The test (NFSIC) looks for a link of any shape between a country's unusual weather and "
        "its unusual harvests, after removing its trend. It counts a drought that hits many "
        "countries once, and allows for the many crops tested. It pools the countries, so it can "
        "miss a crop that likes warmth in some and suffers from it in others. Strong evidence "
        "need not mean a large effect."
    )


def _show_country(model: CropModel, country: str) -> pd.Series:
    """The table of skills. Returns each crop's verdict."""
    st.subheader(plain(f"Crops in {geography.country_name(country)}"), anchor=False)
    st.caption(text.verdict_rule(model))
    skills = figures.skill_table(model, country)
    st.dataframe(
        skills,
        height="content",
        placeholder="",
        column_config={
            column: st.column_config.NumberColumn(help=hint, format="%.1f%%")
            for column, hint in SKILL_HELP.items()
        },
    )
    return skills["Verdict here"]


def _show_curves(model: CropModel, country: str, verdicts: pd.Series) -> None:
    st.subheader("How yields answer the weather", anchor=False)
    crop = st.selectbox("Curves for", verdicts.index)
    if verdicts[crop] == text.VERDICTS[False]:
        st.warning(plain(f"The model has little skill for {crop.lower()} here."))
    if isinstance(model, StressModel):
        _show_shifts(model, crop, country)
    elif isinstance(model, MeanWeatherModel):
        _show_ranges(model, crop, country)
    fitted = model.arrays.sel(crop=crop)
    st.caption(
        plain(
            f"{crop}: fitted on {int(fitted['country_years']):,} harvests in "
            f"{int(fitted['countries'])} countries, {phrases.period(model.arrays.attrs['years'])}, "
            "after removing each country's steady gain from technology. Trust a curve most near "
            "the usual weather: far from it, it rests on other countries' harvests."
        )
    )


def _show_shifts(model: StressModel, crop: str, country: str) -> None:
    fields = crop_response.country_fields(model, crop, country)
    if fields is None:
        st.info("The model was fitted without this country's weather, so it has no curves for it.")
        return
    for column, (feature, (title, *_)) in zip(
        st.columns(2), crop_response.CURVES.items(), strict=True
    ):
        with column:
            show(crop_response.shift_chart(model, crop, feature, fields), f"Yield against: {title}")
    season = name_season(fields.season.start()[0], fields.season.length)
    st.caption(
        f"For the country as a whole the season is {season}, and {fields.irrigated[0]:.0%} of the "
        "crop is irrigated. An analysis finds both for each place."
    )


def _show_ranges(model: MeanWeatherModel, crop: str, country: str) -> None:
    fitted = model.arrays.sel(crop=crop)
    for column, feature in zip(st.columns(len(model.features)), model.features, strict=True):
        with column:
            title = figures.axis_title(model, feature)
            show(figures.response_chart(model, crop, feature, country), f"Yield against: {title}")
            low, high = (
                phrases.number(float(fitted[e].sel(feature=feature))) for e in ("low", "high")
            )
            st.caption(f"Training range: {low} to {high}. Beyond it, yields are held flat.")
    if model.season_months:
        st.caption(
            f"The growing season is each place's {model.season_months} best months for warmth "
            "and rain. It is the same for all crops, so it can miss the months of those sown in "
            "autumn."
        )


def _show_values(model: CropModel, country: str) -> None:
    st.subheader("Yields and prices", anchor=False)
    st.caption(
        f"Prices are what farmers were paid: medians of "
        f"{phrases.period(model.arrays.attrs['price_years'])}, not adjusted for inflation."
    )
    if isinstance(model, StressModel):
        st.caption(plain(coverage_of(country, model.coverage(np.array([country]))[0])))
    st.dataframe(figures.value_table(model, country), height="content", placeholder="")

    st.subheader("Sources", anchor=False)
    published = [warming.PUBLISHED_SOURCE] * isinstance(model, StressModel)
    for source in [*sources_of(model.arrays), *published, calories.SOURCE]:
        st.caption(plain(source))
