import pytest

from scorestyle.errors import UsageError
from scorestyle.learning.recipes import parse_recipe


@pytest.mark.parametrize(
    ("typed", "spec"),
    [
        ("thesis", "thesis"),
        ("thesis:", "thesis"),
        ("thesis:family=all", "thesis"),
        (" Thesis: Family = Harmony ", "thesis:family=harmony"),
        ("token-svm:kernel=linear,n=2,grid=fine", "token-svm:n=2,kernel=linear"),
    ],
)
def test_equal_recipes_have_one_spec(typed, spec):
    assert parse_recipe(typed).spec == spec
    assert parse_recipe(typed) == parse_recipe(spec)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("forest", "no recipe 'forest': choose from bar-knn, .*thesis"),
        ("", "no recipe ''"),
        ("thesis:colour=red", "no setting 'colour': its settings are family, grid"),
        ("thesis:family=timbre", "cannot be 'timbre': choose from all, rhythm"),
        ("thesis:family", "cannot be ''"),
        ("lda:n=1,n=2", "given twice"),
    ],
)
def test_a_wrong_spec_names_the_choices(typed, message):
    with pytest.raises(UsageError, match=message):
        parse_recipe(typed)


def test_a_recipe_says_what_it_reads():
    assert parse_recipe("bar-knn").needs - parse_recipe("thesis").needs == {"tokens"}


@pytest.mark.parametrize(
    ("typed", "families", "spec"),
    [
        ("default", ["Pitch", "melody"], "named-svm:family=melody+pitch"),
        ("named-svm:cost=1,family=pitch", ["melody"], "named-svm:family=melody+pitch,cost=1"),
        ("named-svm", [], "named-svm:family=harmony+melody+pitch+rhythm"),
        ("thesis", ["pitch"], "thesis:family=pitch"),
    ],
)
def test_families_choose_the_recipe_that_reads_them(typed, families, spec):
    assert parse_recipe(typed, families) == parse_recipe(spec)
    assert parse_recipe(spec).spec == spec


def test_families_are_refused_by_a_recipe_that_would_ignore_them():
    with pytest.raises(UsageError, match="named-svm can"):
        parse_recipe("lda", ["pitch"])
