"""`mif-gbf`: gradient boosting across sites (the severity paper, section III.B, eq. 11 to 16).

The x of eq. 16 is interpreted as the indicator of a row's bin, which makes the sum a gradient
histogram. Each level of a tree takes one sum. Additions to the paper: Hessians, an L2 penalty,
shared bin edges, and a learned direction for missing values. A leaf holds the logits of all
classes, so each round grows only one tree.
"""

from dataclasses import replace

import numpy as np

from lungfed.arrays import Array, Arrays
from lungfed.data.tables.dataset import TableDataset
from lungfed.data.tables.schema import BIN_COUNT
from lungfed.errors import InputError
from lungfed.evaluation.counts import make_integer_term
from lungfed.evaluation.records import RoundRecord, find_best_round
from lungfed.federation.step import Federation, Step, Terms, define_step
from lungfed.hyperparameters import BoostingRecipe
from lungfed.methods.base import RunContext
from lungfed.methods.boosting.histograms import LOSS_UNIT, update_boosting_states
from lungfed.methods.boosting.split_finding import compute_newton_step, find_best_splits
from lungfed.methods.round_timer import RoundTimer
from lungfed.methods.tabular_method import FittedStage, TabularMethod
from lungfed.models.tabular.binning import FeatureBinning
from lungfed.models.tabular.boosted_trees import BoostedTrees
from lungfed.models.tabular.tabular_classifier import TabularClassifier
from lungfed.progress import Progress, ignore_progress

MAX_HISTOGRAM_VALUES = 2**25


class MifGbf(TabularMethod):
    def list_classifier_steps(self) -> list[Step]:
        return [limit_histogram_step(self)]

    def fit_classifier(
        self,
        federation: Federation,
        binning: FeatureBinning,
        class_counts: Array,
        context: RunContext,
    ) -> FittedStage:
        return boost_stage(self, federation, FittedStage.from_prior(binning, class_counts), context)


def boost_stage(
    method: TabularMethod, federation: Federation, stage: FittedStage, context: RunContext
) -> FittedStage:
    """Grow the trees of `method` on the logits of `stage`."""
    recipe = method.config.get_hyperparameters(BoostingRecipe)
    classifier, history = fit_trees(
        federation, stage.classifier, recipe, method.seed, context.progress
    )
    return stage.append_trees(classifier, history, len(classifier.trees))


@define_step(
    "mif_gbf.level_histograms",
    "row counts and total errors by column, range of values and tree branch",
)
def sum_level_histograms(dataset: TableDataset, message: Arrays) -> Terms:
    """Return histograms for the message's `nodes` in its last tree, which is being grown."""
    classifier = TabularClassifier.from_arrays(message)
    trees = classifier.trees
    training, validation = update_boosting_states(
        dataset, replace(classifier, trees=trees.select_trees(slice(-1)))
    )
    histograms = training.compute_histograms(trees.columns[-1], trees.masks[-1], message["nodes"])
    scores = [[*state.scores, len(state.labels)] for state in (training, validation)]
    return {
        "histograms": make_integer_term(histograms),
        "scores": make_integer_term(np.array(scores)),
    }


def fit_trees(
    federation: Federation,
    initial: TabularClassifier,
    recipe: BoostingRecipe,
    seed: int,
    progress: Progress = ignore_progress,
) -> tuple[TabularClassifier, tuple[RoundRecord, ...]]:
    """Boost the logits of `initial`, which has no trees. Keep the trees up to the best round."""
    column_count, class_count = initial.shape
    value_count = 2 ** (recipe.depth - 1) * column_count * BIN_COUNT * (2 * class_count + 1)
    if value_count > MAX_HISTOGRAM_VALUES:
        raise InputError(
            f"{column_count:,} columns and {class_count} classes are too many for trees of depth "
            f"{recipe.depth}. Lower --depth, or exclude columns."
        )
    trees = BoostedTrees.make_empty(initial.trees.base, recipe.rounds + 1, recipe.depth)
    rng, traffic = np.random.default_rng([seed, 5]), federation.traffic
    history: list[RoundRecord] = []
    timer = RoundTimer(traffic)
    for number in progress(range(recipe.rounds + 1), "Growing trees", recipe.rounds + 1):
        classifier = replace(initial, trees=trees.select_trees(slice(number + 1)))
        # The sum for a root node also returns the scores of the preceding trees.
        totals = _request_histograms(federation, classifier, np.array([0]))
        scores, site_count = _summarise_scores(totals["scores"]), len(traffic.sent) or 1
        history.append(timer.record_round(number, sites=site_count if number else 0, **scores))
        if number == recipe.rounds or 0 < recipe.patience <= number - find_best_round(history):
            break
        _grow_tree(federation, classifier, totals["histograms"], recipe, rng)
    best_trees = trees.select_trees(slice(find_best_round(history)))
    return replace(initial, trees=best_trees), tuple(history)


def limit_histogram_step(method: TabularMethod) -> Step[TableDataset]:
    recipe = method.config.get_hyperparameters(BoostingRecipe)
    column_count, class_count = len(method.inputs.schema.category_counts), len(method.labels)
    node_count = 2 ** max(0, recipe.depth - 2)  # One child of each node above the last level.
    value_count = node_count * column_count * BIN_COUNT * (2 * class_count + 2) + 6
    return sum_level_histograms.with_limits(recipe.rounds * recipe.depth + 1, value_count)


def _grow_tree(
    federation: Federation,
    classifier: TabularClassifier,
    histograms: Array,
    recipe: BoostingRecipe,
    rng: np.random.Generator,
) -> None:
    """Grow the last tree of `classifier` in place, from the `histograms` of its root."""
    binning, trees = classifier.binning, classifier.trees
    column_count, is_category = len(binning.categories), binning.categories > 0
    candidate_count = int(np.ceil(recipe.column_share * column_count))
    for level in range(recipe.depth):
        candidates = np.sort(rng.permutation(column_count)[:candidate_count])
        splits = find_best_splits(histograms, candidates, is_category, len(trees), recipe)
        nodes = 2**level - 1 + np.arange(2**level)
        trees.columns[-1, nodes], trees.masks[-1, nodes] = splits.columns, splits.masks
        trees.gains[-1, nodes] = splits.gains
        if level + 1 < recipe.depth:
            # Sites sum only the smaller child. Subtracting it from the parent gives the other.
            smaller = splits.children[:, :, -1].argmin(axis=1)
            totals = _request_histograms(federation, classifier, 2 * nodes + 1 + smaller)
            children = np.stack([histograms - totals["histograms"]] * 2, axis=1)
            children[np.arange(len(nodes)), smaller] = totals["histograms"]
            histograms = children.reshape(-1, *histograms.shape[1:])
    leaf_totals = splits.children.reshape(2**recipe.depth, -1)
    trees.leaves[-1] = recipe.learning_rate * compute_newton_step(leaf_totals, recipe.l2)
    trees.sizes[-1] = leaf_totals[:, -1]


def _request_histograms(
    federation: Federation, classifier: TabularClassifier, nodes: Array
) -> Arrays:
    return federation.sum(sum_level_histograms, classifier.to_arrays() | {"nodes": nodes})


def _summarise_scores(scores: Array) -> dict[str, float | None]:
    (training_loss, _, training_count), (loss, correct_count, row_count) = scores.tolist()
    return {
        "training_loss": training_loss * LOSS_UNIT / training_count,
        "loss": loss * LOSS_UNIT / row_count if row_count else None,
        "accuracy": correct_count / row_count if row_count else None,
    }
