"""Results of many designs as a DataFrame: columns, Pareto fronts, earlier formats."""
