"""How the number of clusters, or a whole automatic run, was chosen."""

from collections.abc import Iterator

import numpy as np

from pyfuncs.analysis import AnyClusters, HierarchicalClusters
from pyfuncs.analysis.likeness import COMPOSITION, PATTERN, VALUES
from pyfuncs.analysis.origin import Answer, Choice, Merit, Reason
from pyfuncs.analysis.steps.scaling import Cap
from pyfuncs.basics.language import N_, _, listed, paragraph
from pyfuncs.numerics.automatic import vote
from pyfuncs.numerics.automatic.vote import fewest_members
from pyfuncs.options import METHODS
from pyfuncs.options.kinds import weights_of
from pyfuncs.report.document import Block, Field, Tabular, Text
from pyfuncs.report.text import prose
from pyfuncs.report.text.numbers import SCORE
from pyfuncs.report.text.references import cite

_REASONS = {
    Reason.ASKED: N_("The method follows from the options that you gave."),
    Reason.MAP: N_(
        "The columns are a latitude and a longitude, so distances are kilometres on the globe."
    ),
    Reason.DISTANCES: N_("The table holds distances, which average linkage takes as they are."),
    Reason.COMPACT: N_("Hierarchical clustering was used, as it suits most tables."),
    Reason.SHAPES: N_(
        "OPTICS was used: it found dense groups that a few round clusters do not describe."
    ),
    Reason.FAR_GROUP: N_("A small group lies far from the other rows, which are one population."),
    Reason.MANY: N_("OPTICS was used, as it found more than 20 dense groups."),
}
_MERITS = {
    Merit.CHOSEN: N_("Chosen"),
    Merit.FROM_THREE: N_("Best with three or more"),
    Merit.SILHOUETTE: N_("Silhouette's choice"),
    Merit.LIKELIHOOD: N_("ICL's choice"),
    Merit.GAP: N_("Gap statistic's choice"),
    Merit.DENSITY: N_("Dense groups"),
}


def count_methods(clusters: HierarchicalClusters) -> Iterator[str]:
    """For a paper: how the number of clusters was chosen; nothing if the user chose it."""
    is_automatic = _was_automatic(clusters, "n_clusters")
    is_automatic &= not (clusters.choice and clusters.choice.reason is Reason.FAR_GROUP)
    if not (
        is_automatic and clusters.options.criterion == "maxclust" and clusters.suggestion.votes
    ):
        return
    suggestion = clusters.suggestion
    if len(suggestion.votes) == 1:
        yield _(
            "The number of clusters ({count}) was chosen from 2 to {most} by the mean silhouette "
            "width, discounting solutions that only split off a few outliers.",
            count=suggestion.k,
            most=suggestion.most,
        )
    else:
        yield _(
            "The number of clusters ({count}) was the median of three choices from 2 to {most}, "
            "discounting solutions that only split off a few outliers: {silhouette} by the mean "
            "silhouette width, {likelihood} by the integrated completed likelihood of a Gaussian "
            "mixture{icl}, and {gap} by the gap statistic against Gaussian data of the same "
            "covariance{source}.",
            count=suggestion.k,
            most=suggestion.most,
            icl=cite("icl"),
            source=cite("gap"),
            **suggestion.votes,
        )
    yield from _weighting(clusters)
    if suggestion.gaussians and len(clusters.labels) > vote.MOST_ROWS:
        yield _("The criteria were computed on {rows:,} random rows.", rows=vote.MOST_ROWS)


def log_rule(clusters: AnyClusters) -> Iterator[str]:
    """For a paper: how the columns to log were picked, if the user did not pick them."""
    if _logged(clusters):
        yield _(
            "These were the non-negative variables whose skewness was above 1 and fell with logs."
        )


def components_rule(clusters: AnyClusters) -> Iterator[str]:
    """For a paper: how the number of components was chosen, if the user did not choose it."""
    if _was_automatic(clusters, "components"):
        yield _("Their number was chosen by parallel analysis{source}.", source=cite("parallel"))


def method_rule(clusters: AnyClusters) -> Iterator[str]:
    """For a paper: why an automatic run took OPTICS."""
    if not (choice := clusters.choice):
        return
    if choice.reason is Reason.SHAPES:
        yield _(
            "OPTICS was preferred to Ward's method because a Gaussian mixture with few components "
            "did not describe the dense groups that it found."
        )
    if choice.reason is Reason.MANY:
        yield _("OPTICS was preferred to Ward's method because it found more than 20 clusters.")


def advice(clusters: HierarchicalClusters) -> Iterator[str]:
    suggestion = clusters.suggestion
    is_far_group = clusters.choice and clusters.choice.reason is Reason.FAR_GROUP
    if not suggestion.votes or clusters.cuts_across_groups or is_far_group:
        return
    if suggestion.k != clusters.count and clusters.follows_density:
        yield _("OPTICS finds the same groups, although the scores in ChooseK favour rounder ones.")
        return
    if suggestion.k != clusters.count:
        yield _("The data suggests {k} clusters instead; see ChooseK.", k=suggestion.k)
    elif clusters.has_groups and not clusters.choice:
        yield _("This is the number of clusters that the data suggests.")
    finer = clusters.finer_cut if clusters.has_groups else None
    if finer and finer.k != suggestion.k:
        if finer.silhouette >= 0.9 * clusters.silhouette:
            yield _("A finer division, into {k} clusters, is nearly as good.", k=finer.k)
        elif finer.smallest >= max(3, fewest_members(sum(finer.sizes))):
            yield _("A finer division, into {k} clusters, is weaker but still clear.", k=finer.k)
    elif suggestion.k == clusters.count == 2 and suggestion.k_from_three:
        yield _(
            "If two are too few, the best finer answer has {k} clusters.", k=suggestion.k_from_three
        )


def suggestion_note(clusters: HierarchicalClusters) -> str:
    """For ChooseK: where the suggested number comes from."""
    votes = clusters.suggestion.votes
    if len(votes) > 1:
        rule = _(
            "The suggestion is the middle one of three choices: the silhouette's ({silhouette}), "
            "a Gaussian mixture's ICL ({likelihood}) and the gap statistic's ({gap}).",
            **votes,
        )
    else:
        rule = _("The suggestion follows the silhouette.")
    discount = _("Solutions that only split off a few outliers are discounted.")
    return paragraph([rule, discount, *_weighting(clusters)])


def chosen_and_why(clusters: AnyClusters) -> Iterator[Block]:
    """The Report's section on an automatic run."""
    if not (choice := clusters.choice):
        return
    yield Text(_("What was chosen, and why"), "heading")
    yield Text(paragraph(_reasons(clusters, choice)))
    if len(choice.answers) > 1:
        yield _answers_table(choice.answers)
        yield Text(
            _("To take another of these answers, run again with its number of clusters."),
            "note",
        )


def _reasons(clusters: AnyClusters, choice: Choice) -> Iterator[str]:
    likeness = clusters.data.likeness
    if "compare_by" in choice.settled and likeness is COMPOSITION:
        yield _(
            "The table looks like species counts, so rows are compared by their make-up "
            "(Hellinger), and shared zeros do not make them alike."
        )
    if "compare_by" in choice.settled and likeness is PATTERN:
        yield _(
            "The rows' overall levels hide the groups, which show once each row's own level is "
            "taken out."
        )
    if logged := _logged(clusters):
        yield _(
            "Logs were taken of {names}, where a few large values would otherwise decide "
            "everything.",
            names=prose.series(map(clusters.data.variable, logged), most=6),
        )
    moved = sum(step.moved for step in clusters.data.steps if isinstance(step, Cap))
    if "outliers" in choice.settled and moved:
        yield _("Extreme values were pulled in (n = {count:,}); no row was removed.", count=moved)
    if "weights" in choice.settled:
        yield _(
            "Yes/no columns would split the rows by themselves, so these only describe the "
            "clusters: {names}.",
            names=prose.series(
                map(clusters.data.short_heading, weights_of(clusters.options.weights)), most=6
            ),
        )
    if "normalize" in choice.settled and clusters.options.normalize == "minmax":
        yield _("Each column was scaled to run from 0 to 1, so that units play no part.")
    if "components" in choice.settled:
        yield _("Only the principal components that hold more than chance were kept.")
    yield _(_REASONS[choice.reason])
    if "refine" in choice.settled:
        yield _("Each row was then moved to the cluster that fits it best.")
    if "n_clusters" in choice.settled and choice.reason is not Reason.FAR_GROUP:
        yield _count_reason(choice)


def _count_reason(choice: Choice) -> str:
    criteria = {Merit.SILHOUETTE, Merit.LIKELIHOOD, Merit.GAP}
    votes = sorted(each.count for each in choice.answers for _merit in criteria & {*each.merits})
    if len(votes) < 2:
        return _("The number of clusters is the one with the best silhouette.")
    if votes[0] == votes[-1]:
        return _("Three criteria agree on {count} clusters.", count=votes[0])
    return _(
        "Three criteria chose {votes} clusters, and the middle one was taken.",
        votes=prose.series(votes),
    )


def _answers_table(answers: tuple[Answer, ...]) -> Tabular:
    whys = [listed(_(_MERITS[merit]) for merit in each.merits) for each in answers]
    fields = [
        Field(_("Why listed"), whys, width=26),
        Field(_("Method"), [_(METHODS[each.method].label) for each in answers]),
        Field(_("Clusters (sizes)"), [_count_and_sizes(each) for each in answers], width=20),
        Field(_("Silhouette"), np.array([each.silhouette for each in answers], float), SCORE),
    ]
    return Tabular(fields, is_ruled=True)


def _count_and_sizes(answer: Answer) -> str:
    sizes = list(map(str, answer.sizes))  # "1,293, 947" would read as three sizes.
    if len(sizes) < answer.count:
        sizes.append("…")
    return _("{count} ({sizes})", count=answer.count, sizes=listed(sizes))


def _was_automatic(clusters: AnyClusters, option: str) -> bool:
    """Also in a reopened run, whose options are all settled."""
    settled = clusters.choice.settled if clusters.choice else ()
    recalled = clusters.origin.automatic or ()
    return getattr(clusters.options, option) == "auto" or option in (*settled, *recalled)


def _logged(clusters: AnyClusters) -> list[str]:
    if not _was_automatic(clusters, "transform") or clusters.data.likeness is not VALUES:
        return []
    settings = clusters.settings
    is_log = settings["transform"] in ("log10", "log_shifted")
    return list(settings["transform_columns"] or clusters.features) if is_log else []


def _weighting(clusters: HierarchicalClusters) -> Iterator[str]:
    if clusters.options.linkage_method == "ward":
        yield _("Each silhouette was weighted by the fourth root of the relative height gap.")
