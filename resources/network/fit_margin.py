#!/usr/bin/env python3
"""Fits the classical matchers' margin; see README.md, or --help."""

from training.fit_margin import main

main()
