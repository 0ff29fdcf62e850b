"""The document, its background jobs and the threads that keep its figure up to date. No Qt."""
