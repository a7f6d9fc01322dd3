"""Synthetic inputs for the window's benchmark, made from the bundled examples."""

from dataclasses import replace
from functools import cache
from pathlib import Path

METHYLATION_PROBES = 485_512
METHYLATION_SAMPLES = 310


@cache
def _examples():
    from mbdesk.workflows.classify import classify_examples

    return classify_examples()


def expression(path: Path, samples: int, seed: int = 0) -> Path:
    import numpy as np

    from mbdesk.report.spreadsheet import Rows, csv_bytes, xlsx_bytes

    profiles = [_examples()[number % 4].profile for number in range(samples)]
    values = np.column_stack([profile.values for profile in profiles]).astype(float)
    values += np.random.default_rng([samples, seed]).normal(0, values.std() / 5, values.shape)
    names = [f"{path.name}-{seed}-{number}" for number in range(samples)]
    rows = zip(profiles[0].index, values.round(3).tolist(), strict=True)
    table = Rows(("Gene", *names), [(gene, *row) for gene, row in rows])
    path.write_bytes(xlsx_bytes({"A": table}) if path.suffix == ".xlsx" else csv_bytes(table, "\t"))
    return path


def gigabyte_of_betas(folder: Path) -> Path:
    samples = range(METHYLATION_SAMPLES)
    betas = "".join(f"\t{(37 * sample % 100) / 100:.4f}" for sample in samples)
    with (folder / "betas.tsv").open("w") as file:
        file.write("ID_REF" + "".join(f"\tS{sample}" for sample in samples) + "\n")
        file.writelines(f"cg{57 * probe:08}{betas}\n" for probe in range(METHYLATION_PROBES))
    return folder / "betas.tsv"


def store_cases(count: int) -> None:
    """The examples' results under new names, each with a single value so as to be quick."""
    from mbdesk.workflows.cases.intake import add_cases

    def case(number: int):
        example, name = _examples()[number % len(_examples())], f"S{number}"
        profile = example.profile
        short = replace(profile, index={"A": 0}, values=profile.values[:1], code_classes=None)
        return replace(example, profile=short, result=replace(example.result, sample=name))

    for start in range(0, count, 1000):
        add_cases([case(number) for number in range(start, start + 1000)], again=True)
