"""What is stored on disk, with one explicit codec for each version of each format."""
