"""The default policy: it pools the evidence of many similar cases."""
