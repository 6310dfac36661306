"""The reference pages, so that none of them is typed by hand. A template here sets each list."""
