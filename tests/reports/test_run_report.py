from lungfed.reports.run import render_run


def test_the_report_opens_offline_with_its_plots_and_tables(run, page):
    page.set_viewport_size({"width": 380, "height": 800})
    page.goto(run.folder.report.as_uri())
    assert page.get_by_role("heading", name="Is joining worth it?").is_visible()
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    assert page.get_by_role("rowheader", name="site-3").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert "leaky" not in page.inner_text("main")


def test_a_leaky_split_is_reported_and_user_text_is_escaped(run, page):
    record = run.record
    changes = {
        "split": record.split.model_copy(update={"kind": "random", "leaked": 7}),
        "sites": [site.model_copy(update={"name": "<b>$x^$</b> 北"}) for site in record.sites],
    }
    page.set_content(render_run(record.model_copy(update=changes), "images", "images"))
    assert "This split is leaky. 7 of the 9" in page.inner_text("main")
    assert page.get_by_role("rowheader", name="<b>$x^$</b> 北").count() == 6
    assert page.evaluate("document.images[0].naturalWidth > 0")
