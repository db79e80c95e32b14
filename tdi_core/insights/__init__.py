"""Shares, intervals, comparisons and findings: data frames in, data frames out."""
