from tests.dialog.driver import driver
from tests.excel.standin import excel

__all__ = ["driver", "excel"]
