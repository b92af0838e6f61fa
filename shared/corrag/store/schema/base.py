"""What every table is built from."""

from sqlalchemy import (
    BigInteger,
    Integer,
    MetaData,
)

metadata = MetaData()
Id = BigInteger().with_variant(Integer, "sqlite")
