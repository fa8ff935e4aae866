"""The page in a headless browser, used as a person would use it. A package, so that its tests share one browser."""
