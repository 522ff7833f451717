#!/usr/bin/env python3
from training.fit_margin import main

if __name__ == "__main__":
    main()
