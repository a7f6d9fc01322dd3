import io
import json
import zipfile

import openpyxl
import pytest

from mbdesk.domain.table import ImportOptions, LayoutNeeded, PlateWell, PlatformNeeded
from mbdesk.domain.terms import Assay
from mbdesk.workflows.corrections import forget_corrections, save_corrections
from mbdesk.workflows.importing import import_files
from mbdesk.workflows.platforms import forget_platform, remembered_platforms
from mbdesk.workflows.preview import preview
from mbdesk.workflows.templates import template

QUANT = (
    "Name\tLength\tEffectiveLength\tTPM\tNumReads\nNM_001101\t9\t8\t{}\t1\nNM_007191\t9\t8\t2\t1\n"
)
ARRAY = "ID_REF,P\n200801_x_at,7\n204712_at,2\n1007_s_at,5\n"
ANNOTATIONS = (
    "probe\tsymbol\tentrez\n200801_x_at\tACTB\t60\n204712_at\tWIF1\t11197\n",
    '#%netaffx\n"Probe Set ID","Annotation Date","Gene Symbol"\n'
    '"200801_x_at","2016","ACTB /// MIR1"\n'
    '"204712_at","2016","WIF1"\n"1007_s_at","2016","EYS /// OAS1"\n',
    "transcript_cluster_id,start,gene_assignment\n"
    "200801_x_at,1,NM_1 // ACTB // actin /// NM_2 // ACTB // a\n"
    "204712_at,2,NM_3 // WIF1 // factor\n1007_s_at,3,---\n",
)


def test_a_folder_or_zip_joins_one_sample_files_past_a_bad_one(write, tmp_path):
    files = {
        "a/quant.sf": QUANT.format(7),
        "b/quant.sf": QUANT.format(8),
        "a/x.pdf": "%PDF",
        ".DS_Store": "x",
    }
    with zipfile.ZipFile(tmp_path / "run.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
            write(content, f"run/{name}")
    for path in (tmp_path / "run", tmp_path / "run.zip"):
        imported = import_files([path])
        assert [(p.sample, p.select(["ACTB"])[0]) for p in imported.profiles] == [
            ("a", 7),
            ("b", 8),
        ]
        assert ["x.pdf" in str(failure) for failure in imported.failures] == [True]


def test_one_name_in_two_files_is_pointed_out(write):
    imported = import_files([write("gene,P\nACTB,7\n", name) for name in ("a.csv", "b.csv")])
    assert len(imported.profiles) == 2
    assert "Duplicate sample name: “P”" in imported.remarks[0]


@pytest.mark.parametrize("annotation", ANNOTATIONS)
def test_a_platform_is_asked_for_once(write, values, annotation):
    assert isinstance(preview(write(ARRAY)).problem, PlatformNeeded)
    expected = {"P": {"ACTB": 7, "WIF1": 2}}
    path = write(annotation, "platform.csv")
    assert values(ARRAY, platform=str(path)) == expected
    path.unlink()
    assert values(ARRAY) == expected
    forget_platform(remembered_platforms()[0].id)
    assert isinstance(preview(write(ARRAY)).problem, PlatformNeeded)


def test_feature_numbers_never_borrow_another_array_s_genes(write, values):
    path = write("probe,symbol\n1,ACTB\n2,WIF1\n3,EYS\n", "platform.csv")
    numbered = "ID_REF,P\n1,7.5\n2,2\n3,1\n"
    assert values(numbered, platform=str(path)) == values(numbered) != {}
    with pytest.raises(PlatformNeeded):
        values(numbered + "4,1\n")


def test_saved_corrections_apply_to_files_of_the_same_kind_alone(write, values):
    export = "Who,What,Cycles\n{0},ref,18\n{0},wnt marker,25\nspare,ref,20\n"
    options = ImportOptions(
        header_row=0,
        sample_column=0,
        target_column=1,
        cq_column=2,
        targets={"ref": "GAPDH", "wnt marker": "WIF1"},
        ignored_columns=("spare",),
    )
    save_corrections(write(export.format("P")), options)
    assert values(export.format("Q")) == {"Q": {"GAPDH": 18, "WIF1": 25}, "spare": {"GAPDH": 20}}
    assert values("gene,P\nACTB,7\n") == {"P": {"ACTB": 7}}
    forget_corrections()
    assert preview(write(export.format("Q"))).options == ImportOptions()


def test_a_saved_plate_layout_holds_no_patients_and_applies_only_where_it_is_shown(write, home):
    path = write("Pos,Name,Cp\nA1,Sample 1,18\n")
    save_corrections(path, ImportOptions(plate={"A1": PlateWell("Jane", "GAPDH")}))
    assert preview(path).options.plate == {"A1": PlateWell("", "GAPDH")}
    assert isinstance(import_files([path]).failures[0], LayoutNeeded)
    assert not any("Jane" in file.read_text() for file in home.rglob("*.json"))


def test_saved_corrections_keep_no_column_or_sheet_that_may_name_a_patient(write, values, home):
    def workbook(patient):
        book, output = openpyxl.Workbook(), io.BytesIO()
        for sheet, value in ((book.active, 1), (book.create_sheet(patient), 7)):
            sheet.append(["gene", "P", patient])
            sheet.append(["ACTB", value, 2])
        book.save(output)
        return output.getvalue()

    options = ImportOptions(sheet="Jane", ignored_columns=("Jane",))
    save_corrections(write(workbook("Jane")), options)
    assert values(workbook("John")) == {"P": {"ACTB": 7}, "John": {"ACTB": 2}}
    assert not any("Jane" in file.read_text() for file in home.rglob("*.json"))


def test_the_user_chooses_sheet_header_orientation_and_columns(values):
    book, output = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["gene", "other"])
    book.active.append(["ACTB", 1])
    sheet = book.create_sheet("Mine")
    for row in (["gene", "EYS", "OAS1"], ["x", "ACTB", "WIF1"], ["EMX2", 7, 2], ["NPR3", 1, 1]):
        sheet.append(row)
    book.save(output)
    options = {"sheet": "Mine", "header_row": 1, "samples_in_rows": True, "id_column": 0}
    found = values(output.getvalue(), **options, ignored_columns=("NPR3",))
    assert found == {"EMX2": {"ACTB": 7, "WIF1": 2}}


def test_a_preview_reads_only_the_start(write):
    rows = "".join(f"cg{number:08},0.5,0.25\n" for number in range(250_000))
    path = write(f"Title\nprobe,P,Q\n{rows}cg99999900,oops\n")
    seen = preview(path)
    assert (seen.problem, seen.complete, seen.samples) == (None, False, ("P", "Q"))
    assert seen.grid[seen.layout.header_row] == ("probe", "P", "Q")
    assert "line 250,003" in str(import_files([path], wanted=lambda assay: ()).failures[0])


@pytest.mark.parametrize("assay", Assay)
def test_a_filled_template_reads_as_its_assay(profiles, assay):
    features = ["cg00000029", "cg00000108"] if assay is Assay.METHYLATION else ["WIF1", "EMX2"]
    book, output = openpyxl.load_workbook(io.BytesIO(template(assay, features))), io.BytesIO()
    for row in book.active.iter_rows(min_row=2):
        for cell in row:
            cell.value = cell.value or 0.5
    book.save(output)
    found = profiles(output.getvalue())
    assert [(each.sample, each.assay) for each in found] == [
        ("Sample 1", assay),
        ("Sample 2", assay),
    ]
    assert found[0].select(features).tolist() == [0.5, 0.5]


def test_convert_keeps_ids_and_values_as_written_and_never_its_input(cli, write, tmp_path):
    content = "ID,=P,Detection Pval\ncg00000029_TC21,0.123456789012,0.9\n"
    path = write(content)
    assert cli("convert", path, "--out", tmp_path / "out.tsv").status == 0
    assert (tmp_path / "out.tsv").read_text() == "feature\t'=P\ncg00000029_TC21\t0.123456789012\n"
    assert cli("convert", path, "--out", path).status == 2
    assert path.read_text() == content


def test_inspect_says_what_and_why(cli, write):
    path = write(QUANT.format(7), "P7.quant.sf")
    described = json.loads(cli("inspect", path, "--json").out)
    assert (described["format"], described["samples"], described["features"]) == (
        "Salmon",
        ["P7"],
        2,
    )
    assert "The ids are transcript ids." in cli("inspect", path).out
    assert cli("inspect", write("%PDF")).status == 2
