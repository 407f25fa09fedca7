"""The worker service. ``celery -A scorestyle_worker`` finds its application in ``celery.py``."""
