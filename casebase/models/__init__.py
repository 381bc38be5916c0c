"""What is learned from recorded matches, each model beside its fitting."""
