import base64
import io

from PIL import Image
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def is_accessible(page):
    """Return whether the page has no horizontal overflow and every form control has a label."""
    return page.evaluate("""() => document.documentElement.scrollWidth <= innerWidth &&
        [...document.querySelectorAll('input:not([type=hidden]), select, textarea')]
            .every(control => control.labels.length || control.ariaLabel)""")


def test_a_case_from_upload_to_report_and_across_a_restart(server, page, read_tile, tmp_path):
    directory = tmp_path / "case"
    directory.mkdir()
    (directory / "benign.jpg").write_bytes(read_tile("lung_n"))
    (directory / f"{MARKUP}.jpg").write_bytes(read_tile("lung_n", 1))
    (directory / "cut.jpg").write_bytes(read_tile("lung_n")[:50])
    Image.open(io.BytesIO(read_tile("lung_aca"))).save(directory / "tumour.tiff")

    page.goto(f"{server.start().url}?token={server.token}")
    page.get_by_role("link", name="Upload the first").click()
    page.get_by_label("Choose a folder").set_input_files(directory)
    expect(page.locator("#previews img")).to_have_count(3)
    page.get_by_label("Title").fill(MARKUP)
    page.get_by_label("Organ").select_option("colon")
    page.get_by_role("button", name="Classify").click()

    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.locator(".verdict")).to_contain_text("1 of 4 images. 1 could not be assessed.")
    expect(page.locator("#mismatch")).to_contain_text("The specimen is colon")
    tiles = page.locator(".tile:visible")
    expect(tiles.first).to_contain_text("case/tumour.tiff")
    expect(tiles.nth(1)).to_contain_text("Not assessed")

    page.locator('path[data-class="lung_n"]').click()
    expect(tiles).to_have_count(2)
    page.get_by_role("button", name="benign lung tissue 2").press("Enter")
    expect(tiles).to_have_count(4)

    page.get_by_role("button", name="Zoom into case/tumour.tiff").press("Enter")
    viewer = page.get_by_role("dialog")
    image, heat_map = viewer.locator("img").all()
    expect(image).to_have_js_property("naturalWidth", 224)
    fit_width = image.bounding_box()["width"]
    viewer.get_by_label("Zoom").fill("2")
    viewer.get_by_label("Opacity").fill("0.9")
    expect(heat_map).to_have_css("opacity", "0.9")
    assert heat_map.bounding_box() == image.bounding_box()
    assert image.bounding_box()["width"] == 2 * fit_width
    page.keyboard.press("Escape")

    page.get_by_label("Correct the class of case/benign.jpg").select_option("colon_n")
    expect(page.get_by_label("Override")).to_be_checked()
    page.get_by_label("Conclusion").select_option("lung_aca")
    page.get_by_label("Note", exact=True).fill(MARKUP)
    page.get_by_label("Your name").fill("Dr Okafor")
    page.get_by_label("Your name").press("Enter")
    expect(page.locator(".decision")).to_contain_text("Overridden: lung adenocarcinoma")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download report").click()
    download.value.save_as(tmp_path / "report.html")

    server.kill()
    page.goto((tmp_path / "report.html").as_uri())
    for text in ("Dr Okafor", MARKUP, "Corrected to benign colon tissue", "Research use only"):
        expect(page.locator("main")).to_contain_text(text)
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 9

    page.goto(server.start().url)
    page.get_by_label("Search").fill("okafor")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("link", name=MARKUP).click()
    page.get_by_role("button", name="Reopen").click()
    expect(page.locator(".history li")).to_have_count(2)
    page.get_by_text("Delete this case").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.locator("main")).to_contain_text("no cases yet")


def drop_file(page, name, content):
    transfer = page.evaluate_handle(
        """([name, text]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([Uint8Array.from(atob(text), c => c.charCodeAt(0))], name));
            return transfer;
        }""",
        [name, base64.b64encode(content).decode()],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})


def test_every_page_in_a_mobile_viewport_with_dropped_files(server, page, read_tile):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(server.start().url)
    page.get_by_label("Token").fill(server.token)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Upload the first").click()
    page.wait_for_load_state()
    drop_file(page, "notes.txt", b"x")
    page.get_by_role("button", name="Classify").click()
    expect(page.get_by_role("alert")).to_contain_text("No images were sent")
    assert [error.split("status of ")[1][:3] for error in page.errors] == ["401", "400"]
    page.errors.clear()

    drop_file(page, "x" * 120 + ".jpg", read_tile("lung_n"))
    page.get_by_role("button", name="Classify").click()
    expect(page.locator(".verdict h2")).to_contain_text("Benign")
    page.wait_for_load_state()
    drop_file(page, "more.jpg", read_tile("lung_aca"))
    page.get_by_role("button", name="Add to case").click()
    expect(page.locator(".verdict h2")).to_contain_text("Suspicious")
    assert is_accessible(page)
    for name in ("Worklist", "New case", "Label guide", "Help", "Models"):
        page.get_by_role("navigation").get_by_role("link", name=name).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        assert is_accessible(page), name
    page.get_by_role("link", name="Training report").click()
    expect(page.get_by_role("heading", name="Is joining worth it?")).to_be_visible()
