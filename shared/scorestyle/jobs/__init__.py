"""Jobs: their records, and the tasks that Celery's workers or local processes run for them."""
