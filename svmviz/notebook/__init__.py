"""Pictures for a notebook: matplotlib's, and the widget's page. Nothing here imports Qt."""
