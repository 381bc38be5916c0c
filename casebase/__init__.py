"""Everything that reasons: recordings, features, evaluation, indexes, clusters, policies, opponents."""
