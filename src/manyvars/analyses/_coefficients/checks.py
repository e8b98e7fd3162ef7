"""The checks that both regressions report, each with the threshold behind its verdict."""

from collections.abc import Iterator

from manyvars import reading
from manyvars.analyses._coefficients import sentences
from manyvars.analyses._coefficients.terms import Terms
from manyvars.analyses.wording import count, literal, names, number
from manyvars.documents import Block, Table, Text
from manyvars.messages import Setting
from manyvars.methods._glm import additions, flags
from manyvars.methods._glm.model import GeneralisedLinear


def terms_of(model: GeneralisedLinear, table: reading.Table) -> Terms:
    """The wording of a fitted model's terms."""
    return Terms(model.design, model.sample.tables[0], table.label)


def items(model: GeneralisedLinear, terms: Terms) -> list[Text]:
    """The list items on linearity, interactions, influence and independence."""
    cooks = model.rows["cooks"]
    side = "above" if cooks.max() > flags.HIGH_COOKS else "below"
    influence = (
        f"**Influence.** The largest Cook's distance is {number(cooks.max())}, for row "
        f"{literal(cooks.idxmax())}. That is {side} the usual warning level of {flags.HIGH_COOKS}."
    )
    texts = [_linearity(model, terms), _interactions(model, terms), influence]
    return [*(Text(text) for text in texts if text), _independence(model, terms)]


def first_imputation(model: GeneralisedLinear, what: str) -> str:
    """Say that something comes from one completed table, if the data were imputed."""
    if model.sample.imputations is None:
        return ""
    text = f"{what} come from the first of the completed tables."
    return text if model.sample.responded.all() else f"{text} An imputed response has no residual."


def predictors(model: GeneralisedLinear, terms: Terms, tests: str) -> Iterator[Block]:
    """The table of each predictor's test and overlap, unless there is only one slope."""
    columns = model.columns
    if len(columns) == 1 and columns["df"].max() == 1:
        return
    if "robust_f" in columns:
        columns = columns.assign(f=columns["robust_f"], p_value=columns["robust_p_value"])
    shown = columns.filter(["df", "f", "chi_square", "p_value", "vif"]).dropna(axis=1, how="all")
    caption = tests if "p_value" in shown else "The predictors."
    if model.design.interactions:
        caption += " A term that is part of an interaction is not tested by itself."
    if "vif" in shown:
        caption += (
            " The variance inflation factor (VIF) is 1 for no overlap with the others; over "
            f"{flags.HIGH_VIF} is high"
        )
        repeats = sum(map(len, model.design.positions)) > len(model.inputs)
        caption += (
            ", but harmless for a square or an interaction and its parts." if repeats else "."
        )
        if columns["df"].max() > 1:
            caption += " For several terms it is the generalised factor to the power 1/*df*."
    yield Table(
        shown.set_axis(map(terms.term, model.design.positions)).rename_axis("Predictor"),
        caption,
        {"df": 0, "f": 2, "chi_square": 2, "p_value": "p", "vif": 2},
        sentences.HEADERS,
    )


def caveats(model: GeneralisedLinear, terms: Terms) -> str:
    """What a paper should admit about curves, interactions and influential rows, if anything."""
    found = []
    for kind, what in [("square", "a curved relation for {}"), ("interaction", "interaction ({})")]:
        if len(passed := flags.significant(model.additions, kind)):
            listed = names(map(terms.term, passed["variables"]), 6)
            found.append(
                f"There was evidence of {what.format(listed)}, which the model leaves out."
            )
    if heavy := (model.rows["cooks"] > flags.HIGH_COOKS).sum():
        found.append(
            f"We kept {count(heavy, 'row')} with a Cook's distance above {flags.HIGH_COOKS}."
        )
    return " ".join(found)


def _linearity(model: GeneralisedLinear, terms: Terms) -> str:
    if (model.additions["kind"] == "square").any():
        return f"**Linearity.** {_verdict(model, terms, 'square')}"
    if all(
        v in model.design.counts or terms.is_indicator(v) for v in model.design.formula.variables
    ):
        return "**Linearity.** Categories need no straight line."
    return "**Linearity.** No further squared term was tested."


def _interactions(model: GeneralisedLinear, terms: Terms) -> str:
    if (model.additions["kind"] == "interaction").any():
        return f"**Interactions.** {_verdict(model, terms, 'interaction')}"
    if sum(len(term) == 1 for term in model.design.positions) > additions.MOST_CROSSED:
        return f"**Interactions.** With over {additions.MOST_CROSSED} predictors, none was tested."
    return "" if len(model.inputs) == 1 else "**Interactions.** No further one was tested."


def _verdict(model: GeneralisedLinear, terms: Terms, kind: str) -> str:
    tried = model.additions[model.additions["kind"] == kind]
    passed = flags.significant(model.additions, kind)
    best = (passed if len(passed) else tried.sort_values("p_value")).iloc[0]
    term = literal(terms.term(best["variables"])) + ("²" if kind == "square" else "")
    thing, level = "squared term" if kind == "square" else "interaction", flags.LEVELS[kind]
    p = flags.p_text(best["p_value"]).replace("p", "*p*", 1)
    text, bar = f"Adding {term} gives {p}.", f"*p* < {level}"
    if len(tried) > 1:
        text = f"Of {count(len(tried), thing)} tried one at a time, {term} helps most ({p})."
        bar += f" / {len(tried)}"
    if len(passed):
        who = "That is" if len(passed) == 1 else f"It and {len(passed) - 1} more are"
        verdict = "is" if best["p_value"] < flags.SURE else "may be"
        return f"{text} {who} past the threshold of {bar}, so the model {verdict} too simple."
    if best["p_value"] * len(tried) < level:
        return (
            f"{text} That is past the threshold of {bar}, but it removes only {best['gain']:.2%} "
            f"of the unexplained variation, and we warn from {flags.LEAST_GAIN:.1%}."
        )
    return f"{text} That does not reach the threshold of {bar}, though it does not rule one out."


def _independence(model: GeneralisedLinear, terms: Terms) -> Text:
    if (clusters := model.sample.clusters) is not None:
        return Text(
            f"**Independence.** The errors allow for any dependence among rows with the same "
            f"{literal(terms.label(clusters.name))}. They assume that those "
            f"{model.sample.unit_count:,} clusters are independent of each other."
        )
    return Text(
        "**Independence.** This depends on how the data were collected. If rows come in groups, "
        "such as pupils in schools or repeated measurements, the intervals may be much too narrow: "
        "name the groups' column with ",
        Setting("clustered_by"),
        ".",
    )
