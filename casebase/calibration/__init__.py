"""The grid study of Bakkes and Spronck, and the search for retrieval settings."""
