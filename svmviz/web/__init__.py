"""svmviz in a web page: the notebook's widget, and the static site that runs Python in the browser."""
