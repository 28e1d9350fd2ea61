import zipfile

import openpyxl
import pytest

from lungfed.data.manifest import gather_images, read_manifest
from lungfed.data.splitting.groups import apply_groups_file
from lungfed.errors import InputError, UnreadableImageError


def write_files(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name, encoding="utf-8")
    return root


def list_rows(manifest):
    return [
        (example.file.name, example.label, example.groups, example.site, example.split)
        for example in manifest.examples
    ]


def test_class_directories_are_found_at_any_depth_and_in_any_spelling(tmp_path):
    write_files(
        tmp_path,
        "lung_image_sets/Lung_ACA/1.JPEG",
        "more/lung aca/1.jpg",
        "Train and Validation Set/Tumeur é/肺.png",
        "Tumeur é/test/no-extension",
        ".DS_Store",
        "a/._1.jpg",
        "__MACOSX/a/1.jpg",
        "a/Thumbs.db",
        ".ipynb_checkpoints/1.jpg",
        "notes.txt",
        "stray.jpg",
    )
    manifest = read_manifest(tmp_path)
    assert [(example.label, example.split) for example in manifest.examples] == [
        ("Tumeur é", "train"),
        ("Tumeur é", "test"),
        ("lung_aca", None),
        ("lung_aca", None),
    ]
    assert [problem.details for problem in manifest.problems] == [("stray.jpg",), ("a",)]


def test_a_zip_gives_the_same_examples_as_its_directory(tmp_path):
    directory = write_files(tmp_path / "data", "é/1.jpg", "b/1.jpg", "__MACOSX/b/._1.jpg")
    with zipfile.ZipFile(tmp_path / "data.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in directory.rglob("*"):
            archive.write(path, path.relative_to(directory))
    zipped = read_manifest(tmp_path / "data.ZIP")
    assert list_rows(zipped) == list_rows(read_manifest(directory))
    assert [example.file.read().decode() for example in zipped.examples] == ["b/1.jpg", "é/1.jpg"]


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr("lungfed.data.files.MAX_FILE_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a/1.jpg", bytes(2000))
    with pytest.raises(UnreadableImageError, match="limit"):
        gather_images([tmp_path / "big.zip"])[0].read()


def test_a_symlink_to_a_parent_does_not_loop(tmp_path):
    write_files(tmp_path, "a/1.jpg")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert len(read_manifest(tmp_path).examples) == 1


def test_equal_file_names_in_two_directories_stay_distinct(tmp_path):
    write_files(tmp_path, "a/1.jpg", "b/1.jpg")
    names = [file.name for file in gather_images([tmp_path / "a", tmp_path / "b" / "1.jpg"])]
    assert names == ["a/1.jpg", "b/1.jpg"]
    assert gather_images([tmp_path / "a" / "1.jpg"])[0].name == "1.jpg"


def test_among_several_inputs_system_files_are_skipped_and_a_corrupt_zip_is_unreadable(tmp_path):
    write_files(tmp_path, "1.jpg", "Thumbs.db", "bad.zip")
    image, archive = gather_images(sorted(tmp_path.iterdir()))
    assert (image.name, archive.name) == ("1.jpg", "bad.zip")
    with pytest.raises(UnreadableImageError, match="it is not a zip file"):
        archive.read()


CLEAN_CSV = "image,label,patient_id,site\né/1.jpg,None,00123,North\nb/2.jpg,lung_n,,North\n"
EXPECTED_ROWS = [
    ("é/1.jpg", "None", ("patient 00123",), "North", None),
    ("b/2.jpg", "lung_n", (), "North", None),
]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN_CSV, "utf-8"),
        (CLEAN_CSV, "utf-8-sig"),
        (CLEAN_CSV, "cp1252"),
        (CLEAN_CSV.replace(",", "\t"), "utf-16"),
        (CLEAN_CSV.replace("\n", "\r\n"), "utf-8"),
        (CLEAN_CSV.replace("\n", "\r"), "utf-8"),
        ("sep=;\n" + CLEAN_CSV.replace(",", ";"), "utf-8"),
        (CLEAN_CSV.replace(",", " , "), "utf-8"),
        (CLEAN_CSV.replace("lung_n", "lung_n\0\0"), "utf-8"),
        ("Our cohort, 2026\n# exported\n\n" + CLEAN_CSV + ",,,\n\n", "utf-8"),
        (CLEAN_CSV.replace("patient_id", "Patient ID ").replace("image", "Image"), "utf-8"),
        (CLEAN_CSV.replace(",,", ",[Not Available],").replace("/", "\\"), "utf-8"),
        (CLEAN_CSV.replace("lung_n,,North", "LUNG N,NA,north"), "utf-8"),
    ],
)
def test_manifest_encodings_delimiters_and_spellings_give_the_same_rows(tmp_path, text, encoding):
    (tmp_path / "m.csv").write_bytes(text.encode(encoding))
    assert list_rows(read_manifest(tmp_path / "m.csv")) == EXPECTED_ROWS


def test_an_xlsx_manifest_on_its_second_sheet_with_merged_cells(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet()
    for line in ["Title", *CLEAN_CSV.splitlines()]:
        sheet.append(line.split(","))
    sheet.append(["c.jpg", 1, 77, None])
    sheet.merge_cells("D4:D5")
    workbook.save(tmp_path / "m.xlsx")
    numeric_row = ("c.jpg", "1", ("patient 77",), "North", None)
    assert list_rows(read_manifest(tmp_path / "m.xlsx")) == [*EXPECTED_ROWS, numeric_row]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.csv", "age,label\n1,a\n", "no `image` or `slide`"),
        ("m.csv", "image,diagnosis\n1.jpg,a\n", "only: image, diagnosis. Name .* --target"),
        ("m.csv", "image,label,label\n1.jpg,a,b\n", "two different `label` columns"),
        ("m.csv", "image,label\n1,2.jpg,a\n", "Row 2 .* more cells"),
        ("m.csv", "image,label\n", "no images"),
        ("m.xlsx", "not a workbook", "damaged"),
        ("m.zip", "not a zip", "damaged"),
        ("m.jpg", "", "not a directory"),
    ],
)
def test_an_invalid_source_gives_an_error_with_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_manifest(tmp_path / name)


def read_with_groups(tmp_path, text):
    write_files(tmp_path / "data", "a/1.jpg", "b/1.jpg", "b/2.jpg")
    (tmp_path / "groups.csv").write_text("file,group\n" + text)
    return apply_groups_file(read_manifest(tmp_path / "data"), tmp_path / "groups.csv")


def test_a_groups_file_matches_path_suffixes(tmp_path):
    manifest = read_with_groups(tmp_path, "a/1.jpg,x\nC:\\data\\b\\1.JPG,y\n2.jpg,z\n")
    assert [example.groups for example in manifest.examples] == [
        ("group x",),
        ("group y",),
        ("group z",),
    ]
    assert not manifest.problems


@pytest.mark.parametrize(
    ("text", "message"), [("1.jpg,x\n1.jpg,y\n", "several groups"), ("9.jpg,x\n", "none of")]
)
def test_an_ambiguous_or_unmatched_groups_file_is_an_error(tmp_path, text, message):
    (problem,) = read_with_groups(tmp_path, text).problems
    assert problem.severity == "error"
    assert message in problem.message
