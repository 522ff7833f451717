"""Trains Vergence's two networks: the features of the learned cost, and the refiner."""
