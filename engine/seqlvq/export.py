"""Results as the text of files."""

from .io.tables import (
    costs_csv,
    costs_local,
    costs_ncbi,
    costs_parasail,
    curves_csv,
    dataset_csv,
    file_bytes,
    matrix_csv,
    result_csv,
    square_csv,
    table_csv,
)

__all__ = [
    "costs_csv",
    "costs_local",
    "costs_ncbi",
    "costs_parasail",
    "curves_csv",
    "dataset_csv",
    "file_bytes",
    "matrix_csv",
    "result_csv",
    "square_csv",
    "table_csv",
]
