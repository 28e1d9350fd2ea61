"""The summaries that the commands of a real study print."""

from typing import TYPE_CHECKING

from rich.filesize import decimal as format_bytes

from lungfed.cli.summaries import print_table
from lungfed.cli.terminal import print_lines, show_problems, stdout_console
from lungfed.reports.formats import format_decimal, format_percent

if TYPE_CHECKING:
    from lungfed.deploy.site import SiteValidationReport
    from lungfed.privacy.dp.ledger import Balance
    from lungfed.workflows.study.forecast import Forecast
    from lungfed.workflows.study.site_session import Disclosure


def show_forecast(forecast: Forecast) -> None:
    patient_count, noisy, exact = (
        forecast.patient_count,
        forecast.with_noise,
        forecast.without_noise,
    )
    if noisy and exact:
        print_lines(
            f"\nExpected from {forecast.method} on {patient_count:,} patients like the sample's:\n"
        )
        scores = {f"With epsilon {forecast.budget.epsilon:g}": noisy, "Without noise": exact}
        rows = [
            (name, format_percent(score.accuracy), format_decimal(score.macro_auc))
            for name, score in scores.items()
        ]
        print_table(["Model"], ["Accuracy", "Macro AUC"], rows)
    if forecast.is_too_small:
        cause = "noise reduces accuracy substantially" if noisy else "no accuracy can be estimated"
        stdout_console.print(
            f"Warning: with {patient_count:,} patients, {cause}. If the sites together have no "
            "more than that, the cohort is too small for noise: recruit more sites or patients.",
            style="yellow",
        )
    if not forecast.has_patient_ids:
        stdout_console.print(
            "Warning: some of the sample's examples name no patient, and each was counted as one. "
            "With an epsilon, every site must name its patients: in a `patient_id` column, with "
            "--patient, or with --groups.",
            style="yellow",
        )


def show_balance(balance: Balance) -> None:
    rows = [
        (entry.time[:10], entry.name, entry.study, str(entry.budget or "unbounded: no noise"))
        for entry in balance.entries
    ]
    if rows:
        print_table(["Started", "Study", "Hash", "Budget"], [], rows)
    if balance.limit:
        spent = f"epsilon {balance.spent_with_noise:.3g}"
        print_lines(f"Spent by studies with noise: {spent}. The limit is {balance.limit}.")
    else:
        print_lines("No limit is set. The first study with an epsilon will set it to that budget.")
    if not all(entry.budget for entry in balance.entries):
        print_lines("No epsilon bounds what the studies without noise have disclosed.")


def show_site_validation_report(report: SiteValidationReport) -> None:
    from lungfed.federation.disclosures import NO_EPSILON_RISK

    kit, split, privacy = report.kit, report.split, report.kit.study.privacy
    print_lines(
        f"{kit.name} in {kit.study.name}, by {kit.study.method}.",
        f"Its sites are {', '.join(kit.study.roster)}.\n",
    )
    print_table(
        ["Class"], ["Examples"], [(name, f"{count:,}") for name, count in report.examples.items()]
    )
    print_lines(
        "{train:,} examples train, {validation:,} validate, and {test:,} test.".format(
            **split.examples
        ),
        split.description,
    )
    show_problems(report.problems, stdout_console, max_details=None)
    stdout_console.print(f"\nWhat would go to {kit.card.host}:{kit.card.port}", style="bold")
    print_lines("No image, row, file name or patient ID. Only encryption keys, and these sums:\n")
    for number, disclosure in enumerate(report.disclosures, 1):
        text = disclosure.step.disclosure
        print_lines(f"{number}. {text[0].upper()}{text[1:]}.")
        print_lines(f"   {_describe_size(disclosure)} Its name in receipts: {disclosure.step.id}")
    print_lines(
        "\nA random mask hides each sum, so the coordinator sees only the total of all sites.",
        "To inspect every value before masking, add --save FILE.json.",
    )
    if privacy.budget:
        print_lines(f"Random noise is added first, which gives each patient {privacy.budget}.")
    else:
        stdout_console.print(NO_EPSILON_RISK, style="bold yellow")
    if privacy.changing_roster and not privacy.budget:
        stdout_console.print(
            "The roster may change, and so totals can expose this site's sums.", style="yellow"
        )
    stdout_console.print(f"\nThe study's hash is {kit.study.hash}.", style="bold")
    command = "lungfed site approve" + ("" if privacy.budget else " --accept-no-epsilon")
    print_lines(
        "It is approved."
        if kit.is_approved
        else f"If your ethics statement has that hash, approve it with `{command}`."
    )


def _describe_size(disclosure: Disclosure) -> str:
    max_requests, terms = disclosure.step.max_requests, disclosure.terms.values()
    frequency = "Sent once" if max_requests == 1 else f"Sent at most {max_requests:,} times"
    if not terms:
        return f"{frequency}."
    size = format_bytes(sum(term.values.size * term.bits // 8 for term in terms))
    numbers = f"{sum(term.values.size for term in terms):,} numbers ({size})"
    return f"{frequency}: {numbers}{'' if max_requests == 1 else ' the first time'}."
