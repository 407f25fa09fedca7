"""Results for people: the HTML report, plots, wording and spreadsheets."""
