"""The report of a classification by nearest neighbours."""

from collections.abc import Iterable

from manyvars import reading
from manyvars.analyses._classes import named_columns, rates
from manyvars.analyses.spec import Settings
from manyvars.analyses.wording import count, literal, names
from manyvars.documents import Block, Figure, Heading, Reference, Table, Text
from manyvars.errors import UserError
from manyvars.messages import Setting
from manyvars.methods import classes, knn
from manyvars.methods.knn import Neighbours
from manyvars.methods.knn.voting import EQUAL
from manyvars.plots import classification

_SMALL = 0.005  # an error that needs another decimal
_TABLED = (1, 3, 5, 10, 15, 25, 50)  # values of k


request = named_columns


def fit(table: reading.Table, settings: Settings) -> Neighbours:
    """Choose k, unless it is given."""
    assert table.y is not None
    for name in table.x.select_dtypes("category"):
        raise UserError(
            f"Column '{name}' holds categories, between which there is no distance. Leave it out, "
            "or give the order of its answers, as in ",
            Setting("order", "Low<Middle<High"),
            ". For numbers and categories together, use logistic if there are two classes, or "
            "else discriminant.",
            code="not_numeric",
            columns=[name],
        )
    chosen = {name: settings[name] for name in ("neighbours", "standardise", "metric", "seed")}
    return knn.fit(table.x, table.y, clustered_by=table.clusters, **chosen)


def how_many(model: Neighbours, table: reading.Table) -> Iterable[Block]:
    """The error for each k."""
    k, errors, guess = model.k, model.errors, model.majority_error
    best, kind = knn.best_k(errors), rates.error_kind(model.folds)
    why = f"the best of {len(errors)} values tried"
    caution = "Since *k* was picked for its low error, new rows may fare a little worse."
    if not model.tuned:
        why = "as set in advance"
        caution = f"The lowest error found is {errors[best]:{_form(model)}}, at *k* = {best}."
    elif (errors <= errors[best] + EQUAL).sum() > 1:
        why = "the largest of several values that share the lowest error"
    verdict = "The neighbours do not clearly beat that."
    doubted = any(flag.code == "no_better_than_guess" for flag in model.flags)
    if guess - model.error > 2 * model.standard_error and not doubted:
        verdict = "The neighbours beat that by more than two standard errors."
    yield Heading("How many neighbours?")
    yield Text("""
        A row is given the commonest class among the *k* rows nearest to it. Any row as near as the
        *k*-th votes too, so the order of the rows does not matter.
    """)
    rows = f"Each row in {_sample(model)}" if model.sampled else "Each row"
    yield rates.explanation(model.folds, table, rows)
    yield Text(f"""
        With *k* = {k}, {why}, the error is {model.error:{_form(model)}}, with a standard error
        of about {_points(model)} percentage points. Always guessing the largest class is wrong for
        {guess:.1%}. {verdict} {caution}
    """)
    yield Figure(
        "errors",
        "The error for each *k*. Where the curve is flat, the choice matters little.",
        f"Line chart of the error against k, between {errors.min():.1%} and {errors.max():.1%}.",
        lambda: classification.error_curves(errors.rename(kind.capitalize()), guess, k),
    )
    shown = errors[errors.index.isin([*_TABLED, k])].to_frame("Error")
    yield Table(
        shown.rename(index=str).rename_axis("Neighbours"),
        f"The {kind} error for some values of *k*.",
        _form(model),
    )


def confused(model: Neighbours, table: reading.Table) -> Iterable[Block]:
    """The results by class."""
    recall, tied = classes.rates(model.confusion)["recall"], int(model.left_out["tied"].sum())
    lots = f"""The vote was tied for {count(tied, "row")}. Here each tie is settled by lot, while
        the error above is the average over all such lots, so the two may differ slightly."""
    yield Heading("Which classes are confused?")
    yield Text(f"""
        {_recalls(model, "is")} The mean recall, or balanced accuracy, is {recall.mean():.1%};
        guessing would give {1 / len(recall):.1%}. {lots if tied else ""}
    """)
    drawn = model.left_out["actual"].value_counts(sort=False) if model.sampled else None
    yield from rates.by_class(model.confusion, f"the vote with *k* = {model.k}", drawn)


SECTIONS = (how_many, confused)


def methods(model: Neighbours, table: reading.Table) -> Iterable[Block]:
    """How the analysis was done."""
    assert table.y is not None
    scale = "standardised" if model.standardise else "unstandardised"
    sample = f""", predicting {_sample(model)} and weighting each by
        the number of rows for which it stood"""
    chosen = f"We took the *k* from 1 to {model.errors.index[-1]} with the lowest error."
    yield Text(f"""
        We predicted {literal(table.label(table.y.name))} ({len(model.confusion)} classes) from
        {count(len(model.predictors.sources), f"{scale} predictor")} by *k*-nearest neighbours
        (Cover & Hart, 1967), with {model.metric.capitalize()} distance. All neighbours tied at
        the *k*-th distance voted, and tied votes favoured no class. We estimated the error by
        {rates.validation(model.folds, table)}{sample if model.sampled else ""}.
        {chosen if model.tuned else "The value of *k* was set in advance."}
    """)
    yield Reference(
        "Cover, T. M., & Hart, P. E. (1967). Nearest neighbor pattern classification. "
        "*IEEE Transactions on Information Theory*, 13, 21–27."
    )


def results(model: Neighbours, table: reading.Table) -> Iterable[Block]:
    """What it found."""
    optimism = "As the same rows chose *k*, the error may be slightly optimistic."
    yield Text(f"""
        With *k* = {model.k}, the error was {model.error:{_form(model)}}
        (*SE* {_points(model)} points) and
        the balanced accuracy {classes.rates(model.confusion)["recall"].mean():.1%}.
        {_recalls(model, "was")} Always predicting the largest class gave an error of
        {model.majority_error:.1%}. {optimism if model.tuned else ""}
    """)


def _form(model: Neighbours) -> str:
    return ".2%" if 0 < model.error < _SMALL else ".1%"


def _sample(model: Neighbours) -> str:
    return f"a sample, drawn by class, of {len(model.left_out):,} of the {model.n:,} rows"


def _points(model: Neighbours) -> str:
    points = 100 * model.standard_error
    return f"{points:.1f}" if points == 0 or points >= 0.1 else f"{points:.1g}"


def _recalls(model: Neighbours, verb: str) -> str:
    recall = classes.rates(model.confusion)["recall"]
    opening = f"Recall, the share of a class that was found, {verb}"
    if recall.max() == recall.min():
        return f"{opening} {recall.max():.1%} in every class."
    low, high = (
        f"{end:.1%} ({names(recall.index[recall == end])})" for end in recall.agg(["min", "max"])
    )
    return f"{opening} between {low} and {high}."
