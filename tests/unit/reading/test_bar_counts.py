import pytest

from scorestyle.reading import read_score
from scorestyle.score.bars import count_bars


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        ("=1 2c =2 2c ==", 2),
        ("4c =1 2c =2 4c ==", 2),  # a pickup
        ("4c =1 2c =2 4c =:|! 4c =3 2c =4 4c =|| 4c =5 4c ==", 5),  # split by a repeat and a line
        ("4c = 2c = 4c =:|! 4c = 2c = 4c ==", 4),  # the same without numbers
        ("=1 2c =2 4c =3 4c =4 2c ==", 3),  # both halves numbered
        ("=1 2c =2a 2c =2b 2c =3 2c ==", 3),  # first and second endings
        ("=1 2c = 2c = 2c = 2c =5 2c ==", 5),  # only some bars numbered
        ("=1 2c =2 *M1/4 4c =3 4c ==", 3),
        ("4c", 1),
    ],
)
def test_a_split_bar_counts_once_and_a_pickup_not_at_all(lines, count):
    text = "\n".join(["**kern", "*M2/4", *lines.split(), "*-"])
    assert count_bars(read_score(text.encode(), "a.krn")) == count
