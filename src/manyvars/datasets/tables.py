"""The tidy tables. Chapter 1 derives the harder ones step by step."""

import pandas as pd
import shapefile

from manyvars.datasets.files import path
from manyvars.errors import UserError

BACKGROUND = "school sex age address famsize Pstatus Medu Fedu Mjob Fjob reason nursery internet"
PER_CLASS = "failures paid absences G1 G2 G3"
UNKNOWN = {
    **dict.fromkeys(["precare", "previs", "cig_0", "cig_1", "cig_2", "cig_3"], 99),
    **dict.fromkeys(["pwgt_r", "dwgt_r"], 999),
    **dict.fromkeys(["wtgain", "apgar5", "apgar10"], 99),
    "dbwt": 9999,
    "dmeth_rec": 9,
    "me_pres": 9,
    "rf_cesar": "U",
}


def learning2014(keep_zero_points: bool = False) -> pd.DataFrame:
    """Attitude, study approaches and exam points of 166 students (183 with those who got 0)."""
    raw = pd.read_csv(path("JYTOPKYS3-data.txt"), sep=r"\s+")
    table = pd.DataFrame(
        {
            "gender": raw["gender"],
            "age": raw["Age"],
            "attitude": raw["Attitude"] / 10,
            "deep": raw.filter(regex=r"^D\d").mean(axis=1),
            "stra": raw.filter(regex="^ST").mean(axis=1),
            "surf": raw.filter(regex="^SU").mean(axis=1),
            "points": raw["Points"],
        }
    )
    return table if keep_zero_points else table[table["points"] > 0].reset_index(drop=True)


def students(join: str = "exact") -> pd.DataFrame:
    """Pupils found in both the maths and the Portuguese class, with their alcohol use.

    `join="exact"` matches on every answer that the classes share (370 pupils).
    `join="background"` matches on 13 columns only (382 rows, 12 of which pair two pupils).
    """
    maths, portuguese = (pd.read_csv(path(f"student-{name}.csv")) for name in ("mat", "por"))
    keys = {"exact": list(maths.columns.drop(PER_CLASS.split())), "background": BACKGROUND.split()}
    if join not in keys:
        raise UserError(f"join must be 'exact' or 'background', not {join!r}.")
    both = maths.merge(portuguese, on=keys[join], suffixes=("", "_por"))
    for name in maths.drop(columns=keys[join]).select_dtypes("number"):
        both[name] = both[[name, f"{name}_por"]].mean(axis=1).round().astype(int)
    table = both[maths.columns].assign(alc_use=both[["Dalc", "Walc"]].mean(axis=1))
    return table.assign(high_use=table["alc_use"] > 2)


def boston() -> pd.DataFrame:
    """Housing values and 13 other measures of 506 census tracts around Boston, in 1970."""
    return pd.read_csv(path("boston.csv"))


def boston_places() -> pd.DataFrame:
    """Town, longitude and latitude of each tract, in the row order of `boston()`."""
    places = pd.read_csv(path("boston_corrected.csv"), usecols=["TOWN", "LON", "LAT"])
    return places.rename(columns=str.lower)


def inspections(latest: bool = True) -> pd.DataFrame:
    """Chicago food inspections of 2019: each licence's latest, if it was passed or failed.

    `latest=False` gives all 12,269 rows of the file.
    """
    columns = "inspection_id license_ inspection_date inspection_type facility_type risk"
    table = pd.read_csv(path("refined_inspection_data_2019.csv"), parse_dates=["inspection_date"])
    table = table[[*columns.split(), "results", "violation_count"]]
    if not latest:
        return table
    newest_first = table[table["license_"] > 0].sort_values(
        ["inspection_date", "inspection_id"], ascending=False
    )
    table = newest_first.drop_duplicates("license_")
    decided = table["results"].isin(["Pass", "Pass w/ Conditions", "Fail"])
    return table[decided].reset_index(drop=True)


def inspection_texts() -> pd.DataFrame:
    """966 Chicago inspections of 2010 to 2016, with the inspector's raw text on violations."""
    columns = ["inspection_id", "license_no", "inspection_date", "results", "violations"]
    file = path("food_inspections_subset.csv")
    return pd.read_csv(file, usecols=columns, parse_dates=["inspection_date"])


def births(keep_codes: bool = False) -> pd.DataFrame:
    """1,000 US births of 2021. Codes for "unknown" become missing, unless `keep_codes` is set.

    Two codes that are answers stay: 0 in `precare` (no care), 88 in `apgar10` (not applicable).
    """
    file = path("nat2021us_sample_1000.csv")
    table = pd.read_csv(file, usecols=lambda name: name.strip().lower() in UNKNOWN)
    table = table.rename(columns=lambda name: name.strip().lower())[list(UNKNOWN)]
    return table if keep_codes else table.mask(table == pd.Series(UNKNOWN))


def iris() -> pd.DataFrame:
    """Four measurements, in centimetres, of 150 flowers of three species."""
    return pd.read_csv(path("iris.csv"))


def usarrests() -> pd.DataFrame:
    """Arrests per 100,000 residents, and the urban share, of the 50 US states in 1973."""
    return pd.read_csv(path("usarrests.csv"), index_col="State")


def human() -> pd.DataFrame:
    """Eight indicators of development and gender equality for the 155 countries that have all."""
    development, gender = (
        pd.read_csv(path(name), index_col="Country", na_values="..", thousands=",")
        for name in ("human_development.csv", "gender_inequality.csv")
    )
    both = development.join(gender).dropna(subset="HDI Rank")  # regions and the world have no rank

    def women_to_men(measure: str) -> pd.Series:
        return both[f"{measure} (Female)"] / both[f"{measure} (Male)"]

    table = {
        "Edu2.FM": women_to_men("Population with Secondary Education"),
        "Labo.FM": women_to_men("Labour Force Participation Rate"),
        "Life.Exp": both["Life Expectancy at Birth"],
        "Edu.Exp": both["Expected Years of Education"],
        "GNI": both["Gross National Income (GNI) per Capita"],
        "Mat.Mor": both["Maternal Mortality Ratio"],
        "Ado.Birth": both["Adolescent Birth Rate"],
        "Parli.F": both["Percent Representation in Parliament"],
    }
    return pd.DataFrame(table).dropna()


def tea() -> pd.DataFrame:
    """300 people's answers about tea. Every column but `age` is categorical, in R's order."""
    levels = pd.read_csv(path("tea_levels.csv")).sort_values("position").groupby("variable")
    types = {name: pd.CategoricalDtype(rows["level"].tolist()) for name, rows in levels}
    return pd.read_csv(path("tea.csv")).astype(types)


def guerry() -> pd.DataFrame:
    """Guerry's "moral statistics" of 85 French departments, read from the dBase file."""
    with shapefile.Reader(path("Guerry_85.shp")) as file:
        return pd.DataFrame([record.as_dict() for record in file.records()])


def guerry_shapes() -> list[dict]:
    """The outline of each department as a GeoJSON geometry, in the row order of `guerry()`."""
    with shapefile.Reader(path("Guerry_85.shp")) as file:
        return [dict(shape.__geo_interface__) for shape in file.shapes()]


def holzinger() -> pd.DataFrame:
    """Test scores of 301 pupils; `school` is "Grant-White" (145) or "Pasteur" (156)."""
    table = pd.read_csv(path("holzinger.csv"))
    return table.assign(school=table["school"].map({1: "Grant-White", 0: "Pasteur"}))


def pottery() -> pd.DataFrame:
    """Nine oxides in 45 pieces of Romano-British pottery, and the `kiln` (a category) of each."""
    return pd.read_csv(path("pottery.csv")).astype({"kiln": "category"})


def penguins() -> pd.DataFrame:
    """Species, island, sex and four measurements of 344 penguins; 333 rows are complete."""
    return pd.read_csv(path("penguins.csv"))


def banknotes() -> pd.DataFrame:
    """Six measurements, in millimetres, of 100 genuine and 100 counterfeit Swiss banknotes."""
    return pd.read_csv(path("banknotes.csv"))


def skulls() -> pd.DataFrame:
    """Four measurements of 150 Egyptian skulls; `epoch` is a category, in order of time."""
    table = pd.read_csv(path("skulls.csv"))
    return table.astype({"epoch": pd.CategoricalDtype(table["epoch"].unique())})


def caithness() -> pd.DataFrame:
    """Counts of 5,387 people of Caithness, by colour of eyes (rows) and of hair (columns)."""
    return pd.read_csv(path("caithness.csv"), index_col="eyes").rename_axis(columns="hair")


def authors() -> pd.DataFrame:
    """Counts of the 26 letters (columns) in twelve texts (rows), two by each of six authors."""
    return pd.read_csv(path("authors.csv"), index_col="book").rename_axis(columns="letter")


def airquality() -> pd.DataFrame:
    """Ozone and the weather in New York on 153 days of 1973; 111 rows are complete."""
    return pd.read_csv(path("airquality.csv"))


def sleep() -> pd.DataFrame:
    """Reaction times of 18 people on ten days of a sleep study; `Subject` is text."""
    return pd.read_csv(path("sleep.csv"), dtype={"Subject": str})


def depression() -> pd.DataFrame:
    """Depression scores of a trial's 100 patients, a column for each visit.

    `treatment` is a category whose first level, the reference, is the usual treatment.
    """
    arms = pd.CategoricalDtype(["TAU", "BtheB"])
    return pd.read_csv(path("depression.csv")).astype({"treatment": arms})


def roads() -> pd.DataFrame:
    """The square table of road distances, in kilometres, between 21 European cities."""
    return pd.read_csv(path("roads.csv"), index_col="city")


def voting() -> pd.DataFrame:
    """The square table of how often two of 15 congressmen disagreed, on 19 bills."""
    return pd.read_csv(path("voting.csv"), index_col="member")
