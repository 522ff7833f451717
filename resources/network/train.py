#!/usr/bin/env python3
"""Trains the learned matching cost; see README.md, or --help."""

from training.train_cost import main

main()
