"""Reports and exports: self-contained pages, and Parquet or CSV files."""
