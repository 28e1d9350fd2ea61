"""A training run's report."""

from lungfed.evaluation.membership_inference import FALSE_POSITIVE_RATE
from lungfed.evaluation.records import RunRecord
from lungfed.privacy.dp.accounting import compute_max_attack_auc
from lungfed.reports import plots
from lungfed.reports.html import TEMPLATES


def render_run(run: RunRecord, modality_name: str, example_noun: str) -> str:
    """Return the report as HTML. A modality may extend `run.html` with a template of its own."""
    exact_run = run.model_copy(update={"test": run.exact_test})
    draw_functions = [plots.draw_roc, plots.draw_reliability] if exact_run.test.calibration else []
    if run.pooled:
        draw_functions.append(plots.draw_baselines)
    if run.rounds and not run.privacy:
        draw_functions += [plots.draw_accuracy_by_round, plots.draw_loss_by_round]
    if run.importances:
        draw_functions.append(plots.draw_importances)
    plot_uris = {
        draw.__name__.removeprefix("draw_"): plots.render_plot(draw, exact_run)
        for draw in draw_functions
    }
    return TEMPLATES.select_template([f"modalities/{modality_name}/run.html", "run.html"]).render(
        run=run,
        example_noun=example_noun,
        plots=plot_uris,
        max_attack_auc=compute_max_attack_auc(run.privacy) if run.privacy else 1,
        false_positive_rate=FALSE_POSITIVE_RATE,
    )
