"""The studies' preparation of columns, and our numpy predictions against scikit-learn's."""

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_circles
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.svm import SVC

from scorestyle.extraction import FEATURE_NAMES, extract_profile
from scorestyle.learning.studies import svm
from scorestyle.learning.studies.discriminant import fit_gaussians
from scorestyle.learning.studies.named_columns import NamedColumns
from scorestyle.learning.studies.token_columns import TokenColumns
from tests.support.edited_profiles import with_named
from tests.support.invented_kern import kern_score
from tests.support.invented_styles import invented_profile


def encoded(name, training_values, values):
    def profiles(of_values):
        blank = invented_profile("chorale", 0)
        return [with_named(blank, np.full(len(FEATURE_NAMES), float(v))) for v in of_values]

    encoder = NamedColumns.fit(profiles(training_values))
    columns = encoder.encode(profiles(values))
    return columns[:, encoder.trait_of_column == FEATURE_NAMES.index(name)].tolist()


def test_numbers_are_clamped_and_scaled_by_the_training_scores_alone():
    # Quartiles 2 and 4 put the fence at 7, and the lowest value is 1.
    assert encoded("p_std", [1, 2, 3, 4, 90], [np.nan, 4, 7, 500]) == [[0], [0.5], [1], [1]]


def test_changes_become_yes_or_no_however_rare():
    assert encoded("p_key_changes", [0, 0, 0, 0, 5], [0, 1, 5]) == [[0], [1], [1]]


def test_categories_are_one_hot():
    assert encoded("m_top_interval", [1, 2, 2], [1, 2, 7]) == [[1, 0], [0, 1], [0, 0]]


@pytest.mark.parametrize(
    ("token", "n", "frequencies"),
    [
        ("pitch-count", "1", [1 / 4, 1 / 4, 2 / 4]),
        ("pitch-present", "1", [1 / 4, 3 / 4]),
        ("note-count", "1", [2 / 4, 2 / 4]),
        ("pitch-present", "2", [1 / 3, 2 / 3]),
    ],
)
def test_token_frequencies(token, n, frequencies):
    profile = extract_profile(kern_score("4c 4e, 4c 4e 4cc, 4C 4E 4c, 4d 4g"))
    row = TokenColumns.fit([profile], token, n).encode([profile])[0]
    assert sorted(row[row > 0]) == pytest.approx(frequencies)


@pytest.mark.parametrize("precomputed", [True, False])
@pytest.mark.parametrize("kernel", svm.KERNELS)
@pytest.mark.parametrize("classes", [2, 4])
def test_svm_margins_are_the_worst_of_libsvms_decisions(classes, kernel, precomputed, monkeypatch):
    if not precomputed:
        monkeypatch.setattr(svm, "_MAX_PRECOMPUTED", 0)
    points, targets = make_blobs(80, centers=classes, cluster_std=3, random_state=0)
    ours = svm.fit_kernel_svm(points, targets, kernel=kernel, cost=2, gamma=0.02).margins(points)
    theirs = SVC(kernel=kernel, C=2, gamma=0.02, decision_function_shape="ovo").fit(points, targets)
    decisions = theirs.decision_function(points)
    if classes == 2:
        assert ours == pytest.approx(np.c_[-decisions, decisions], abs=0.01)
    else:  # The pairs are 01, 02, 03, 12, 13 and 23.
        worst = np.c_[-decisions[:, 0], decisions[:, 3:5]].min(axis=1)
        assert ours[:, 1] == pytest.approx(worst, abs=0.01)


@pytest.mark.parametrize("scores", [90, 1200])
def test_the_grid_search_finds_the_setting_that_separates_two_rings(scores):
    points, targets = make_circles(scores, noise=0.05, factor=0.4, random_state=0)
    grid = {"costs": [10], "gammas": [1e-6, 1, 1e6]}
    cost, gamma = svm.search_grid(points, targets, np.arange(scores), kernel="rbf", **grid)
    fitted = svm.fit_kernel_svm(points[::2], targets[::2], kernel="rbf", cost=cost, gamma=gamma)
    assert (fitted.margins(points).argmax(axis=1) == targets).all()


@pytest.mark.parametrize(
    ("pooled", "oracle"),
    [(True, LinearDiscriminantAnalysis), (False, QuadraticDiscriminantAnalysis)],
)
def test_discriminants_agree_with_scikit_learn(pooled, oracle):
    points, targets = make_blobs([150, 300, 450], cluster_std=[1, 2, 4], random_state=0)
    ours = fit_gaussians(points, targets, 2, pooled=pooled).margins(points)
    assert np.mean(ours.argmax(axis=1) == oracle().fit(points, targets).predict(points)) > 0.995
