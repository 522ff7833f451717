#!/usr/bin/env python3
"""Trains the refining network; see README.md, or --help."""

from training.train_refiner import main

main()
