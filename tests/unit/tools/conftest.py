import pytest

from support.workbench import Workbench

BRANDS = """Brand,Year,Rank,Sales
Alpha,2022,1,"1,200"
Beta,2022,2,900
Alpha,2024,2,"1,000"
Beta,2024,1,"1,500"
Total,,,"4,600"
"""


@pytest.fixture
def work(records, tmp_path):
    return Workbench(records, tenant=tmp_path.name)


@pytest.fixture
def brands(work):
    return work.add("brands.csv", BRANDS)
