import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from scorestyle.errors import ScorestyleError, UsageError
from scorestyle.extraction import FEATURE_NAMES
from scorestyle.workflows.transformer import FeatureExtractor
from tests.support.invented_kern import kern_text

LABELS = ["steps", "leaps"] * 4


@pytest.fixture
def paths(tmp_path):
    tunes = {"steps": "4c, 4d, 4e, 4d, ", "leaps": "4c, 4g, 4cc, 4g, "}
    paths = [tmp_path / f"{at}.krn" for at in range(len(LABELS))]
    for at, (path, label) in enumerate(zip(paths, LABELS, strict=True)):
        path.write_text(kern_text(tunes[label] * (5 + at // 2) + "4c"))
    return paths


def pipeline():
    imputer = SimpleImputer(keep_empty_features=True)
    return make_pipeline(FeatureExtractor(), imputer, StandardScaler(), SVC())


def test_a_pipeline_cross_validates_from_paths(paths):
    assert cross_val_score(pipeline(), paths, LABELS, cv=2).tolist() == [1, 1]


def test_families_can_be_searched(paths):
    grid = {"featureextractor__families": ["rhythm", ["melody"]]}
    search = GridSearchCV(pipeline(), grid, cv=2).fit(paths, LABELS)
    assert search.best_params_ == {"featureextractor__families": ["melody"]}


def test_pandas_output_has_the_names_and_keeps_the_index(paths):
    column = pd.Series(paths[:2], index=["first", "second"])
    table = FeatureExtractor().set_output(transform="pandas").fit_transform(column)
    assert tuple(table.columns) == FEATURE_NAMES
    assert table["p_max"].to_dict() == {"first": 64, "second": 72}


def test_it_takes_one_column_of_a_table(paths):
    table = pd.DataFrame({"file": [str(path) for path in paths], "year": range(8)})
    columns = make_column_transformer((FeatureExtractor("pitch"), ["file"]))
    assert columns.fit_transform(table).shape == (8, 25)
    assert columns.get_feature_names_out()[0] == "featureextractor__p_min"


@pytest.mark.parametrize("container", [iter, np.array, tuple])
def test_any_sequence_of_paths_will_do_without_fitting(paths, container):
    expected = FeatureExtractor().transform(paths)
    np.testing.assert_array_equal(FeatureExtractor().transform(container(paths)), expected)
    assert FeatureExtractor().transform(container([])).shape == (0, 117)


def test_a_bad_file_is_named(paths):
    paths[3].write_text("not a score")
    with pytest.raises(ScorestyleError, match=r"3\.krn"):
        FeatureExtractor().transform(paths)


def test_wrong_use_is_explained(paths):
    for wrong in (paths[0], str(paths[0]), [paths, paths]):
        with pytest.raises(UsageError, match=r"a list of scores|not list"):
            FeatureExtractor().transform(wrong)
    with pytest.raises(UsageError, match="no feature family 'timbre'"):
        FeatureExtractor("timbre").fit(paths)
