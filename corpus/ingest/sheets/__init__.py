"""From CSV, Excel, JSON and Parquet to rows of fields, joined to the files that they name."""
