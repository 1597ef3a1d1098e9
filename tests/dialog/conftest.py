from tests.excel.conftest import few_figures
from tests.excel.standin import excel

__all__ = ["excel", "few_figures"]
